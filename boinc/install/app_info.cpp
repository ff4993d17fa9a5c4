#include "boinc/install/app_info.hpp"

#include <fmt/core.h>
#include <version.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "config/vendor.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

constexpr int own_version_number = 800;
constexpr const char* stock_mark = " The project's own, kept for the tasks that are queued for it. ";

using Node = pugi::xml_node;

bool is_search(const Node& version) { return version.child_value("app_name") == boinc_app_name; }

Node add(Node parent, const char* name, std::string_view text = "") {
  Node element = parent.append_child(name);
  if (!text.empty()) element.text() = std::string(text).c_str();
  return element;
}

Node named(const Node& parent, std::initializer_list<const char*> tags, std::string_view name) {
  for (const char* tag : tags) {
    for (const Node& element : parent.children(tag)) {
      if (element.child_value("name") == name) return element;
    }
  }
  return {};
}

Node version_for(const Node& parent, const VersionKey& task) {
  return parent.find_child([&](const Node& version) {
    VersionKey key = key_of(version);
    if (key.platform.empty()) key.platform = task.platform;
    return version.name() == std::string_view("app_version") && key == task;
  });
}

// Its application and its files must stand before it. `declarations` may have them.
void add_version(Node root, const Node& version, const Node& declarations) {
  const auto declare = [&](std::initializer_list<const char*> tags, const char* name) {
    if (named(root, tags, name)) return;
    Node element = add(root, *tags.begin());
    add(element, "name", name);
    const Node declared = named(declarations, tags, name);
    for (const char* kept : {"executable", "user_friendly_name"}) element.append_copy(declared.child(kept));
  };
  declare({"app"}, version.child_value("app_name"));
  for (const Node& file : version.children("file_ref")) declare({"file_info", "file"}, file.child_value("file_name"));
  root.append_copy(version);
}

// Also without the files that only they use, because the client drops every task if a listed file is missing.
pugi::xml_document without_search_versions(const pugi::xml_document& app_info) {
  const Node old = app_info.child("app_info");
  std::set<std::string> dropped_files;
  for (const bool dropping : {true, false}) {
    for (const Node& version : old.children("app_version")) {
      for (const Node& file : version.children("file_ref")) {
        if (dropping && is_search(version)) dropped_files.insert(file.child_value("file_name"));
        if (!dropping && !is_search(version)) dropped_files.erase(file.child_value("file_name"));
      }
    }
  }
  pugi::xml_document rest;
  Node root = rest.append_child("app_info");
  for (const Node& element : old) {
    const std::string name = element.child_value("name");
    const bool is_app = element.name() == std::string_view("app");
    if (!is_search(element) && (is_app ? name != boinc_app_name : !dropped_files.contains(name))) {
      root.append_copy(element);
    }
  }
  return rest;
}

struct GpuType {
  std::string plan_class;
  int tasks = 0;
};

// A task leaves its place idle for about four seconds, as BOINC ends it and starts the next. On a fast card that is
// longer than its search. Each task takes up to 1 GiB.
int tasks_for(const DeviceInfo& device) {
  const double gib = static_cast<double>(device.memory) / (1 << 30);
  return gib < 2.5 ? 1 : gib < 7 ? 2 : gib < 11 ? 3 : gib < 36 ? 4 : 6;
}

// By BOINC's name for the type.
std::map<std::string, GpuType> gpu_types(std::span<const DeviceInfo> devices) {
  std::map<std::string, GpuType> types;
  for (const DeviceInfo& device : devices) {
    if (device.index_in_platform < 0) continue;
    // In the order of Vendor.
    const std::array<std::pair<std::string, std::string>, 5> names{{
        {"NVIDIA", "opencl_nvidia_SoG"},
        {"ATI", "opencl_ati5_SoG_nocal"},
        {"intel_gpu", "opencl_intel_gpu_sah"},
        {"apple_gpu", "opencl_apple_gpu"},
        {device.name, fmt::format("opencl_other{}", types.size())},
    }};
    const auto& name = names.at(static_cast<int>(vendor_of(device.vendor)));
    GpuType& type = types.try_emplace(name.first, GpuType{name.second, tasks_for(device)}).first->second;
    type.tasks = std::min(type.tasks, tasks_for(device));
  }
  return types;
}

std::string gpu_type_of(const Node& version) {
  const std::string type = version.child("coproc").child_value("type");
  return type == "CUDA" ? "NVIDIA" : type;
}

// Empty for the CPU.
std::string gpu_type_named_in(const std::string& plan_class, const std::map<std::string, GpuType>& types) {
  const auto has = [&](const char* part) { return plan_class.find(part) != std::string::npos; };
  if (has("nvidia") || has("cuda")) return "NVIDIA";
  if (has("intel_gpu")) return "intel_gpu";
  if (has("ati") || has("_amd")) return "ATI";
  return has("opencl") && !types.empty() ? types.begin()->first : "";
}

class OwnVersions {
 public:
  OwnVersions(const Node& root, const Node& old, std::span<const DeviceInfo> devices, const Workload& workload)
      : root_(root), old_(old), types_(gpu_types(devices)), workload_(workload) {
    Node file = add(scratch_, "file_info");
    add(file, "name", installed_name);
    add(file, "executable");
  }

  void add_for_queue(const Project& project) {
    for (const QueuedTask& task : project.tasks) {
      if (task.version.app != boinc_app_name) continue;
      Node known = version_for(old_, task.version);
      if (!known) known = version_for(project.state, task.version);
      add_one(task.version, known ? gpu_type_of(known) : gpu_type_named_in(task.version.plan_class, types_));
    }
  }

  void add_for_hardware() {
    const std::string app(boinc_app_name);
    for (const auto& [name, type] : types_) {
      if (!served_.contains(name)) add_one({app, "", own_version_number, type.plan_class}, name);
    }
    if ((types_.empty() || workload_.cpu_tasks) && !served_.contains("")) add_one({app, "", own_version_number}, "");
  }

 private:
  void add_one(const VersionKey& key, const std::string& gpu_type) {
    if (version_for(root_, key)) return;
    served_.insert(gpu_type);
    Node version = add(scratch_, "app_version");
    add(version, "app_name", key.app);
    add(version, "version_num", std::to_string(key.number));
    if (!key.platform.empty()) add(version, "platform", key.platform);
    if (!key.plan_class.empty()) add(version, "plan_class", key.plan_class);
    add(version, "api_version", BOINC_VERSION_STRING);
    add(version, "avg_ncpus", gpu_type.empty() ? std::to_string(workload_.cpu_threads) : "0.1");
    const Node predecessor =
        old_.find_child([&](const Node& other) { return is_search(other) && gpu_type_of(other) == gpu_type; });
    if (!predecessor.child("cmdline").text().empty()) version.append_copy(predecessor.child("cmdline"));
    if (!gpu_type.empty()) {
      const auto type = types_.find(gpu_type);
      const int suited = type == types_.end() ? 1 : type->second.tasks;
      const int tasks = workload_.tasks_per_gpu > 0 ? workload_.tasks_per_gpu : suited;
      Node coproc = add(version, "coproc");
      add(coproc, "type", gpu_type);
      add(coproc, "count", fmt::format("{}", std::floor(1000.0 / tasks) / 1000));
    }
    Node file = add(version, "file_ref");
    add(file, "file_name", installed_name);
    add(file, "main_program");
    add_version(root_, version, scratch_);
  }

  Node root_;
  Node old_;
  std::map<std::string, GpuType> types_;
  Workload workload_;
  pugi::xml_document scratch_;
  std::set<std::string> served_;
};

}  // namespace

pugi::xml_document app_info_with_multibeam(const pugi::xml_document& old, const Project& project,
                                           std::span<const DeviceInfo> devices, const Workload& workload) {
  pugi::xml_document app_info = without_search_versions(old);
  const Node root = app_info.child("app_info");
  // A first app_info.xml hides all of the project's applications, not only the one that it replaces.
  for (const QueuedTask& task : project.tasks) {
    const Node stock = version_for(project.state, task.version);
    if (old.child("app_info") || !stock || is_search(stock) || version_for(root, task.version)) continue;
    add_version(root, stock, project.state);
    root.last_child().prepend_child(pugi::node_comment).set_value(stock_mark);
  }
  OwnVersions own(root, old.child("app_info"), devices, workload);
  own.add_for_queue(project);
  own.add_for_hardware();
  return app_info;
}

pugi::xml_document app_info_without_multibeam(const pugi::xml_document& present, const pugi::xml_document& original) {
  pugi::xml_document app_info = without_search_versions(present);
  const Node root = app_info.child("app_info");
  if (format_app_info(app_info) == format_app_info(without_search_versions(original))) {
    app_info.reset(original);
    return app_info;
  }
  for (const Node& version : original.child("app_info").children("app_version")) {
    if (is_search(version)) add_version(root, version, original.child("app_info"));
  }
  const auto is_volunteers = [](const Node& element) {
    return element.child("app_name") && trimmed(element.first_child().value()) != trimmed(stock_mark);
  };
  if (!root.find_child(is_volunteers)) app_info.reset();
  return app_info;
}

bool runs_multibeam(const pugi::xml_document& app_info) {
  return !named(app_info.child("app_info"), {"file_info", "file"}, installed_name).empty();
}

bool has_version_for(const pugi::xml_document& app_info, const VersionKey& task) {
  return !version_for(app_info.child("app_info"), task).empty();
}

std::string format_app_info(const pugi::xml_document& app_info) {
  std::ostringstream stream;
  app_info.save(stream, "  ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
  std::string text = stream.str();
  // Older clients know <executable/>, but not <executable />.
  for (auto at = text.find(" />"); at != std::string::npos; at = text.find(" />", at)) text.erase(at, 1);
  return text;
}

std::string describe_versions(const pugi::xml_document& app_info) {
  std::string text;
  for (const Node& version : app_info.child("app_info").children("app_version")) {
    if (!is_search(version)) continue;
    const VersionKey key = key_of(version);
    const std::string type = gpu_type_of(version);
    const double share = version.child("coproc").child("count").text().as_double(1);
    text += fmt::format(
        "  version {}{}{}: {}\n", key.number, key.plan_class.empty() ? "" : " ", key.plan_class,
        type.empty() ? "on the CPU" : fmt::format("{} at a time on each {} GPU", std::floor(1.001 / share), type));
  }
  return text;
}

}  // namespace mb
