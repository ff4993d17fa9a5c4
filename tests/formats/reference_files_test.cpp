#include <gtest/gtest.h>

#include "formats/files.hpp"
#include "formats/result.hpp"
#include "formats/workunit.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

/// Without empty lines, which mean nothing.
std::string signals_in(std::string text) {
  text.erase(0, text.find("</workunit_header>"));
  for (std::size_t at = text.find("\n\n"); at != std::string::npos; at = text.find("\n\n", at)) text.erase(at, 1);
  return text.substr(0, text.find("</result>"));
}

TEST(ReferenceFiles, WorkunitsLoadAndResultsAreWrittenAsTheStockApplicationWritesThem) {
  if (!std::filesystem::exists(test::workunits_folder())) GTEST_SKIP() << "no reference workunits";
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(test::workunits_folder())) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".wu") continue;
    SCOPED_TRACE(path);
    const Workunit workunit = read_workunit(path);
    EXPECT_EQ(std::ssize(workunit.samples), workunit.parameters.nsamples);

    const std::string stock = read_file(path.replace_extension(".result.sah"), 1 << 24);
    const Result result = parse_result(stock);
    EXPECT_EQ(result.name, workunit.name);
    EXPECT_EQ(result.findings.overflow, stock.find("<best_") == std::string::npos);
    const std::string ours = format_result(workunit.header, result.findings);
    EXPECT_EQ(signals_in(ours), signals_in(stock));
    EXPECT_EQ(parse_result(ours).findings, result.findings);
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace mb
