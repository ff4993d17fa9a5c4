#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>

#include "search/notes.hpp"
#include "search/search.hpp"

namespace mb {

/// Keeps the last state of the search in progress, so that another thread can save it at any moment.
class Checkpointer {
 public:
  explicit Checkpointer(Notes notes) : notes_(std::move(notes)) {}

  /// The state to go on from: the file's, if it is sound and of this workunit. Otherwise the file is set aside.
  SearchState begin(const std::filesystem::path& file, std::uint64_t fingerprint, int pairs);
  void update(const SearchState& state, double fraction);
  /// The search needs its checkpoint no more.
  void discard();

  /// Nothing until the search has started.
  std::optional<double> fraction() const;
  /// Whether the file now holds all work so far. If not, a note has said why.
  bool save();

 private:
  Notes notes_;

  std::mutex file_mutex_;  ///< taken first, and apart from the other so that a slow disk does not hold up the search
  std::filesystem::path file_;
  std::uint64_t fingerprint_ = 0;
  int pairs_saved_ = 0;
  bool failing_ = false;

  mutable std::mutex state_mutex_;
  SearchState state_;
  std::optional<double> fraction_;
};

}  // namespace mb
