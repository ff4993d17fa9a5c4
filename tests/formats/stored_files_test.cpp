#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "formats/checkpoint.hpp"
#include "formats/files.hpp"
#include "formats/header.hpp"
#include "formats/progress_bar.hpp"
#include "formats/result.hpp"
#include "formats/table.hpp"
#include "formats/text.hpp"
#include "synthesis/standard.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/text.hpp"

namespace mb {
namespace {

using test::refusal_of;
using test::replaced;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;
using Cause = CheckpointError::Cause;

Signal signal_of(Kind kind) {
  Signal signal{kind, 25.5, 1, 2460000.5001, 7.5, -12.25, 1420000100.25, 1420000101.5, 1024, -0.75};
  if (kind == Kind::autocorr) signal.delay = 1.25;
  if (kind == Kind::pulse || kind == Kind::triplet) signal.period = 0.5;
  if (kind == Kind::gaussian)
    std::tie(signal.sigma, signal.chisqr, signal.null_chisqr, signal.max_power) = std::tuple(3.1, 1.2, 2.3, 8);
  if (kind == Kind::pulse) std::tie(signal.snr, signal.thresh, signal.len_prof) = std::tuple(14, 13, 255);
  if (kind == Kind::gaussian || kind == Kind::pulse) signal.pot.assign(255, 255);
  return signal;
}

Findings every_kind() {
  Findings findings;
  for (const Kind kind : all_kinds) findings.best[kind] = findings.logged.emplace_back(signal_of(kind));
  return findings;
}

std::string result_of(const Findings& findings, int max_signals = 30) {
  Parameters parameters = standard_parameters(standard_samples, 0);
  parameters.max_signals = max_signals;
  return format_result(format_header({"sample", parameters}), findings);
}

TEST(ResultFile, ReadsBackAndSuitsReadersThatGoByLines) {
  const std::string text = result_of(every_kind());
  for (const std::string_view line : split_at(text, '\n')) EXPECT_LT(line.size(), 100U);
  EXPECT_TRUE(text.ends_with("</best_triplet>\n<setiathome_version>8.00</setiathome_version>\n</result>\n"));
  for (const std::string& variant :
       {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "</result>", ""),
        replaced(text, "</receiver_cfg>", "</az_corr_coeff></receiver_cfg>")}) {
    EXPECT_EQ(parse_result(variant).findings, every_kind());
  }
}

TEST(ResultFile, AGaussianOfZerosStandsForNone) {
  const std::string text = result_of({});
  EXPECT_THAT(text, AllOf(HasSubstr("<best_gaussian>"), Not(HasSubstr("<best_spike>")), Not(HasSubstr("<pot "))));
  EXPECT_EQ(parse_result(text).findings, Findings{});
  EXPECT_TRUE(parse_result(text).blank_gaussian);
}

TEST(ResultFile, AnOverflowHasOnlyItsSignals) {
  const Findings findings{every_kind().logged, {}, true};
  const std::string text = result_of(findings, 5);
  EXPECT_THAT(text, Not(HasSubstr("<best_")));
  EXPECT_EQ(parse_result(replaced(text, "</result>", "")).findings, findings);
}

TEST(ResultFile, DamageIsRefusedByName) {
  const std::string text = result_of(every_kind());
  for (const auto& damage : {std::pair(text.substr(0, text.find("<triplet>")), "cut off"),
                             {text.substr(0, text.find("<snr>")), "cut off"},
                             {test::with_value(text, "peak_power", "nan"), "<peak_power>"},
                             {replaced(text, "255,", "256,"), "<pot>"},
                             {"<workunit></workunit>", "no result file"}}) {
    EXPECT_THAT(refusal_of([&] { parse_result(damage.first); }), HasSubstr(damage.second));
  }
}

constexpr std::uint64_t fingerprint = 0xFEDCBA9876543210;

SearchState sample_state() {
  SearchState state{12345};
  Signal awkward{Kind::pulse, 0.1, 1.0 / 3, 2460000.5000000005, 1e-300, -0.0, 4e22, 5, 6, 7, 8, 9, 10, 11, 12, 13,
                 14,          15,  3,       {0, 128, 255},      1.1F};
  state.log.logged = {signal_of(Kind::spike), awkward};
  state.log.best[Kind::pulse] = {awkward, {1, 2, 3, 4}};
  state.log.first_logged_gaussian = {5, 1, 6, 7};
  state.log.gate_set_at = {0, 1, 2, 0};
  return state;
}

std::optional<Cause> cause_of_refusal(std::string_view text, std::uint64_t owner = fingerprint) {
  try {
    parse_checkpoint(text, owner);
  } catch (const CheckpointError& error) {
    return error.cause;
  }
  return std::nullopt;
}

TEST(CheckpointFile, KeepsEveryBit) {
  for (const SearchState& state : {SearchState{}, sample_state()}) {
    EXPECT_EQ(parse_checkpoint(format_checkpoint(state, fingerprint), fingerprint), state);
  }
}

TEST(CheckpointFile, AStoredOneOfFormat1StillReads) {
  const std::string stored = read_file(test::source_folder() / "tests/formats/checkpoint_1.txt", max_checkpoint_bytes);
  EXPECT_EQ(parse_checkpoint(stored, fingerprint), sample_state());
}

TEST(CheckpointFile, TellsDamagedForeignAndNewerApart) {
  const std::string text = format_checkpoint(sample_state(), fingerprint);
  EXPECT_EQ(cause_of_refusal(text, fingerprint + 1), Cause::foreign);
  EXPECT_EQ(cause_of_refusal("multibeam_checkpoint 2\nanything"), Cause::newer);
  EXPECT_EQ(cause_of_refusal("<ncfft>99</ncfft>"), Cause::damaged);
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string changed = text;
    changed[at] ^= 1;
    ASSERT_EQ(cause_of_refusal(changed), Cause::damaged) << at;
    ASSERT_EQ(cause_of_refusal(text.substr(0, at)), Cause::damaged) << at;
  }
}

std::ptrdiff_t files_in(const test::ScratchFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(Files, ReadingNamesThePathAndTheCause) {
  const test::ScratchFolder folder;
  replace_file(folder / "five", "12345");
  EXPECT_EQ(read_file(folder / "five", 5), "12345");
  EXPECT_THAT(refusal_of([&] { read_file(folder / "five", 4); }), HasSubstr("five: the file is larger"));
  EXPECT_THAT(refusal_of([&] { read_file(folder / "none", 4); }), HasSubstr("none: cannot read it: No such file"));
  EXPECT_THAT(refusal_of([&] { read_file(folder.path(), 1 << 20); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of([&] { read_file("/dev/zero", 1 << 20); }), HasSubstr("larger"));
}

TEST(Files, AFailedWriteKeepsTheOldFileAndLeavesNoOther) {
  const test::ScratchFolder folder;
  replace_file(folder / "kept", "old");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{10, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(replace_file(folder / "kept", std::string(100, 'x')), std::system_error);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file(folder / "kept", 100), "old");
  EXPECT_EQ(files_in(folder), 1);
  EXPECT_THAT([&] { replace_file(folder / "no/file", ""); },
              ThrowsMessage<std::system_error>(HasSubstr("no/file: No such file")));
}

TEST(Files, ALinkStaysALink) {
  const test::ScratchFolder folder;
  replace_file(folder / "target", "old");
  std::filesystem::create_symlink("target", folder / "link");
  replace_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "target", 3), "new");
}

TEST(Files, ConcurrentWritersNeverMix) {
  const test::ScratchFolder folder;
  const auto write_and_read = [&](char letter) {
    for (int i = 0; i < 10; ++i) {
      replace_file(folder / "shared", std::string(100'000, letter));
      const std::string seen = read_file(folder / "shared", 1 << 20);
      EXPECT_TRUE(seen == std::string(100'000, seen[0]));
    }
  };
  std::thread other(write_and_read, 'a');
  write_and_read('b');
  other.join();
  EXPECT_EQ(files_in(folder), 1);
}

TEST(Terminal, ProgressHasABarThePercentageAndTheTimeLeft) {
  EXPECT_EQ(format_progress(0.25, 64.2), "[#####...............]  25%  1:05 left");
  EXPECT_EQ(format_progress(1.5, 3661), "[####################] 100%  1:01:01 left");
  EXPECT_EQ(format_progress(0, std::nullopt), "[....................]   0%");
}

TEST(Terminal, ProgressIsSilentInAFile) {
  testing::internal::CaptureStderr();
  ProgressBar("label").update(0.5);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Terminal, TablesAlignNumbersToTheRight) {
  EXPECT_EQ(format_table({{"name", "count"}, {"a", "1"}, {"longer", "20"}}),
            "name    count\na           1\nlonger     20\n");
}

}  // namespace
}  // namespace mb
