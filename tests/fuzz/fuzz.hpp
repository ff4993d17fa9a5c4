#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "science/parameters.hpp"

namespace mb::test {

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", what);
  std::abort();
}

/// Input may be refused, by an InputError of one line. Whatever else `read` throws is a finding, and so is whatever
/// `check` throws, which gets what was read.
template <class Read, class Check>
int fuzz(const std::uint8_t* bytes, std::size_t size, Read read, Check check) {
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  decltype(read(text)) value;
  try {
    value = read(text);
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find('\n') == std::string_view::npos, "a refusal is one line");
    return 0;
  }
  check(value);
  return 0;
}

}  // namespace mb::test
