#include "opencl/refinement.hpp"

namespace mb {
namespace {

/// Measuring this many takes the host about as long as another pass takes the device.
constexpr std::size_t few_in_doubt = 12;

std::set<int> pairs_with_doubtful_autocorrelations(const Screening& screening, double threshold) {
  std::set<int> pairs;
  for (const Candidate& candidate : screening.candidates) {
    if (candidate.kind != Kind::autocorr || !candidate.claim) continue;
    const bool surely_logged = candidate.claim->value - candidate.claim->tolerance > threshold;
    const bool contends = candidate.may_log || candidate.ceiling >= screening.bars[Kind::autocorr];
    if (contends && !surely_logged) pairs.insert(candidate.pair);
  }
  return pairs;
}

}  // namespace

std::vector<Job> withdraw_for_refinement(const std::vector<Job>& jobs, std::set<int> unjudged, double autocorr_thresh,
                                         Screening& screening) {
  std::set<int> doubtful = pairs_with_doubtful_autocorrelations(screening, autocorr_thresh);
  if (doubtful.size() > few_in_doubt) unjudged.merge(doubtful);
  std::vector<Job> again;
  if (unjudged.empty()) return again;
  for (const Job& job : jobs) {
    if (!unjudged.contains(job.pairs[0]) && !unjudged.contains(job.pairs[1])) continue;
    again.push_back(job);
    for (const int pair : job.pairs) {
      if (pair >= 0) unjudged.insert(pair);
    }
  }
  std::erase_if(screening.candidates, [&](const Candidate& candidate) { return unjudged.contains(candidate.pair); });
  return again;
}

}  // namespace mb
