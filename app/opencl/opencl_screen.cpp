#include "opencl/opencl_screen.hpp"

#include <fmt/core.h>

#include "opencl/refinement.hpp"
#include "search/places.hpp"

namespace mb {
namespace {

/// Besides each batch's first. Adding up a spectrum's powers takes an atomic from every work-item.
constexpr cl_uint jobs_per_audit = 8;

std::string summary_of(Slab slab, const Screening& screening, double seconds) {
  PerKind<int> counts{};
  for (const Candidate& candidate : screening.candidates) ++counts[candidate.kind];
  std::string line = fmt::format("Screened {} pairs in {:.1f} ms. Candidates:", slab.end - slab.first, 1e3 * seconds);
  for (const Kind kind : all_kinds) line += fmt::format(" {} {}", name_of(kind), counts[kind]);
  return screening.complete ? line : line + ", and too many more";
}

}  // namespace

OpenClScreen::OpenClScreen(Gpu& gpu, const Subject& subject, Precision precision, FftSource fft, Brake& brake)
    : workspace_(gpu, subject, brake), precision_(precision), fft_(fft), searches_(searches_by_length(subject.plan)) {
  for (const auto& [length, searches] : searches_) {
    if (searches.gaussians && !gaussians_) gaussians_.emplace(workspace_);
    pipeline(length, precision_);
  }
  // Ordinary workunits refine their autocorrelations, so that program is built with the others.
  if (searches_.contains(subject.parameters.autocorr_fftlen))
    refiner_ = &pipeline(subject.parameters.autocorr_fftlen, Precision::full);
}

Pipeline& OpenClScreen::pipeline(int fft_length, Precision precision) {
  const GaussianTables* tables = gaussians_ ? &*gaussians_ : nullptr;
  return pipelines_.try_emplace({fft_length, precision}, workspace_, tables, searches_.at(fft_length), precision, fft_)
      .first->second;
}

Screening OpenClScreen::screen(Slab slab, const Bars& bars) {
  const Stopwatch stopwatch;
  const Subject& subject = workspace_.subject;
  if (gaussians_) gaussians_->bounds.set_bar(bars[Kind::gaussian]);
  Screening screening{.bars = bars};
  translating_errors([&] {
    const std::vector<Job> jobs = jobs_of(subject.plan, slab);
    std::set<int> unjudged = pass(jobs, precision_, screening);
    if (precision_ == Precision::full || !screening.complete) return;
    const std::vector<Job> again =
        withdraw_for_refinement(jobs, std::move(unjudged), subject.parameters.autocorr_thresh, screening);
    if (!again.empty()) pass(again, Precision::full, screening);
  });
  bars_are_low_ = false;
  workspace_.gpu.notes(verbosity::waits, summary_of(slab, screening, stopwatch.seconds()));

  if (!screening.complete && slab.end == slab.first + 1) {
    screening = {.bars = bars};
    for (const Kind kind : all_kinds) add_every_place(subject, slab.first, kind, screening.candidates);
  }
  return screening;
}

std::set<int> OpenClScreen::pass(const std::vector<Job>& jobs, Precision precision, Screening& screening) {
  for (const Job& job : jobs) pipeline(job.searches.fft_length, precision);  // so that all builds start together
  const Bars first_bars = screening.bars;
  start_report(first_bars);
  const std::vector<Run> runs = runs_of(jobs, precision);

  std::vector<DeviceJob> before;
  for (const Run& run : runs) {
    for (cl_uint i = 0; i < run.count; ++i) {
      before.push_back(device_job_of(jobs[run.first + i], workspace_, i % jobs_per_audit == 0));
    }
  }
  const std::size_t bytes = before.size() * sizeof(DeviceJob);
  if (before.size() > job_capacity_) {
    job_capacity_ = std::max<std::size_t>(2 * before.size(), 1 << 15);
    workspace_.jobs = cl::Buffer(workspace_.gpu.context, CL_MEM_READ_WRITE, job_capacity_ * sizeof(DeviceJob));
  }
  cl::CommandQueue& queue = workspace_.pacer.queue(0);
  queue.enqueueWriteBuffer(workspace_.jobs, CL_TRUE, 0, bytes, before.data());
  queue.finish();  // a blocking write may return before the other queue can see it

  launch(jobs, runs, precision, screening);
  workspace_.pacer.drain();
  workspace_.audit_constants();
  const ReportHeader header = collect(jobs, precision, screening);
  if (header.constants_sum != workspace_.uploaded_sum() + written_sum_) {
    throw DeviceFault("memory check: the samples or tables on the device have changed");
  }
  if (!screening.complete) return {};

  std::vector<DeviceJob> after(before.size());
  queue.enqueueReadBuffer(workspace_.jobs, CL_TRUE, 0, bytes, after.data());
  const bool spoiled = std::ranges::any_of(after, &DeviceJob::spoiled);
  if (spoiled) screening.bars = first_bars;
  std::set<int> unjudged;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    check_job(jobs[i], before[i], after[i]);
    if (spoiled || after[i].untrusted > few_untrusted) unjudged.insert(jobs[i].pairs[0]);
    if (!jobs[i].searches.pulses || pipeline(jobs[i].searches.fft_length, precision).folds()) continue;
    for (const int pair : jobs[i].pairs) {
      if (pair >= 0) add_every_place(workspace_.subject, pair, Kind::pulse, screening.candidates);
    }
  }
  return unjudged;
}

std::vector<OpenClScreen::Run> OpenClScreen::runs_of(const std::vector<Job>& jobs, Precision precision) {
  std::vector<Run> runs;
  bool preparing = refiner_ != nullptr && refiner_->prepare();
  for (auto first = jobs.begin(); first != jobs.end();) {
    const Pair& searches = first->searches;
    const auto end = std::find_if(first, jobs.end(), [&](const Job& job) {
      return job.searches.fft_length != searches.fft_length || job.searches.pulses != searches.pulses;
    });
    Pipeline& kernels = pipeline(searches.fft_length, precision);
    preparing |= kernels.prepare();
    for (std::size_t left = divide_up(end - first, kernels.most_jobs()); left > 0; --left) {
      runs.push_back(
          {&kernels, static_cast<cl_uint>(first - jobs.begin()), static_cast<cl_uint>(divide_up(end - first, left))});
      first += runs.back().count;
    }
  }
  if (preparing) workspace_.pacer.drain();
  return runs;
}

void OpenClScreen::launch(const std::vector<Job>& jobs, const std::vector<Run>& runs, Precision precision,
                          Screening& screening) {
  // One queue works up from the short FFT lengths, whose few long columns leave room for the other's long lengths.
  // At first both work down: short windows raise the pulse bar, and long ones are slow while it is low.
  auto longest = runs.begin();
  auto shortest = runs.end();
  while (longest != shortest && screening.complete) {
    const int queue = workspace_.pacer.idlest_queue();
    const Run& run = queue == 0 || bars_are_low_ ? *longest++ : *--shortest;
    run.pipeline->run(queue, run.first, run.count, jobs[run.first].searches);
    if (!workspace_.gpu.tuning.signals_on_gpu) {
      collect(jobs, precision, screening);
      start_report(screening.bars);
    }
  }
}

void OpenClScreen::start_report(const Bars& bars) {
  const ReportHeader header{.bars = bars};
  workspace_.pacer.queue(0).enqueueWriteBuffer(workspace_.report, CL_TRUE, 0, sizeof header, &header);
}

ReportHeader OpenClScreen::collect(const std::vector<Job>& jobs, Precision precision, Screening& screening) {
  workspace_.pacer.drain();
  cl::CommandQueue& queue = workspace_.pacer.queue(0);
  ReportHeader header;
  queue.enqueueReadBuffer(workspace_.report, CL_TRUE, 0, sizeof header, &header);
  if (const std::uint32_t launched = workspace_.pacer.take_group_count(); header.groups_run != launched) {
    throw DeviceFault(fmt::format("launch check: {} work-groups ran, of {}", header.groups_run, launched));
  }
  written_sum_ += header.written_sum;
  screening.bars = header.bars;

  // A full list is checked too: a device that only says so would leave the whole search to the host.
  std::vector<Record> records(std::min(header.count, record_capacity));
  if (!records.empty()) {
    queue.enqueueReadBuffer(workspace_.report, CL_TRUE, sizeof header, records.size() * sizeof(Record), records.data());
  }
  if (word_sum(std::as_bytes(std::span(records))) != header.record_sum) {
    throw DeviceFault("memory check: the list of candidates has changed");
  }
  if (header.count > record_capacity || screening.candidates.size() > record_capacity) {
    screening.complete = false;
    return header;
  }
  for (const Record& record : records) {
    if (record.job >= jobs.size() || record.sign > 1 || jobs[record.job].pairs[record.sign] < 0) {
      throw DeviceFault("range check: a candidate of a chirp rate that was not searched");
    }
    const Job& job = jobs[record.job];
    screening.candidates.push_back(
        pipeline(job.searches.fft_length, precision).candidate_of(record, job.pairs[record.sign]));
  }
  return header;
}

}  // namespace mb
