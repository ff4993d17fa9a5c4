#include "formats/checkpoint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "formats/text.hpp"

namespace mb {
namespace {

using Cause = CheckpointError::Cause;

constexpr int format_version = 1;
constexpr std::string_view magic = "multibeam_checkpoint";

[[noreturn]] void damaged(std::string_view why) {
  throw CheckpointError(Cause::damaged, fmt::format("the checkpoint is damaged: {}", why));
}

std::string checksum_line(std::string_view body) {
  return fmt::format("checksum {:016x}\n", XXH3_64bits(body.data(), body.size()));
}

struct Writer {
  std::string text;

  void label(std::string_view name) { text += fmt::format("{}{}", text.empty() ? "" : "\n", name); }
  /// A double is written with the fewest digits that give its bits back.
  template <class... T>
  void numbers(const T&... values) {
    ((text += fmt::format(" {}", values)), ...);
  }
};

struct Reader {
  std::string_view rest;

  std::string_view word() {
    const std::string_view next = rest.substr(0, rest.find_first_of(" \n"));
    rest.remove_prefix(std::min(next.size() + 1, rest.size()));
    return next;
  }
  void label(std::string_view name) {
    if (word() != name) damaged(fmt::format("\"{}\" is missing", name));
  }
  template <class T>
  void number(T& value) {
    const std::optional<T> parsed = parse_number<T>(word());
    if (!parsed) damaged("a number is unreadable");
    value = *parsed;
  }
  template <class... T>
  void numbers(T&... values) {
    (number(values), ...);
  }
};

// Each `transfer` describes a part of the file once, for a Writer and a Reader alike.

template <class Archive>
void transfer(Archive& archive, std::uint8_t& byte) {
  archive.numbers(byte);
}

template <class Archive>
void transfer(Archive& archive, Position& position) {
  archive.numbers(position.pair, position.stage, position.line, position.step);
}

template <class Archive, class T>
void transfer(Archive& archive, std::vector<T>& items) {
  std::size_t count = items.size();
  archive.numbers(count);
  // It grows item by item, so that a wrong count cannot claim memory.
  for (std::size_t i = 0; i < count; ++i) transfer(archive, i < items.size() ? items[i] : items.emplace_back());
}

template <class Archive, class T>
void transfer(Archive& archive, std::optional<T>& item) {
  int present = item ? 1 : 0;
  archive.numbers(present);
  if (present != 0) transfer(archive, item ? *item : item.emplace());
}

template <class Archive>
void transfer(Archive& archive, Signal& s) {
  archive.label("signal");
  auto kind = static_cast<unsigned>(s.kind);
  archive.numbers(kind);
  if (kind >= all_kinds.size()) damaged("a signal is of no known kind");
  s.kind = all_kinds[kind];
  archive.numbers(s.peak_power, s.mean_power, s.time, s.ra, s.decl, s.freq, s.detection_freq, s.fft_len, s.chirp_rate,
                  s.delay, s.sigma, s.chisqr, s.null_chisqr, s.max_power, s.period, s.snr, s.thresh, s.len_prof,
                  s.score);
  transfer(archive, s.pot);
}

template <class Archive>
void transfer(Archive& archive, Log::Best& best) {
  transfer(archive, best.position);
  transfer(archive, best.signal);
}

template <class Archive>
void transfer(Archive& archive, SearchState& state) {
  const auto labelled = [&](std::string_view label, auto& part) {
    archive.label(label);
    transfer(archive, part);
  };
  archive.label("pairs_done");
  archive.numbers(state.pairs_done);
  labelled("first_logged_gaussian", state.log.first_logged_gaussian);
  labelled("gate_set_at", state.log.gate_set_at);
  labelled("logged", state.log.logged);
  for (const Kind kind : all_kinds) labelled(fmt::format("best_{}", name_of(kind)), state.log.best[kind]);
}

}  // namespace

std::string format_checkpoint(const SearchState& state, std::uint64_t fingerprint) {
  Writer writer;
  writer.label(magic);
  writer.numbers(format_version);
  writer.label("workunit");
  writer.numbers(fingerprint);
  SearchState copy = state;
  transfer(writer, copy);
  writer.text += '\n';
  return writer.text + checksum_line(writer.text);
}

SearchState parse_checkpoint(std::string_view text, std::uint64_t fingerprint) {
  const std::string_view body = text.substr(0, text.rfind("checksum "));
  Reader reader{body};
  reader.label(magic);
  int version = 0;
  reader.numbers(version);
  if (version > format_version) {
    throw CheckpointError(Cause::newer,
                          fmt::format("the checkpoint is from a newer version: it has format {}, and this one reads {}",
                                      version, format_version));
  }
  if (version < 1 || text.substr(body.size()) != checksum_line(body)) damaged("its checksum is wrong");
  reader.label("workunit");
  std::uint64_t owner = 0;
  reader.numbers(owner);
  if (owner != fingerprint) throw CheckpointError(Cause::foreign, "the checkpoint belongs to another workunit");

  SearchState state;
  transfer(reader, state);
  if (!reader.rest.empty() || state.pairs_done < 0) damaged("it holds what no search writes");
  return state;
}

}  // namespace mb
