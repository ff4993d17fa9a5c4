#include "recordings/sample_stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <memory>
#include <system_error>

#include "formats/files.hpp"
#include "recordings/read_ahead.hpp"

namespace mb {
namespace {

template <class T, std::endian Order>
void decode(const char* bytes, std::span<Sample> samples) {
  auto* parts = reinterpret_cast<float*>(samples.data());
  for (std::size_t i = 0; i < 2 * samples.size(); ++i) {
    std::array<char, sizeof(T)> stored;
    std::memcpy(stored.data(), bytes + i * sizeof(T), sizeof(T));
    if (Order != std::endian::native) std::ranges::reverse(stored);
    const T value = std::bit_cast<T>(stored);
    if constexpr (std::is_unsigned_v<T>) {
      parts[i] = static_cast<float>(value - std::numeric_limits<T>::max() / 2.0);
    } else {
      parts[i] = static_cast<float>(value);
    }
  }
}

template <class T>
Encoding encoding_of(bool big_endian) {
  return {2 * sizeof(T), big_endian ? decode<T, std::endian::big> : decode<T, std::endian::little>};
}

class Stream {
 public:
  Stream(const std::filesystem::path& path, Encoding encoding, Framing framing)
      : path_(path), encoding_(encoding), header_(framing.header) {
    const auto file = std::make_shared<File>(path == "-" ? "/dev/stdin" : path, File::Mode::read);
    const std::uint64_t size = file->size();
    read_bytes_ = std::bind_front(&File::read, file);
    if (size == 0) read_bytes_ = read_ahead(read_bytes_);
    if (size > 0) left_ = (size - std::min(size, framing.header + framing.trailer)) / encoding.sample_bytes;
  }

  std::optional<std::uint64_t> left() const { return left_; }

  std::size_t read(std::span<Sample> samples) try {
    buffer_.resize(std::min(samples.size(), left_.value_or(samples.size())) * encoding_.sample_bytes);
    while (header_ > 0) {
      const std::size_t skipped = read_bytes_(std::span(buffer_).first(std::min(header_, buffer_.size())));
      header_ = skipped == 0 ? 0 : header_ - skipped;
    }
    const std::size_t count = read_bytes_(buffer_) / encoding_.sample_bytes;
    encoding_.decode(buffer_.data(), samples.first(count));
    if (left_) *left_ -= count;
    return count;
  } catch (const std::system_error& error) {
    throw unreadable(path_, error.code());
  }

 private:
  std::filesystem::path path_;
  ReadBytes read_bytes_;
  Encoding encoding_;
  std::uint64_t header_;
  std::optional<std::uint64_t> left_;
  std::vector<char> buffer_;
};

}  // namespace

std::optional<Encoding> find_encoding(std::string_view name) {
  const bool big_endian = name.ends_with("_be");
  if (big_endian || name.ends_with("_le")) name.remove_suffix(3);
  if (name == "cu8") return encoding_of<std::uint8_t>(false);
  if (name == "ci8" || name == "cs8") return encoding_of<std::int8_t>(false);
  if (name == "cu16") return encoding_of<std::uint16_t>(big_endian);
  if (name == "ci16" || name == "cs16") return encoding_of<std::int16_t>(big_endian);
  if (name == "cu32") return encoding_of<std::uint32_t>(big_endian);
  if (name == "ci32" || name == "cs32") return encoding_of<std::int32_t>(big_endian);
  if (name == "cf32") return encoding_of<float>(big_endian);
  if (name == "cf64") return encoding_of<double>(big_endian);
  return std::nullopt;
}

Source open_samples(const std::filesystem::path& path, Encoding encoding, Framing framing) try {
  const auto stream = std::make_shared<Stream>(path, encoding, framing);
  return {[stream](std::span<Sample> samples) { return stream->read(samples); }, stream->left()};
} catch (const std::system_error& error) {
  throw unreadable(path, error.code());
}

}  // namespace mb
