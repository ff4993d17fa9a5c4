#include "formats/result.hpp"
#include "formats/workunit.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace mb;
  return test::fuzz(bytes, size, parse_workunit, [](const Workunit& workunit) {
    test::require(std::ssize(workunit.samples) == workunit.parameters.nsamples, "it has as many samples as it says");
    const Result result = parse_result(format_result(workunit.header, {}));
    test::require(result.findings == Findings{}, "nothing in a header becomes a signal");
    test::require(result.parameters.nsamples == workunit.parameters.nsamples, "a result repeats the header");
  });
}
