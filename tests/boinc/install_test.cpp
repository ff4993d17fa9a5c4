#include <gmock/gmock.h>

#include "boinc/install/installation.hpp"
#include "config/profile.hpp"
#include "formats/files.hpp"
#include "tests/boinc/offline_client.hpp"

namespace mb::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* former_app_info = R"(<app_info>
<!-- my own -->
<app><name>astropulse_v7</name></app><app><name>setiathome_v8</name></app>
<file_info><name>ap</name><executable/></file_info><file_info><name>old_mb</name><executable/></file_info>
<file_info><name>libfftw</name></file_info>
<app_version><app_name>astropulse_v7</app_name><version_num>708</version_num>
<file_ref><file_name>ap</file_name><main_program/></file_ref><file_ref><file_name>libfftw</file_name></file_ref>
</app_version>
<app_version><app_name>setiathome_v8</app_name><version_num>800</version_num><plan_class>special</plan_class>
<cmdline>-sbs 256</cmdline><coproc><type>CUDA</type><count>1</count></coproc>
<file_ref><file_name>old_mb</file_name><main_program/></file_ref><file_ref><file_name>libfftw</file_name></file_ref>
</app_version>
</app_info>
)";

std::string queued(const std::string& app, const std::string& number, const std::string& plan_class) {
  const std::string name = app + number + plan_class;
  return "<workunit><name>" + name + "</name><app_name>" + app + "</app_name></workunit><result><name>" + name +
         "_0</name><wu_name>" + name + "</wu_name><version_num>" + number + "</version_num><plan_class>" + plan_class +
         "</plan_class><stderr_out><message>a < b</stderr_out></result>";
}

class Install : public testing::Test {
 protected:
  void add_to_state(const std::string& elements) const {
    client.edit("client_state.xml", "<user_run_request>", elements + "<user_run_request>");
  }

  void expect_success(std::string_view options) const {
    const Outcome outcome = client.install(options);
    EXPECT_TRUE(outcome.succeeded()) << outcome.err;
  }

  std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(client.folder())) {
      if (entry.path().string().find(".backup-") == std::string::npos) all[entry.path()] = contents(entry.path());
    }
    return all;
  }

  std::string versions() const { return describe_versions(parse_boinc_xml(contents(app_info), app_info)); }

  PretendGpus gpus;
  OfflineClient client{"special", {tiny_recipe()}, gpus.environment()};
  fs::path app_info = client.project() / "app_info.xml";
};

TEST_F(Install, KeepsOtherApplicationsAndEveryQueuedTask) {
  replace_file(app_info, former_app_info);
  replace_file(client.project() / "mb_cmdline.txt", "-tt 30");
  add_to_state(queued("setiathome_v8", "822", "opencl_ati5_nocal") + queued("setiathome_v8", "805", "") +
               queued("setiathome_v8", "801", "cuda60"));
  expect_success("--tasks-per-gpu 3");
  EXPECT_EQ(versions(),
            "  version 800 special: 3 at a time on each NVIDIA GPU\n"
            "  version 822 opencl_ati5_nocal: 3 at a time on each ATI GPU\n"
            "  version 805: on the CPU\n"
            "  version 801 cuda60: 3 at a time on each NVIDIA GPU\n");
  EXPECT_THAT(contents(app_info), AllOf(HasSubstr("my own"), HasSubstr("<name>ap</name>"), Not(HasSubstr("old_mb")),
                                        HasSubstr("<name>libfftw</name>"), HasSubstr("<cmdline>-sbs 256<")));
  EXPECT_EQ(contents(client.project() / "app_info.xml.backup-1"), former_app_info);
  EXPECT_EQ(contents(client.project() / "mb_cmdline.txt"), "-tt 30");
}

TEST_F(Install, ADryRunChangesNothingAndUninstallingRestoresAll) {
  for (const bool had_app_info : {false, true}) {
    if (had_app_info) replace_file(app_info, former_app_info);
    const auto before = files();
    EXPECT_THAT(client.install("--dry-run").out, AllOf(HasSubstr("would write multibeam"), HasSubstr("<app_version>")));
    EXPECT_TRUE(files() == before);
    expect_success("");
    expect_success("--cpu --tasks-per-gpu 5");
    EXPECT_THAT(contents(client.project() / "mb_cmdline.txt"), testing::StartsWith("# "));
    expect_success("--uninstall");
    EXPECT_TRUE(files() == before) << contents(app_info);
  }
  EXPECT_THAT(client.install("--uninstall").err, HasSubstr("not installed"));
}

TEST_F(Install, UninstallingKeepsLaterEditsAndStartedTasks) {
  replace_file(app_info, former_app_info);
  expect_success("");
  client.edit(app_info, ">708<", ">709<");
  add_to_state(queued("setiathome_v8", "801", "x") +
               "<active_task_set><active_task><result_name>setiathome_v8801x_0</result_name></active_task>"
               "</active_task_set>");
  EXPECT_THAT(client.install("--uninstall").err, HasSubstr("--force"));
  EXPECT_TRUE(fs::exists(client.project() / "multibeam"));
  expect_success("--uninstall --force");
  EXPECT_THAT(contents(app_info), AllOf(HasSubstr(">709<"), HasSubstr("<name>old_mb<"), Not(HasSubstr("multibeam"))));
}

TEST_F(Install, AFirstAppInfoKeepsTheProjectsOwnApplicationsForTheirTasks) {
  add_to_state(
      "<app><name>astropulse_v7</name></app><file><name>ap</name><executable/></file><app_version>"
      "<app_name>astropulse_v7</app_name><version_num>708</version_num>"
      "<file_ref><file_name>ap</file_name><main_program/></file_ref></app_version>" +
      queued("astropulse_v7", "708", ""));
  expect_success("");
  EXPECT_TRUE(has_version_for(parse_boinc_xml(contents(app_info), app_info), {"astropulse_v7", "", 708}));
  EXPECT_THAT(contents(app_info), testing::ContainsRegex("<name>ap</name>\\s*<executable/>"));
  expect_success("--uninstall");
  EXPECT_FALSE(fs::exists(app_info));
}

TEST_F(Install, LeavesOtherProjectsAndBrokenFilesAlone) {
  add_to_state("<project><master_url>https://example.org/</master_url></project>" + queued("other", "1", ""));
  EXPECT_EQ(find_project(client.folder()).folder, client.project());
  EXPECT_EQ(find_project(client.folder(), "https://example.org/").folder.filename(), "example.org");
  replace_file(app_info, "<app_info>\n<app>\n</app_info>\n");
  EXPECT_THAT(client.install().err, HasSubstr("app_info.xml, near line 3"));
  EXPECT_FALSE(fs::exists(client.project() / "multibeam"));
  fs::remove(app_info);
  client.edit("client_state.xml", "setiathome_v8", "another_app");
  EXPECT_THAT(client.install().err, HasSubstr("--project: 127.0.0.1_sah, example.org"));
}

TEST_F(Install, GivesEachTypeOfGpuTheTasksThatItsMemoryHolds) {
  const auto card = [](const char* name, const char* vendor, std::uint64_t gib) {
    return DeviceInfo{.name = name, .vendor = vendor, .is_gpu = true, .memory = gib << 30};
  };
  const std::vector devices{card("a", "NVIDIA Corporation", 80), card("b", "AMD", 4), card("c", "AMD", 16),
                            card("Mali", "ARM", 1)};
  EXPECT_EQ(describe_versions(app_info_with_multibeam({}, {}, devices, {})),
            "  version 800 opencl_ati5_SoG_nocal: 2 at a time on each ATI GPU\n"
            "  version 800 opencl_other2: 1 at a time on each Mali GPU\n"
            "  version 800 opencl_nvidia_SoG: 6 at a time on each NVIDIA GPU\n");
  EXPECT_EQ(describe_versions(app_info_with_multibeam({}, {}, {}, {})), "  version 800: on the CPU\n");
}

TEST_F(Install, TakesTheUsersTunedProfilesAlong) {
  const ScratchFolder home;
  const fs::path profile = save_profile({"card", "1", "1", "-tt 9"}, home / "multibeam");
  ASSERT_TRUE(run_process({{build_folder() / "mbtool", "install", "--boinc-dir", client.folder()},
                           {},
                           {{"XDG_CONFIG_HOME", home.path()}}})
                  .succeeded());
  EXPECT_EQ(contents(client.project() / profile.filename()), contents(profile));
}

TEST(Package, TheArchiveNeedsOnlyTheCAndCppRuntimes) {
  const ScratchFolder archive;
  const fs::path programs = unpack_archive(archive.path());
  const OfflineClient client("", {tiny_recipe()}, {});
  ASSERT_TRUE(client.install("", programs).succeeded());
  std::string system_loader;
  for (const fs::path& program : {programs / "multibeam", programs / "mbtool", client.project() / "multibeam"}) {
    const std::string libraries = run_process({{"ldd", program}}).out;
    EXPECT_THAT(libraries, HasSubstr("libboinc"));
    const std::string home = program.parent_path();
    for (const std::string& line : lines_of(libraries)) {
      const bool bundled = line.find("=> " + home) != std::string::npos;
      // The system's OpenCL loader wins where there is one.
      if (line.find("libOpenCL") != std::string::npos) {
        EXPECT_FALSE(bundled) << line;
        system_loader = line.substr(line.find('/'), line.find(" (") - line.find('/'));
        continue;
      }
      if (bundled) continue;
      EXPECT_THAT(line, testing::ContainsRegex("vdso|ld-linux|lib(c|m|dl|pthread|gcc_s|stdc\\+\\+)\\.so"));
    }
  }
  fs::create_directory(archive / "no drivers");
  const auto run_without_loader = [&](const std::string& program, const std::string& argument) {
    const char* script = R"(mount --bind /dev/null "$0" && exec "$@")";
    return run_process(
        {{"unshare", "--mount", "--map-root-user", "sh", "-c", script, system_loader, programs / program, argument},
         archive.path(),
         {{"OCL_ICD_VENDORS", archive / "no drivers"}}});
  };
  EXPECT_TRUE(run_without_loader("mbtool", "--help").succeeded());
  const Outcome outcome = run_without_loader("multibeam", client.project() / "wu1");
  EXPECT_THAT(outcome.err, HasSubstr("Device: the CPU"));
  EXPECT_EQ(contents(archive / "wu1.result.sah"), expected_result(contents(client.project() / "wu1")));
}

TEST(Package, TheDebianPackageDependsOnItsLibraries) {
  const ScratchFolder folder;
  const fs::path package = make_package("DEB", folder.path());
  EXPECT_THAT(run_process({{"dpkg-deb", "--field", package, "Depends"}}).out,
              AllOf(HasSubstr("libboinc-app7"), HasSubstr("libfftw3")));
  EXPECT_THAT(run_process({{"dpkg-deb", "--contents", package}}).out,
              AllOf(HasSubstr("usr/bin/multibeam"), HasSubstr("examples/app_info.xml"), Not(HasSubstr(".so"))));
}

}  // namespace
}  // namespace mb::test
