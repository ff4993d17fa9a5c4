// mbtool split behind a receiver that is still running.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <optional>

#include "bench/process.hpp"
#include "formats/files.hpp"
#include "tests/recordings/recorder.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

using testing::HasSubstr;

class LivePipe : public testing::TestWithParam<std::string> {
 protected:
  static constexpr unsigned rate = 48'000;

  /// Sends 6 s of a longer recording, and then the signal. A receiver that `ends` has been stopped by it too.
  Outcome interrupted_split(int signal, bool ends) const {
    const std::vector<Sample> samples = test::receiver_noise(12 * rate, 1);
    const std::string bytes = GetParam() == "wav" ? test::wav_file(samples, rate) : test::encoded(samples, GetParam());
    EXPECT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    Process split({{test::build_folder() / "mbtool", "split", "pipe", "--format", GetParam(), "--rate", "48k", "--freq",
                    "1420M", "--start", "now", "--out", "work"},
                   folder.path()});
    std::optional<File> receiver(std::in_place, folder / "pipe", File::Mode::write);
    // More than a pipe holds, so the samples are being read when this returns.
    receiver->write(std::span(bytes).first(bytes.size() / 2));
    split.send(signal);
    if (ends) receiver.reset();
    return split.wait();
  }

  test::ScratchFolder folder;
};

TEST_P(LivePipe, CtrlCKeepsAllThatWasReceived) {
  const Outcome outcome = interrupted_split(SIGINT, true);
  EXPECT_TRUE(outcome.succeeded()) << outcome.ending();
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("Read 6.0 s"), HasSubstr("Wrote 10 workunits")));
}

TEST_P(LivePipe, ASignalEndsTheRecordingThoughThePipeStaysOpen) {
  const Outcome outcome = interrupted_split(SIGTERM, false);
  EXPECT_TRUE(outcome.succeeded()) << outcome.ending();
  EXPECT_THAT(outcome.out, HasSubstr("Wrote 10 workunits"));
}

INSTANTIATE_TEST_SUITE_P(, LivePipe, testing::Values("cs16", "wav"), [](const auto& format) { return format.param; });

}  // namespace
}  // namespace mb
