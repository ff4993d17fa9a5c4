#include "boinc/assignment.hpp"

#include <gmock/gmock.h>

#include "formats/files.hpp"
#include "search/screen.hpp"
#include "tests/app/harness.hpp"

namespace mb::test {
namespace {

DeviceInfo gpu(const char* name, const char* vendor, int platform, int index) {
  return {.name = name, .vendor = vendor, .platform_index = platform, .index_in_platform = index, .is_gpu = index >= 0};
}

std::string chosen(const Assignment& assignment) {
  const std::vector<DeviceInfo> devices{
      gpu("iris", "Intel(R) Corporation", 0, 0),
      gpu("geforce0", "NVIDIA Corporation", 1, 0),
      gpu("geforce1", "NVIDIA Corporation", 1, 1),
      gpu("radeon by mesa", "AMD", 2, 0),
      gpu("radeon by rocm", "Advanced Micro Devices, Inc.", 3, 0),
      gpu("Mali-G57", "ARM", 4, 0),
      gpu("Mali-G78", "ARM", 4, 1),
      gpu("processor", "GenuineIntel", 5, -1),
  };
  try {
    return assigned_device(devices, assignment).name;
  } catch (const DeviceUnusable&) {
    return "none";
  }
}

TEST(Assignment, DetectedGpusOfEachStandardType) {
  EXPECT_EQ(chosen({"NVIDIA", 0, 0}), "geforce0");
  EXPECT_EQ(chosen({"NVIDIA", 1, 1}), "geforce1");
  EXPECT_EQ(chosen({"intel_gpu", 0, 0}), "iris");
}

TEST(Assignment, OneCardListedByTwoPlatforms) {
  EXPECT_EQ(chosen({"ATI", 0, 0}), "radeon by mesa");
  EXPECT_EQ(chosen({"ATI", 1, 0}), "radeon by rocm");
}

TEST(Assignment, CudaAndOpenClInDifferentOrders) {
  EXPECT_EQ(chosen({"NVIDIA", 0, 1, true}), "geforce1");
  EXPECT_EQ(chosen({"NVIDIA", 1, 0, true}), "geforce0");
}

TEST(Assignment, AnotherVendor) {
  EXPECT_EQ(chosen({"ARM", 0, 0}), "Mali-G57");
  EXPECT_EQ(chosen({"ARM", 0, 1}), "Mali-G78");
  EXPECT_EQ(chosen({"Mali-G78", 0, 1}), "Mali-G78");
}

TEST(Assignment, GpusThatOnlyTheClientsConfigurationNames) {
  EXPECT_EQ(chosen({"NVIDIA", 1, 0}), "geforce1");
  EXPECT_EQ(chosen({"", 2, 0}), "geforce1");
}

TEST(Assignment, AMissingGpuHasNoSubstitute) {
  for (const Assignment& assignment : {Assignment{"NVIDIA", 2, 2},
                                       {"NVIDIA", 2, 0},
                                       {"ATI", 1, 1},
                                       {"intel_gpu", 1, 0},
                                       {"apple_gpu", 0, 0},
                                       {"ARM", 0, 2},
                                       {"Qualcomm", 0, 0},
                                       {"", 7, 0}}) {
    EXPECT_EQ(chosen(assignment), "none") << assignment.gpu_type << assignment.device_number;
  }
}

// Which device the application opens, given such elements in init_data.xml. The workunit need not be searched for that.
std::string opened(const std::string& elements, std::string_view line, const std::string& coproc_info = "") {
  const ScratchFolder slot;
  const PretendGpus gpus;
  gpus.set("stuck", true);
  replace_file(slot / "work_unit.sah", make_workunit(tiny_recipe()));
  replace_file(slot / "coproc_info.xml", coproc_info);
  replace_file(slot / "init_data.xml", "<app_init_data>\n<project_dir>.</project_dir><boinc_dir>.</boinc_dir>\n" +
                                           elements + "\n</app_init_data>\n");
  Process process(multibeam(slot.path(), line, gpus.environment()));
  eventually([&] { return gpus.is_stuck() || process.ends_within(0); });
  std::string devices;
  for (const PretendGpus::Context& context : gpus.contexts()) devices += context.opened;
  return gpus.is_stuck() ? devices : devices + process.wait().err;
}

TEST(Assignment, ReachesTheApplicationFromInitDataOrTheCommandLine) {
  const auto nvidia = [](const std::string& number, const std::string& index) {
    return "<major_version>7</major_version><gpu_type>NVIDIA</gpu_type><gpu_device_num>" + number +
           "</gpu_device_num><gpu_opencl_dev_index>" + index + "</gpu_opencl_dev_index>";
  };
  EXPECT_EQ(opened(nvidia("1", "0"), "-device 0 -cpu"), "1");
  EXPECT_EQ(opened(nvidia("1", "0"), "",
                   "<coprocs><nvidia_opencl><device_num>1</device_num><opencl_device_index>0</opencl_device_index>"
                   "</nvidia_opencl></coprocs>"),
            "0");
  EXPECT_EQ(opened("<major_version>6</major_version>", "-device 0 --device 1"), "1");
  EXPECT_THAT(opened(nvidia("2", "2"), ""), testing::StartsWith("multibeam: BOINC assigned NVIDIA GPU 2, but"));
}

}  // namespace
}  // namespace mb::test
