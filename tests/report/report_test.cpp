#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bench/process.hpp"
#include "formats/files.hpp"
#include "formats/workunit.hpp"
#include "page/csv.hpp"
#include "page/page.hpp"
#include "report/outputs.hpp"
#include "synthesis/recipe.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view hostile_name = "=1+1</script><img src=x onerror=alert(1)>\"&";

Parameters parameters() { return standard_parameters(1 << 17, drifting_angle_range); }

/// `hertz` above the base at the start, seen at `seconds`.
Signal signal_at(Kind kind, int fft_length, double hertz, double drift, double seconds, double peak) {
  const Parameters p = parameters();
  return {.kind = kind,
          .peak_power = peak,
          .mean_power = 1,
          .time = p.time_recorded_jd + seconds / 86400,
          .freq = p.base + hertz,
          .detection_freq = p.base + hertz + drift * seconds,
          .fft_len = fft_length,
          .chirp_rate = drift};
}

Signal spike(double hertz, double drift, double seconds, double peak = 30) {
  return signal_at(Kind::spike, 16384, hertz, drift, seconds, peak);
}

Signal pulse(double hertz, double period) {
  Signal signal = signal_at(Kind::pulse, 64, hertz, 0, 5, 3);
  signal.period = period;
  signal.snr = 11;
  signal.thresh = 10;
  signal.pot = {0, 9, 255, 4};
  return signal;
}

ResultFile result_of(std::vector<Signal> signals, bool overflow = false) {
  return {
      {.name = "unit", .parameters = parameters(), .findings = {.logged = std::move(signals), .overflow = overflow}}};
}

std::vector<std::size_t> group_sizes(const std::vector<ResultFile>& results) {
  std::vector<std::size_t> sizes;
  for (const Group& group : group_detections(results)) sizes.push_back(group.detections.size());
  return sizes;
}

std::string page_of(const Survey& survey) {
  const std::vector<Group> groups = group_detections(survey.results);
  return report_page(survey, groups, make_waterfalls(groups, 8, {}));
}

TEST(Csv, KeepsTextAsTextAndNumbersAsNumbers) {
  Csv csv;
  csv.text("=A1").text(" +1").text("-x").text("@y").text("a=b").text("a;=b").text("\"q\",\n").number(-1.5).number(NAN);
  csv.end_row();
  EXPECT_EQ(csv.contents(), "\"'=A1\",\"' +1\",\"'-x\",\"'@y\",a=b,\"a;=b\",\"\"\"q\"\",\n\",-1.5,\r\n");
}

TEST(Groups, FollowADriftingToneAndKeepItsNeighbourApart) {
  EXPECT_THAT(
      group_sizes({result_of({spike(100, 20, 1, 40), spike(100, 20, 6), spike(100.3, 19.9, 12), spike(130, 20, 6)})}),
      ElementsAre(3, 1));
}

TEST(Groups, JoinHarmonicPulsesOnly) {
  EXPECT_THAT(group_sizes({result_of({pulse(610, 0.2), pulse(763, 0.4), pulse(610, 0.274), pulse(3000, 0.2)})}),
              ElementsAre(2, 1, 1));
}

TEST(Groups, AWideBinDoesNotTieNarrowSignalsTogether) {
  EXPECT_THAT(group_sizes({result_of({spike(600, 0, 5), spike(640, 0, 5), pulse(610, 0.2)})}), ElementsAre(1, 1, 1));
}

TEST(Groups, ReachIntoAdjoiningWorkunits) {
  std::vector results{result_of({spike(4882.6, 0, 5)}), result_of({spike(4883, 0, 5)})};
  results[1].parameters.base += results[1].parameters.sample_rate;
  EXPECT_THAT(group_sizes(results), ElementsAre(2));
}

TEST(Groups, InterferenceRanksLastAndSwallowsNothing) {
  const std::vector results{result_of({spike(100, 0, 1, 900)}, true), result_of({spike(100, 0, 1, 48)})};
  const std::vector<Group> groups = group_detections(results);
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0].strongest().strength(), 2);
  EXPECT_TRUE(groups[1].interference);
}

TEST(Waterfall, ADriftingToneLiesLevelAndAHigherOneAboveIt) {
  const Parameters p = parameters();
  const double bin = p.sample_rate / 2048;
  std::vector<Sample> samples = synthesise({});
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const double t = n / p.sample_rate;
    for (const double hertz : {-300 * bin, -295 * bin})
      samples[n] += std::polar(0.2, -2 * M_PI * (hertz + 3.5 * t) * t);
  }
  const Waterfall waterfall = make_waterfall(p, samples, signal_at(Kind::spike, 2048, -300 * bin, 7, 5, 80)).value();
  ASSERT_EQ(waterfall.columns, 64);
  for (int column = 0; column < waterfall.columns; ++column) {
    for (int row = 0; row < waterfall.rows; ++row) {
      const int offset = row - waterfall.rows / 2;
      ASSERT_EQ(waterfall.at(column, row) > 25, offset == 0 || offset == 5) << column << " " << row;
    }
  }
}

TEST(Waterfall, PeaksWhereAPlantedBurstIs) {
  for (const Kind kind : {Kind::spike, Kind::triplet, Kind::pulse}) {
    Recipe recipe;
    const Plant plant = recipe.plants.emplace_back(typical_plant(recipe.parameters, kind));
    Signal signal = signal_at(kind, plant.fft_length, plant.frequency, plant.chirp_rate, plant.time, 30);
    signal.period = plant.period;
    const Waterfall waterfall = make_waterfall(recipe.parameters, synthesise(recipe), signal).value();
    const auto peak = std::ranges::max_element(waterfall.power) - waterfall.power.begin();
    EXPECT_EQ(peak / waterfall.columns, waterfall.rows / 2) << name_of(kind);
    EXPECT_EQ(waterfall.folded, kind == Kind::pulse);
    if (kind != Kind::spike) continue;
    const double step = (waterfall.end_seconds - waterfall.start_seconds) / waterfall.columns;
    EXPECT_NEAR(waterfall.start_seconds + (peak % waterfall.columns + 0.5) * step, plant.time, step / 2);
  }
}

TEST(Waterfall, IsLeftOutForASignalThatIsNotOfTheWorkunit) {
  const std::vector<Sample> samples = synthesise({});
  for (const Signal& signal : {spike(1e9, 0, 5), spike(0, 0, 1e6), signal_at(Kind::spike, 1000, 0, 0, 5, 30)}) {
    EXPECT_FALSE(make_waterfall(parameters(), samples, signal));
  }
}

TEST(ReportPage, ShowsNamesAsTextAndMarksOverflows) {
  Survey survey{{result_of({spike(100, 0, 1)}, true)}, {"<b>bad\xFF</b>"}};
  survey.results[0].name = hostile_name;
  EXPECT_EQ(test::evaluate_in_browser(page_of(survey), R"([
      document.querySelector('h1').textContent, document.querySelectorAll('img, .notice b').length,
      document.querySelector('td .badge').textContent, main.textContent.includes('<b>bad')].join('|'))"),
            fmt::format("{}|0|likely interference|true", hostile_name));
}

TEST(ReportPage, SortsZoomsAndOpensASignal) {
  const Survey survey{{result_of({spike(3000, 0, 2, 90), spike(-3000, 1, 11, 60), pulse(0, 0.2)})}};
  EXPECT_EQ(test::evaluate_in_browser(page_of(survey), R"((() => {
      const order = () => [...signalTable.querySelectorAll('td:first-child')].map(cell => cell.textContent).join('');
      const seen = [order()];
      [...signalTable.querySelectorAll('th button')].find(button => button.textContent.startsWith('Freq')).click();
      seen.push(order());
      const map = document.querySelector('.plot');
      const {left, top} = map.getBoundingClientRect();
      const point = (type, seconds, hertz) => map.dispatchEvent(new PointerEvent(type, {
        clientX: left + map.frame.left + map.frame.x(seconds), clientY: top + map.frame.top + map.frame.y(1420e6 + hertz)}));
      point('pointerdown', 4, 1000);
      point('pointerup', 13, -4000);
      seen.push(order());
      point('pointerdown', 5, 0);
      point('pointerup', 5, 0);
      seen.push(document.querySelector('dialog h2').textContent, document.querySelector('dialog .plot').ariaLabel);
      return seen.join('|');
    })())"),
            "123|231|23|Signal #3|Pulse profile");
}

TEST(ReportPage, StaysSmallForAThousandResults) {
  Survey survey;
  for (int i = 0; i < 1000; ++i) {
    const double offset = i * parameters().sample_rate;
    ResultFile& result = survey.results.emplace_back(result_of({}));
    result.parameters.center = result.parameters.base += offset;
    for (int j = 0; j < 30; ++j) result.findings.logged.push_back(spike(offset + 100 * j, 0, j % 13));
  }
  const std::string page = page_of(survey);
  EXPECT_LT(page.size(), 4 << 20);
  EXPECT_EQ(test::evaluate_in_browser(
                page, "[document.querySelector('.tiles b').textContent, document.querySelectorAll('*').length < 2000]"),
            "30,000 signals,true");
}

TEST(ReportPage, DrawsAStockResultWithItsWorkunit) {
  const std::filesystem::path path = test::workunits_folder() / "full/16dc18ab.result.sah";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "no reference workunits";
  EXPECT_EQ(test::evaluate_in_browser(page_of(read_survey({&path, 1})), R"(
      ['Waterfall', 'Pulse profile', 'Gaussian fit'].map(name => document.querySelectorAll(`[aria-label="${name}"] .frame`).length))"),
            "8,1,2");
}

class ReportCommand : public testing::Test {
 protected:
  void write(const std::string& stem, std::string_view name, const std::vector<Signal>& signals) const {
    const std::string text = make_workunit({.name = std::string(name)});
    replace_file(folder / (stem + ".wu"), text);
    replace_file(folder / (stem + ".result.sah"), format_result(parse_workunit(text).header, {.logged = signals}));
  }
  Outcome report(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {test::build_folder() / "mbtool", "report"});
    return run_process({.arguments = arguments, .folder = folder.path()});
  }
  std::string text_of(const std::string& name) const { return read_file(folder / name, 1 << 24); }

  test::ScratchFolder folder;
};

TEST_F(ReportCommand, ExportsEachDetectionOnce) {
  write("@a", hostile_name, {pulse(0, 0.25), spike(100, -2, 5, 48)});
  const Outcome outcome = report({".", "@a.result.sah", "--json", "-", "--csv", "s.csv"});
  ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  const Json signals = Json::parse(outcome.out)["signals"];
  ASSERT_EQ(signals.size(), 2);
  EXPECT_EQ(signals[0]["workunit"], hostile_name);
  EXPECT_EQ(signals[0]["detection_freq"], 1420000090);
  EXPECT_NEAR(signals[0]["seconds"].get<double>(), 5, 0.01);
  EXPECT_EQ(signals[1]["period"], 0.25);
  EXPECT_THAT(text_of("s.csv"),
              HasSubstr("\r\n1,spike,\"'=1+1</script><img src=x onerror=alert(1)>\"\"&\",./@a.result.sah,0,2,48,"));
  EXPECT_FALSE(std::filesystem::exists(folder / "report.html"));
}

TEST_F(ReportCommand, UsesOnlyTheResultsOwnWorkunit) {
  write("a", "first", {spike(100, 0, 5)});
  ASSERT_TRUE(report({"a.result.sah"}).succeeded());
  EXPECT_THAT(text_of("report.html"), HasSubstr("\"waterfall\":"));
  std::filesystem::create_directory(folder / "units");
  std::filesystem::rename(folder / "a.wu", folder / "units/first.wu");
  replace_file(folder / "a.wu", make_workunit({.name = "second"}));
  ASSERT_TRUE(report({"a.result.sah"}).succeeded());
  EXPECT_THAT(text_of("report.html"), testing::Not(HasSubstr("\"waterfall\":")));
  ASSERT_TRUE(report({"--workunits", "units", "a.result.sah"}).succeeded());
  EXPECT_THAT(text_of("report.html"), HasSubstr("\"waterfall\":"));
}

TEST_F(ReportCommand, NamesAnUnreadableResultAndKeepsTheOthers) {
  write("a", "first", {});
  replace_file(folder / "b.result.sah", "junk");
  const Outcome outcome = report({"."});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("b.result.sah"));
  EXPECT_EQ(test::evaluate_in_browser(text_of("report.html"), "document.querySelector('.tiles b').textContent"),
            "0 signals");
  EXPECT_EQ(report({"b.result.sah"}).status, 2);
}

TEST_F(ReportCommand, NeverWritesOverAResult) {
  write("a", "first", {});
  write("b", "second", {});
  const std::string before = text_of("a.result.sah");
  EXPECT_EQ(report({"-o", "a.result.sah", "b.result.sah"}).status, 2);
  EXPECT_EQ(text_of("a.result.sah"), before);
}

}  // namespace
}  // namespace mb
