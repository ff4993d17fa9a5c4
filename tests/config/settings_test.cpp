#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "config/help.hpp"
#include "config/profile.hpp"
#include "config/review.hpp"
#include "config/sources.hpp"
#include "config/text.hpp"
#include "formats/files.hpp"
#include "tests/support/folders.hpp"

namespace mb::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

CommandLine parse(std::string_view line, bool in_slot = false) { return parse_command_line(split(line, " "), in_slot); }

Settings settings_of(std::string_view line) { return settle(parse(line).choices); }

std::vector<std::string> review(const Choices& choices, const Circumstances& circumstances = {}) {
  std::vector<std::string> lines;
  review_choices(choices, circumstances, [&](int /*level*/, const std::string& line) { lines.push_back(line); });
  return lines;
}

TEST(Switches, ALineInRealUseReachesTheEngine) {
  const Settings settings = settings_of(
      "-sbs 2048 -period_iterations_num 3 -tt 500 -hp -high_perf -pref_wg_size 256 -pref_wg_num_per_cu 4 "
      "-tune 1 4 1 64 -tune 2 8 2 2 -no_use_sleep -instances_per_device 2 -no_defaults_scaling");
  const Tuning& tuning = settings.tuning;
  EXPECT_EQ(tuning.buffer_mib, 2048);
  EXPECT_EQ(tuning.pulse_launches, 3);
  EXPECT_EQ(tuning.target_ms, 500);
  EXPECT_EQ(tuning.pulse_group_size, 256);
  EXPECT_EQ(tuning.pulse_groups_per_unit, 4);
  EXPECT_EQ(tuning.triplet_group_size, 256);
  EXPECT_EQ(tuning.gaussian_group_size, 32);
  EXPECT_EQ(tuning.instances, 2);
  EXPECT_FALSE(tuning.sleep);
  EXPECT_FALSE(tuning.scale_to_device);
  EXPECT_TRUE(settings.high_priority);
}

TEST(Switches, OurOwnReachTheEngine) {
  const Tuning tuning =
      settings_of("-no_sog -fft clFFT -precision mixed -portable -gpu_duty 50 -sleep_quantum 2").tuning;
  EXPECT_FALSE(tuning.signals_on_gpu);
  EXPECT_EQ(tuning.fft, FftSource::clfft);
  EXPECT_EQ(tuning.precision, Precision::mixed);
  EXPECT_TRUE(tuning.portable);
  EXPECT_EQ(tuning.duty_percent, 50);
  EXPECT_EQ(tuning.sleep_quantum_ms, 2);
  EXPECT_EQ(settings_of("-high_perf").tuning.target_ms, 60);
  EXPECT_EQ(settings_of("-high_perf -low_perf").tuning.target_ms, 4);
}

TEST(Switches, HaveSeveralSpellings) {
  for (const char* line : {"--period_iterations_num 7", "-period_iteration_num 7", "--period-iterations-num=7",
                           "\u2013period_iterations_num 7", "-PERIOD_ITERATIONS_NUM +7"}) {
    EXPECT_EQ(settings_of(line).tuning.pulse_launches, 7) << line;
  }
}

TEST(Switches, ABadValueGetsOneLineWithTheLimitAndTheValueUsed) {
  const std::pair<const char*, const char*> cases[] = {
      {"-sbs 1", "from 16 to 65536; using 16"},
      {"-sbs abc", "from 16 to 65536; using the automatic value"},
      {"-sbs 64.5", "a whole number"},
      {"-sbs", "using the automatic value"},
      {"-tt 0", "from 0.5 to 2000; using 0.5"},
      {"-tt nan", "using 15"},
      {"-tt 7,5", "using 15"},
      {"-gpu_duty -5", "using 1"},
      {"-gpu_duty 1e99", "using 100"},
      {"-fft fast", "fused or clfft; using fused"},
      {"-tune 1 -4 -1 4", "three whole numbers"},
      {"-tune 1 64 1", "three whole numbers"},
      {"-pref_wg_sise 64", "the nearest switch is -pref_wg_size"},
      {"-no_sog=1", "takes no value"},
  };
  for (const auto& [line, expected] : cases) {
    const CommandLine parsed = parse(std::string(line) + " a.wu");
    EXPECT_THAT(review(parsed.choices), ElementsAre(AllOf(HasSubstr(split(line, " =")[0]), HasSubstr(expected))));
    EXPECT_THAT(parsed.workunits, ElementsAre("a.wu")) << line;
  }
}

TEST(Switches, AMalformedValueLeavesTheEarlierOne) {
  EXPECT_THAT(review(parse("-sbs 64 -sbs x").choices), testing::Contains(HasSubstr("using 64")));
}

TEST(Switches, AStrayWordInASlotIsNoWorkunit) {
  const CommandLine line = parse("sbs 256 -tt 30", true);
  EXPECT_THAT(line.workunits, IsEmpty());
  EXPECT_THAT(review(line.choices),
              ElementsAre(HasSubstr("sbs 256 (command line): not a switch"), HasSubstr("-tt 30")));
}

TEST(Switches, EachEitherChangesASettingOrSaysThatItDoesNot) {
  for (const SwitchGroup& group : switch_groups()) {
    for (const Switch& what : group.switches) {
      ASSERT_EQ(find_switch(what.name), &what);
      if (what.operand == Operand::path) continue;
      std::string line = fmt::format("-{}", what.name);
      if (what.field == nullptr) {
        for (std::size_t i = 0; i < split(what.operands, " ").size(); ++i) line += " 3";
        EXPECT_THAT(review(parse(line).choices), ElementsAre(HasSubstr(line + " (command line) has no effect")));
        continue;
      }
      if (what.operand != Operand::none) line += " " + format_value(what, what.high);
      if (what.operand == Operand::shape) line += " 1 1";
      Settings other;
      what.field->set(other, what.high == 0 ? 1 : 0);
      EXPECT_EQ(what.field->get(settle(parse(line).choices, other)), what.high) << line;
    }
  }
}

TEST(Switches, ThoseWithoutEffectInThisRunSaySo) {
  EXPECT_THAT(review(parse("-sbs 64").choices, {.opencl = false}), ElementsAre(HasSubstr("no effect on the CPU")));
  EXPECT_THAT(review(parse("-nthreads 2").choices), ElementsAre(HasSubstr("no effect on an OpenCL device")));
  EXPECT_THAT(review(parse("-o x").choices, {.under_client = true}), ElementsAre(HasSubstr("no effect under BOINC")));
  EXPECT_THAT(review(parse("-device 1").choices, {.assigned = true}), ElementsAre(HasSubstr("BOINC has assigned")));
  EXPECT_THAT(review(parse("-total_GPU_instances_num 4").choices), ElementsAre(HasSubstr("without -cpu_lock")));
}

TEST(Switches, ALineThatBoincCutIsRecognised) {
  const std::string line =
      "-v 1 -instances_per_device 1 -sbs 1024 -period_iterations_num 1 -tt 500 -spike_fft_thresh 4096 -tune 1 64 1 4 "
      "-oclfft_tune_gr 256 -oclfft_tune_lr 16 -oclfft_tune_wg 256 -oclfft_tune_ls 512 -oclfft_tune_bn 64 "
      "-oclfft_tune_cw 64 -hp -high_perf -no_defaults_scaling";
  const auto advice = HasSubstr("255 characters; put the switches in mb_cmdline.txt");
  for (const char* tail : {"", " --device 1"}) {
    const std::vector<std::string> lines = review(parse(line.substr(0, 255) + tail, true).choices);
    EXPECT_THAT(lines, testing::Contains(advice).Times(1));
    EXPECT_THAT(lines, testing::Not(testing::Contains(HasSubstr("unknown"))));
  }
  EXPECT_THAT(review(parse(line, true).choices), testing::Not(testing::Contains(advice)));
}

TEST(Switches, AnyWordsGiveSettingsWithinTheirRanges) {
  const std::vector<std::string> vocabulary =
      split("-sbs -tt -tune -fft -gpu_duty -v -o - -- = -= 1 2 -1 0 1e308 inf 0x10 99999999999 clfft \xff", " ");
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> words(random() % 12);
    for (std::string& word : words) word = vocabulary[random() % vocabulary.size()];
    const Choices choices = parse_switches(words, "test");
    review(choices);
    for (const Choice& choice : choices) {
      if (!choice.value) continue;
      const double used = choice.what->field->get(settle(choices));
      ASSERT_TRUE(used >= choice.what->low && used <= choice.what->high) << fmt::format("{}", fmt::join(words, " "));
    }
  }
}

TEST(Switches, TheManualHoldsTheTable) {
  const auto page = source_folder() / "docs/switches.md";
  const std::string mark = "<!-- From here on, the page is made from config/switches.cpp. -->\n";
  const std::string text = read_file(page, 1 << 20);
  const std::string current = text.substr(0, text.find(mark)) + mark + switch_tables();
  if (std::getenv("UPDATE_DOCS") != nullptr) replace_file(page, current);
  EXPECT_EQ(read_file(page, 1 << 20), current) << "Run this test with UPDATE_DOCS=1.";
}

class SettingsFiles : public testing::Test {
 protected:
  Choices choices(std::string_view command_line = "", int number = 0) const {
    return with_device_files(with_settings_files(parse(command_line).choices, folders), card, number, folders);
  }

  ScratchFolder working;
  ScratchFolder project;
  ScratchFolder user;
  SettingsFolders folders{working.path(), project.path(), user.path()};
  DeviceInfo card{.name = "GeForce GTX 1080 ", .vendor = "NVIDIA Corporation", .driver = "535.1"};
};

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(SettingsFiles, AreReadHoweverNotepadSavedThem) {
  const std::u16string_view wide = u"\uFEFF\u2013sbs 192\r\n-tt 30\r\n";
  for (const std::string& text :
       {std::string("-sbs 192 -tt 30"), std::string("\uFEFF-sbs\t192\r\n\r\n-tt\r\n30 # -tt 99, f\xFCr <b>\r\n"),
        std::string("\u2013sbs\u00A0192 \u2014tt 30"), std::string("\x96sbs 192\r\x96tt 30"), utf16(wide, false),
        utf16(wide, true)}) {
    replace_file(project / "mb_cmdline-8.22-opencl_nvidia_SoG.txt", text);
    EXPECT_THAT(review(choices()), ElementsAre("Settings from mb_cmdline-8.22-opencl_nvidia_SoG.txt: -sbs 192 -tt 30"));
  }
  replace_file(working / "mb_cmdline.txt", "");
  EXPECT_THAT(choices(), IsEmpty());
  replace_file(working / "mb_cmdline.txt", utf16(wide.substr(1), false));
  EXPECT_THAT(review(choices()), ElementsAre(HasSubstr("mb_cmdline.txt: not plain text")));
}

TEST_F(SettingsFiles, CannotRedirectOrSkipTheSearch) {
  replace_file(working / "mb_cmdline.txt", "-version -o elsewhere");
  EXPECT_FALSE(settle(choices()).version);
  EXPECT_EQ(settle(choices()).output, "");
  EXPECT_THAT(review(choices()), AllOf(testing::SizeIs(2), testing::Each(HasSubstr("only on the command line"))));
}

TEST_F(SettingsFiles, LaterSourcesWinAndAreNamed) {
  const auto profile = save_profile(make_profile(card, "-sbs 100 -tt 10 -gpu_duty 10 -pref_wg_size 32"), user.path());
  replace_file(working / "mb_cmdline.txt", "-sbs 300 -tt 30");
  replace_file(project / "MultiBeam_NV_config.xml", "<device0><sbs>400</sbs></device0>");
  const Choices all = choices("-sbs 200 -tt 20 -gpu_duty 20 -sog");
  EXPECT_EQ(settle(all).tuning.buffer_mib, 400);
  EXPECT_THAT(review(all),
              ElementsAre("Settings from the tuned profile " + profile.string() + ": -pref_wg_size 32",
                          "Settings from command line: -gpu_duty 20", "Settings from mb_cmdline.txt: -tt 30",
                          "Settings from <device0> in MultiBeam_NV_config.xml: -sbs 400"));
  EXPECT_EQ(settle(choices("-no_defaults_scaling")).tuning.pulse_group_size, 0);
}

TEST_F(SettingsFiles, EachDeviceGetsItsOwnSection) {
  replace_file(working / "MultiBeam_NV_config.xml",
               ";;; remark\r\n<device0>\r\n <sbs> 192 </sbs>\r\n <tt></tt>\r\n <oclfft_plan>\r\n <size>256</size>\r\n"
               " <global_radix>64</global_radix><local_radix/></oclfft_plan>\r\n <no_caching>\r\n</device0>\r\n"
               "<device1><no_sog><hp>0</hp><portable>1</portable><tune>1 64 1 4</tune><cpu_lock></cpu_lock></device1>");
  EXPECT_THAT(review(choices("", 0)),
              ElementsAre(HasSubstr("-global_radix 64"), testing::EndsWith(".xml: -no_caching -sbs 192")));
  EXPECT_THAT(review(choices("", 1)), ElementsAre(testing::EndsWith(": -no_sog -portable -cpu_lock -tune 1 64 1 4")));
  EXPECT_THAT(choices("", 2), IsEmpty());
  card.vendor = "Advanced Micro Devices, Inc.";
  EXPECT_THAT(choices("", 0), IsEmpty());
}

TEST_F(SettingsFiles, ABrokenDeviceFileNamesItsLine) {
  replace_file(working / "MultiBeam_NV_config.xml", "<device0>\n<sbs>64</sbs>\n<tt>30</sbs>\n</device0>");
  EXPECT_EQ(settle(choices()).tuning.buffer_mib, 64);
  EXPECT_THAT(review(choices()), testing::Contains(HasSubstr("MultiBeam_NV_config.xml, line 3")));
}

TEST_F(SettingsFiles, TheExamplesHaveNoFault) {
  folders.project = source_folder() / "config/examples";
  EXPECT_THAT(review(choices()), ElementsAre(testing::EndsWith(".xml: -low_perf -sbs 128")));
}

TEST_F(SettingsFiles, AProfileForSomethingElseIsIgnoredWithANote) {
  for (std::string Profile::*part : {&Profile::device, &Profile::driver, &Profile::application}) {
    Profile profile = make_profile(card, "-sbs 100");
    profile.*part = "other";
    const auto file = save_profile(profile, project.path());
    EXPECT_EQ(settle(choices()).tuning.buffer_mib, 0);
    EXPECT_THAT(review(choices()), ElementsAre(AllOf(HasSubstr("is ignored"), HasSubstr("other, not"))));
    std::filesystem::remove(file);
  }
}

TEST(Profile, AStoredSampleStaysReadable) {
  const std::string sample = "# remark\nformat: 1\ndevice: A: B\ndriver: 5.1\napplication: 1.0.0\nswitches: -tt 60\n";
  const Profile expected{"A: B", "5.1", "1.0.0", "-tt 60"};
  EXPECT_EQ(parse_profile(sample), expected);
  EXPECT_EQ(parse_profile(format_profile(expected)), expected);
  EXPECT_THROW(parse_profile(sample + "format: 2\n"), InputError);
  EXPECT_THROW(parse_profile(sample.substr(0, 30)), InputError);
}

}  // namespace
}  // namespace mb::test
