#include "opencl/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "science/geometry.hpp"

namespace mb {
namespace {

constexpr std::size_t mib = 1 << 20;
constexpr std::size_t audit_group = 256;
constexpr std::size_t audit_loads = 32;
constexpr std::size_t quad = 16;              // bytes that the audit loads at once
constexpr std::size_t part_alignment = 4096;  // bytes; more than any device asks of a sub-buffer

constexpr std::array scratch_sizes{&ScratchBytes::between, &ScratchBytes::lags, &ScratchBytes::lag_totals,
                                   &ScratchBytes::powers, &ScratchBytes::quantised};
constexpr std::array scratch_buffers{&Scratch::between, &Scratch::lags, &Scratch::lag_totals, &Scratch::powers,
                                     &Scratch::quantised};

}  // namespace

std::uint32_t word_sum(std::span<const std::byte> bytes) {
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
  std::vector<float> means(subject.samples.size());
  std::ranges::transform(subject.samples, means.begin(),
                         [](Sample x) { return x.real() * x.real() + x.imag() * x.imag(); });
  for (int length = 2; means.size() > 1; length *= 2) {
    for (std::size_t i = 0; i < means.size() / 2; ++i) means[i] = (means[2 * i] + means[2 * i + 1]) / 2;
    means.resize(means.size() / 2);
    if (std::ranges::binary_search(lengths, length)) levels_[length].values = means;
  }
  const float mean = means.front();
  for (auto& [length, levels] : levels_) {
    for (float& level : levels.values) level /= mean;
    levels.highest = std::ranges::max(levels.values);
    levels.buffer = upload(levels.values);
  }
  std::vector<Sample> scaled = subject.samples;
  const float scale = 1 / std::sqrt(mean);
  for (Sample& sample : scaled) sample *= scale;
  data = upload(scaled);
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
  const cl::Buffer buffer(gpu.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                          const_cast<std::byte*>(bytes.data()));
  return constants_.emplace_back(buffer, bytes.size() / quad).first;
}

const Levels& Workspace::levels(int fft_length) { return levels_.at(fft_length); }

std::vector<Scratch> Workspace::carve(const ScratchBytes& per_job, std::size_t& job_count) {
  constexpr std::size_t slack = scratch_sizes.size() * part_alignment;
  std::size_t job_bytes = 0;
  for (const auto size : scratch_sizes) job_bytes += per_job.*size;
  const std::size_t wanted = gpu.tuning.buffer_mib * mib;
  if (const std::size_t needed = std::max(wanted, job_bytes + slack); needed > scratch_bytes_) {
    // One job of the hungriest length is about 40 bytes a sample. Room for that saves growing again.
    scratch_bytes_ = needed > wanted ? std::max(needed, 41 * subject.samples.size()) : needed;
    if (needed > wanted && scratch_.empty()) {
      gpu.notes(verbosity::always, fmt::format("-sbs {}: one chirp rate needs more; using {}.", gpu.tuning.buffer_mib,
                                               divide_up(scratch_bytes_, mib)));
    }
    scratch_.clear();
    for (int i = 0; i < pacer.queue_count(); ++i) scratch_.push_back(allocate(scratch_bytes_));
  }
  job_count = std::min(job_count, (scratch_bytes_ - slack) / std::max(job_bytes, subject.samples.size() * 4));

  std::vector<Scratch> carved(scratch_.size());
  for (std::size_t queue = 0; queue < carved.size(); ++queue) {
    cl_buffer_region region{0, 0};
    for (std::size_t part = 0; part < scratch_sizes.size(); ++part) {
      region = {region.origin + divide_up(region.size, part_alignment) * part_alignment,
                per_job.*scratch_sizes[part] * job_count};
      if (region.size == 0) continue;
      carved[queue].*scratch_buffers[part] = scratch_[queue].createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    }
  }
  return carved;
}

void Workspace::audit_constants() {
  for (const auto& [buffer, quads] : constants_) {
    pacer.run(0, add_words_.with(buffer, quads), divide_up(quads, audit_group * audit_loads));
  }
}

}  // namespace mb
