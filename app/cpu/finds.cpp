#include "cpu/finds.hpp"

namespace mb::cpu {
namespace {

constexpr std::size_t most_candidates = 1 << 18;

}  // namespace

Finds::Finds(Slab slab, const Bars& bars) : divisible_(slab.end - slab.first > 1) {
  for (const Kind kind : all_kinds) bars_[kind] = bars[kind];
}

bool Finds::matters(const Candidate& candidate) const {
  return candidate.may_log || candidate.ceiling >= bar(candidate.kind);
}

void Finds::add(const Candidate& candidate) {
  if (!matters(candidate) || crowded_) return;
  const std::lock_guard lock(mutex_);
  candidates_.push_back(candidate);
  if (divisible_ && candidates_.size() > most_candidates) crowded_ = true;
}

void Finds::raise_bar(Kind kind, float score) {
  float known = bar(kind);
  while (score > known && !bars_[kind].compare_exchange_weak(known, score)) {
  }
}

Screening Finds::take() {
  std::erase_if(candidates_, [this](const Candidate& candidate) { return !matters(candidate); });
  Screening screening{.candidates = std::move(candidates_), .complete = !crowded_};
  for (const Kind kind : all_kinds) screening.bars[kind] = bar(kind);
  return screening;
}

}  // namespace mb::cpu
