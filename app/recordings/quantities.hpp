#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mb {

// Each parser throws an InputError that starts with `what`, the name of the option or field.

/// "2400000", "2.4e6", "2.4M", "1420.405 MHz", "250ksps".
double parse_hertz(std::string_view what, std::string_view text);

/// "5.5", "-05:23:28", "5h35m17s".
double parse_sexagesimal(std::string_view what, std::string_view text);

/// ISO 8601, in UTC unless it has an offset, or "now". Times are seconds since 1970.
double parse_time(std::string_view what, std::string_view text);

struct CivilTime {
  int year = 0;
  int month = 0;
  int day = 0;
  int hour = 0;
  int minute = 0;
  double second = 0;
};

/// Nothing if there is no such time in the years 1900 to 2999.
std::optional<double> seconds_since_1970(const CivilTime& time);

/// Such as "20240102T030405Z".
std::string format_compact_time(double seconds);

}  // namespace mb
