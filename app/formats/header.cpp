#include "formats/header.hpp"

#include <fmt/core.h>

#include "formats/markup.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

constexpr std::string_view track_path = "group_info/data_desc/coords";
constexpr std::string_view chirps_path = "group_info/analysis_cfg/chirps";
constexpr std::string_view bits_path = "group_info/splitter_cfg/wu_bits_per_sample";

// Each of these calls `field` with the path and the member of every number, for reading and writing alike.

template <class Field>
void each_field(TrackPoint& point, Field field) {
  field("time", point.time);
  field("ra", point.ra);
  field("dec", point.dec);
}

template <class Field>
void each_field(ChirpRange& range, Field field) {
  field("chirp_limit", range.limit);
  field("fft_len_flags", range.fft_len_flags);
}

template <class Field>
void each_field(Parameters& p, Field field) {
  field("group_info/data_desc/true_angle_range", p.true_angle_range);
  field("group_info/data_desc/time_recorded_jd", p.time_recorded_jd);
  field("group_info/data_desc/nsamples", p.nsamples);
  field("group_info/receiver_cfg/beam_width", p.beam_width);
  field("group_info/receiver_cfg/center_freq", p.center_freq);
  field("group_info/splitter_cfg/ifft_len", p.ifft_len);
  field("subband_desc/center", p.center);
  field("subband_desc/base", p.base);
  field("subband_desc/sample_rate", p.sample_rate);

  const auto analysis = [&](const char* name, auto& value) {
    field(std::string("group_info/analysis_cfg/") + name, value);
  };
  analysis("spike_thresh", p.spike_thresh);
  analysis("spikes_per_spectrum", p.spikes_per_spectrum);
  analysis("autocorr_thresh", p.autocorr_thresh);
  analysis("autocorr_per_spectrum", p.autocorr_per_spectrum);
  analysis("autocorr_fftlen", p.autocorr_fftlen);
  analysis("gauss_null_chi_sq_thresh", p.gauss_null_chi_sq_thresh);
  analysis("gauss_chi_sq_thresh", p.gauss_chi_sq_thresh);
  analysis("gauss_power_thresh", p.gauss_power_thresh);
  analysis("gauss_peak_power_thresh", p.gauss_peak_power_thresh);
  analysis("gauss_pot_length", p.gauss_pot_length);
  analysis("pulse_thresh", p.pulse_thresh);
  analysis("pulse_display_thresh", p.pulse_display_thresh);
  analysis("pulse_max", p.pulse_max);
  analysis("pulse_min", p.pulse_min);
  analysis("pulse_fft_max", p.pulse_fft_max);
  analysis("pulse_pot_length", p.pulse_pot_length);
  analysis("triplet_thresh", p.triplet_thresh);
  analysis("triplet_max", p.triplet_max);
  analysis("triplet_min", p.triplet_min);
  analysis("pot_overlap_factor", p.pot_overlap_factor);
  analysis("pot_t_offset", p.pot_t_offset);
  analysis("pot_min_slew", p.pot_min_slew);
  analysis("pot_max_slew", p.pot_max_slew);
  analysis("chirp_resolution", p.chirp_resolution);
  analysis("analysis_fft_lengths", p.analysis_fft_lengths);
  analysis("bsmooth_boxcar_length", p.bsmooth_boxcar_length);
  analysis("bsmooth_chunk_size", p.bsmooth_chunk_size);
  analysis("pulse_beams", p.pulse_beams);
  analysis("max_signals", p.max_signals);
}

template <class T>
T read_fields(pugi::xml_node element) {
  T item;
  each_field(item, [&](std::string_view path, auto& value) { read_number(element, path, value); });
  return item;
}

template <class T>
std::vector<T> read_list(pugi::xml_node list, const char* item_name) {
  std::vector<T> items;
  for (const pugi::xml_node item : list.children(item_name)) items.push_back(read_fields<T>(item));
  return items;
}

pugi::xml_node make_element(pugi::xml_node parent, std::string_view path) {
  for (const std::string_view step : split_at(path, '/')) {
    const std::string name(step);
    parent = parent.child(name.c_str()).empty() ? parent.append_child(name.c_str()) : parent.child(name.c_str());
  }
  return parent;
}

template <class T>
void write_value(pugi::xml_node parent, std::string_view path, const T& value) {
  make_element(parent, path).text() = fmt::format("{}", value).c_str();
}

template <class T>
void write_fields(pugi::xml_node element, T item) {
  each_field(item, [&](std::string_view path, auto value) { write_value(element, path, value); });
}

template <class T>
void write_list(pugi::xml_node list, const char* item_name, const std::vector<T>& items) {
  for (const T& item : items) write_fields(list.append_child(item_name), item);
}

}  // namespace

pugi::xml_node find_header(pugi::xml_node root) {
  const pugi::xml_node element = element_at(root, "workunit_header");
  if (!element) throw InputError("there is no <workunit_header>");
  return element;
}

Header read_header(pugi::xml_node element) {
  Header header{printable(trimmed(element_at(element, "name").text().get())), read_fields<Parameters>(element)};
  header.parameters.track = read_list<TrackPoint>(element_at(element, track_path), "coordinate_t");
  header.parameters.chirps = read_list<ChirpRange>(element_at(element, chirps_path), "chirp_parameter_t");
  read_number(element, bits_path, header.bits_per_sample);
  if (header.bits_per_sample == 0) header.bits_per_sample = 2;
  return header;
}

std::string format_header(const Header& header) {
  const Parameters& parameters = header.parameters;
  pugi::xml_document document;
  const pugi::xml_node element = document.append_child("workunit_header");
  write_value(element, "name", header.name);
  write_fields(element, parameters);
  write_list(make_element(element, track_path), "coordinate_t", parameters.track);
  write_list(make_element(element, chirps_path), "chirp_parameter_t", parameters.chirps);
  write_value(element, bits_path, header.bits_per_sample);

  // The search ignores these, but other applications read them.
  write_value(element, "group_info/splitter_cfg/data_type", "encoded");
  write_value(element, "group_info/splitter_cfg/samples_per_wu", parameters.nsamples);
  write_value(element, "group_info/analysis_cfg/triplet_pot_length", 256);
  if (!parameters.track.empty()) {
    write_value(element, "group_info/data_desc/start_ra", parameters.track.front().ra);
    write_value(element, "group_info/data_desc/start_dec", parameters.track.front().dec);
    write_value(element, "group_info/data_desc/end_ra", parameters.track.back().ra);
    write_value(element, "group_info/data_desc/end_dec", parameters.track.back().dec);
  }
  return format_element(element);
}

}  // namespace mb
