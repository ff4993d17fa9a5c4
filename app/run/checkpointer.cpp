#include "run/checkpointer.hpp"

#include <fmt/core.h>

#include <system_error>

#include "formats/checkpoint.hpp"
#include "formats/files.hpp"

namespace mb {
namespace {

SearchState read_state(const std::filesystem::path& file, std::uint64_t fingerprint, int pairs, const Notes& notes) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(file, failure)) return {};
  try {
    return parse_file(file, max_checkpoint_bytes, [&](const std::string& text) {
      SearchState state = parse_checkpoint(text, fingerprint);
      if (state.pairs_done > pairs) throw InputError("the checkpoint lies beyond the end of the search");
      return state;
    });
  } catch (const InputError& error) {
    const std::string aside = file.string() + ".unused";
    std::filesystem::rename(file, aside, failure);
    notes(verbosity::always, fmt::format("{}. Starting from the beginning{}.", error.what(),
                                         failure ? "" : "; the file is set aside as " + aside));
    return {};
  }
}

}  // namespace

SearchState Checkpointer::begin(const std::filesystem::path& file, std::uint64_t fingerprint, int pairs) {
  const std::scoped_lock lock(file_mutex_, state_mutex_);
  file_ = file;
  fingerprint_ = fingerprint;
  state_ = read_state(file, fingerprint, pairs, notes_);
  pairs_saved_ = state_.pairs_done;
  failing_ = false;
  fraction_.reset();
  return state_;
}

void Checkpointer::update(const SearchState& state, double fraction) {
  std::unique_lock lock(state_mutex_);
  const bool went_back = state.pairs_done < state_.pairs_done;
  state_ = state;
  fraction_ = fraction;
  lock.unlock();
  // The file may hold work that is now in doubt.
  if (went_back) save();
}

void Checkpointer::discard() {
  const std::scoped_lock lock(file_mutex_, state_mutex_);
  std::error_code absent;
  if (pairs_saved_ > 0) std::filesystem::remove(file_, absent);
  state_ = {};
  pairs_saved_ = 0;
  fraction_.reset();
}

std::optional<double> Checkpointer::fraction() const {
  const std::lock_guard lock(state_mutex_);
  return fraction_;
}

bool Checkpointer::save() {
  const std::lock_guard file_lock(file_mutex_);
  std::unique_lock state_lock(state_mutex_);
  if (state_.pairs_done == pairs_saved_) return true;
  const SearchState state = state_;
  state_lock.unlock();
  try {
    if (state.pairs_done == 0) {
      std::filesystem::remove(file_);
    } else {
      replace_file(file_, format_checkpoint(state, fingerprint_));
    }
    pairs_saved_ = state.pairs_done;
    failing_ = false;
  } catch (const std::system_error& error) {
    if (!failing_) notes_(verbosity::always, fmt::format("No checkpoint: {}", error.what()));
    failing_ = true;
  }
  return !failing_;
}

}  // namespace mb
