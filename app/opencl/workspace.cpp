#include "opencl/workspace.hpp"

#include <algorithm>
#include <cstring>

#include "science/geometry.hpp"
#include "science/vectorised.hpp"

namespace mb {
namespace {

constexpr std::size_t audit_group = 256;
constexpr std::size_t audit_loads = 32;
constexpr std::size_t quad = 16;  // bytes that the audit loads at once

}  // namespace

VECTORISED std::uint32_t word_sum(std::span<const std::byte> bytes) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof sum) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    sum += word;
  }
  return sum;
}

Workspace::Workspace(Gpu& on, const Subject& searched, Brake& brake)
    : gpu(on),
      subject(searched),
      log_n(log2_of(subject.samples.size())),
      report(allocate(sizeof(ReportHeader) + record_capacity * sizeof(Record))),
      pacer(gpu, report, brake),
      add_words_(gpu, {ProgramKind::audit, Precision::full}, "add_words", 0, audit_group) {
  // The means of ever longer blocks, by halving, up to that of the whole workunit.
  const std::vector<int> lengths = fft_lengths(subject.parameters);
  std::vector<float> means(subject.samples.size() / lengths.front());
  for (std::size_t block = 0; block < means.size(); ++block) {
    double sum = 0;
    for (const Sample x : std::span(subject.samples).subspan(block * lengths.front(), lengths.front())) {
      sum += x.real() * x.real() + x.imag() * x.imag();
    }
    means[block] = static_cast<float>(sum / lengths.front());
  }
  for (int length = lengths.front();; length *= 2) {
    if (std::ranges::binary_search(lengths, length)) levels_[length].values = means;
    if (means.size() == 1) break;
    for (std::size_t i = 0; i < means.size() / 2; ++i) means[i] = (means[2 * i] + means[2 * i + 1]) / 2;
    means.resize(means.size() / 2);
  }
  for (auto& [length, levels] : levels_) {
    for (float& level : levels.values) level /= means.front();
    levels.highest = std::ranges::max(levels.values);
    levels.buffer = upload(levels.values);
  }
  data = upload(subject.samples);
  data_scale = 1 / std::sqrt(means.front());
}

cl::Buffer Workspace::allocate(std::size_t bytes) const { return {gpu.context, CL_MEM_READ_WRITE, bytes}; }

cl::Buffer Workspace::allocate_constant(std::size_t bytes) {
  return constants_.emplace_back(allocate(bytes), bytes / quad).first;
}

cl::Buffer Workspace::upload_bytes(std::span<const std::byte> bytes) {
  std::vector<std::byte> padded;
  if (bytes.size() % quad != 0) {
    padded.resize(divide_up(bytes.size(), quad) * quad);
    std::ranges::copy(bytes, padded.begin());
    bytes = padded;
  }
  uploaded_sum_ += word_sum(bytes);
  // CL_MEM_COPY_HOST_PTR would make the driver keep a copy on the host, at twice the time.
  cl::Buffer buffer = allocate_constant(bytes.size());
  pacer.queue(0).enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  return buffer;
}

const Levels& Workspace::levels(int fft_length) { return levels_.at(fft_length); }

void Workspace::audit_constants() {
  for (const auto& [buffer, quads] : constants_) {
    pacer.run(0, add_words_.with(buffer, quads), divide_up(quads, audit_group * audit_loads));
  }
}

}  // namespace mb
