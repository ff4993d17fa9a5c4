#include "formats/result.hpp"
#include "science/comparison.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace mb;
  return test::fuzz(bytes, size, parse_result, [](const Result& result) {
    test::require(compare(result.findings, result.findings).quality == 100, "a result equals itself");
    format_result("<workunit_header/>", result.findings);
  });
}
