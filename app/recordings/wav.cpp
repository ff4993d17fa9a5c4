#include "recordings/wav.hpp"

#include <fmt/core.h>
#include <sndfile.h>

#include <array>
#include <memory>

#include "recordings/quantities.hpp"
#include "recordings/read_ahead.hpp"

namespace mb {
namespace {

/// SDR# and others put a Windows SYSTEMTIME for the start, one for the end, and the frequency into an "auxi" chunk.
Source::Capture read_auxi(SNDFILE* file) {
  std::array<unsigned char, 36> bytes{};
  SF_CHUNK_INFO chunk{.id = "auxi", .id_size = 4, .datalen = bytes.size(), .data = bytes.data()};
  SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file, &chunk);
  if (found == nullptr || sf_get_chunk_data(found, &chunk) != SF_ERR_NO_ERROR) return {};
  const auto word = [&](int index) { return bytes[2 * index] + 256 * bytes[2 * index + 1]; };
  const std::optional<double> start =
      seconds_since_1970({word(0), word(1), word(3), word(4), word(5), word(6) + word(7) / 1000.0});
  const double frequency = word(16) + 65536.0 * word(17);
  // Without a valid time it is another program's chunk of the same name.
  return {0, start && frequency > 0 ? std::optional(frequency) : std::nullopt, start};
}

}  // namespace

Source open_wav(const std::filesystem::path& path) {
  SF_INFO info{};
  const std::shared_ptr<SNDFILE> file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  if (!file) throw InputError(fmt::format("{}: cannot read it as WAV: {}", path.string(), sf_strerror(nullptr)));
  if (info.channels != 2) {
    throw InputError(fmt::format(
        "{}: it has {}, but IQ data has two channels", path.string(),
        info.channels == 1 ? "one channel of real-valued data" : fmt::format("{} channels", info.channels)));
  }
  ReadBytes read_bytes = [file, path](std::span<char> bytes) {
    const sf_count_t count =
        sf_readf_float(file.get(), reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(Sample));
    if (sf_error(file.get()) != SF_ERR_NO_ERROR)
      throw InputError(fmt::format("{}: cannot read it: {}", path.string(), sf_strerror(file.get())));
    return count * sizeof(Sample);
  };
  Source source{.rate = info.samplerate};
  if (info.seekable != 0) {
    source.length = info.frames;
    source.captures = {read_auxi(file.get())};
  } else {
    read_bytes = read_ahead(read_bytes);
  }
  source.read = [read_bytes](std::span<Sample> samples) {
    return read_bytes({reinterpret_cast<char*>(samples.data()), samples.size_bytes()}) / sizeof(Sample);
  };
  return source;
}

}  // namespace mb
