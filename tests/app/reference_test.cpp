// The stock application's results, for workunits that are not ours to distribute.
#include <gtest/gtest.h>

#include <algorithm>

#include "formats/result.hpp"
#include "science/comparison.hpp"
#include "tests/app/harness.hpp"

namespace mb::test {
namespace {

namespace fs = std::filesystem;

void expect_stock_findings(const fs::path& reference, const fs::path& result) {
  SCOPED_TRACE(reference.filename());
  const Findings expected = read_result(reference).findings;
  const Findings found = read_result(result).findings;
  const Comparison comparison = compare(expected, found);
  EXPECT_EQ(comparison.verdict, Verdict::strongly_similar);
  EXPECT_GE(comparison.quality.value_or(0), 99);
  EXPECT_EQ(found.overflow, expected.overflow);
  // The validator would accept another order, and duplicates.
  ASSERT_EQ(found.logged.size(), expected.logged.size());
  for (std::size_t i = 0; i < found.logged.size(); ++i) {
    ASSERT_EQ(found.logged[i].kind, expected.logged[i].kind) << "signal " << i;
    ASSERT_LT(deviations(expected.logged[i], found.logged[i]).front().tolerances, 0.1) << "signal " << i;
  }
}

void check_set(std::string_view switches, bool large) {
  const fs::path set = workunits_folder() / "small";
  if (!fs::exists(set)) GTEST_SKIP() << "There are no reference workunits in " << set;
  std::vector<fs::path> workunits;
  for (const auto& entry : fs::directory_iterator(set)) {
    if (entry.path().extension() == ".wu" && (entry.file_size() > 500'000) == large) workunits.push_back(entry.path());
  }
  ASSERT_FALSE(workunits.empty());
  const ScratchFolder folder;
  Command command = multibeam(folder.path(), switches, only_pocl());
  command.arguments.insert(command.arguments.end(), workunits.begin(), workunits.end());
  command.timeout_seconds = 1400;
  const Outcome outcome = run_process(command);
  ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  EXPECT_EQ(outcome.err.find("Device fault"), std::string::npos) << outcome.err;
  for (fs::path& reference : workunits) {
    reference.replace_extension(".result.sah");
    expect_stock_findings(reference, folder / reference.filename());
  }
}

TEST(Reference, SmallWorkunitsOnTheCpu) { check_set("-v 0 -cpu", false); }
TEST(LongReference, LargeWorkunitsOnTheCpu) { check_set("-v 0 -cpu", true); }
TEST(LongReference, SmallWorkunitsOnPocl) { check_set("-v 0 -device 0", false); }
TEST(LongReference, LargeWorkunitsOnPocl) { check_set("-v 0 -device 0", true); }

}  // namespace
}  // namespace mb::test
