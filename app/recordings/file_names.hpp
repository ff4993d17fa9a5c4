#pragma once

#include <optional>
#include <string>

namespace mb {

struct NameFacts {
  std::string format;
  std::optional<double> rate;
  std::optional<double> frequency;
  std::optional<double> start;
};

/// What SDR#, SDR++ and Gqrx put into the names of their recordings. A name of any other form says nothing.
NameFacts facts_in_name(const std::string& name);

}  // namespace mb
