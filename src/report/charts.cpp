#include "report/charts.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "base/text.h"
#include "data/labels.h"
#include "report/svg.h"
#include "report/tables.h"

namespace miva {
namespace {

constexpr const char* kFaint = "#d5d8dc";

// From `low` to `high` in round steps.
struct Axis {
  std::string title;
  double low = 0;
  double high = 1;
  double step = 0.2;
  std::vector<std::string> labels;  // of the steps between the two ends, in place of numbers

  double share(double value) const { return (value - low) / (high - low); }
  int steps() const { return static_cast<int>(std::lround((high - low) / step)); }
};

Axis round_axis(const std::string& title, double least, double most, double finest) {
  const double rough = std::max((most - least) / 5, finest);
  const double power = std::pow(10, std::floor(std::log10(rough) + 1e-9));
  double step = 10 * power;
  for (const double multiple : {5, 2, 1}) step = multiple * power >= rough * (1 - 1e-9) ? multiple * power : step;
  const double low = std::floor(least / step) * step;
  return {title, low, std::max(std::ceil(most / step) * step, low + step), step};
}

class Plot {
 public:
  Plot(Axis across, Axis up) : svg(340, 290, up.title), across_(std::move(across)), up_(std::move(up)) {
    for (int i = 0; i <= across_.steps(); ++i) {
      const double x = across_.low + (i * across_.step);
      svg.path({at(x, up_.low), at(x, up_.high)}, kFaint, 1);
      if (across_.labels.empty()) svg.text({at(x, 0).x, 242}, fmt::format("{:g}", x));
      if (i > 0 && i <= std::ssize(across_.labels)) svg.text({at(x, 0).x, 242}, across_.labels[i - 1]);
    }
    for (int i = 0; i <= up_.steps(); ++i) {
      const double y = up_.low + (i * up_.step);
      svg.path({at(across_.low, y), at(across_.high, y)}, kFaint, 1);
      svg.text({54, at(0, y).y}, fmt::format("{:g}", y), "end");
    }
    svg.text({190, 262}, across_.title);
    svg.upright_text({12, 120}, up_.title);
  }

  Point at(double x, double y) const { return {60 + (260 * across_.share(x)), 230 - (220 * up_.share(y))}; }

  void draw(const std::vector<Point>& points, size_t series) {
    svg.path(points, series_colour(series));
    for (const Point& point : points) svg.dot(point, series_colour(series));
  }

  Svg svg;

 private:
  Axis across_;
  Axis up_;
};

// For each tenth of stated probability that has enough lines: its mean, and how often the class was right.
std::vector<Point> reliability(const Submission& submission, const EvalSet& eval_set, int of_class) {
  constexpr size_t kFewestLines = 10;
  std::array<Point, 10> sums{};
  std::array<double, 10> counts{};
  for (const auto& predictions : submission.seeds) {
    for (const Answer& answer : make_answers(eval_set.games, predictions)) {
      if (!answer.gold.veracity || answer.probabilities.empty()) continue;
      const size_t bin = std::min<size_t>(9, static_cast<size_t>(answer.probabilities[of_class] * 10));
      sums.at(bin).x += answer.probabilities[of_class];
      sums.at(bin).y += answer.gold.veracity == of_class ? 1 : 0;
      ++counts.at(bin);
    }
  }
  std::vector<Point> points;
  for (size_t bin = 0; bin < sums.size(); ++bin) {
    if (counts.at(bin) >= static_cast<double>(kFewestLines * submission.seeds.size()))
      points.push_back({sums.at(bin).x / counts.at(bin), sums.at(bin).y / counts.at(bin)});
  }
  return points;
}

}  // namespace

std::string radar_chart(const std::vector<System>& systems, const Schema& schema) {
  const auto figure = [](const std::string& strategy) { return "accuracy_by_strategy." + snake_case(strategy); };
  std::vector<std::string> spokes = schema.strategies;
  spokes.emplace_back(kNoStrategy);
  std::erase_if(spokes, [&](const std::string& strategy) {
    return !std::ranges::all_of(
        systems, [&](const System& system) { return system.summary.figures.contains(figure(strategy)); });
  });
  if (spokes.size() < 3 || systems.empty()) return "";
  const auto at = [&](size_t spoke, double percent) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(spoke) / static_cast<double>(spokes.size());
    return Point{230 + (1.15 * percent * std::sin(angle)), 142 - (1.15 * percent * std::cos(angle))};
  };
  Svg svg(460, 295, "Veracity accuracy by strategy");
  const auto ring = [&](const std::function<double(size_t)>& percent, const char* colour, double width) {
    std::vector<Point> points;
    for (size_t spoke = 0; spoke <= spokes.size(); ++spoke) points.push_back(at(spoke, percent(spoke % spokes.size())));
    svg.path(points, colour, width);
  };
  for (size_t spoke = 0; spoke < spokes.size(); ++spoke) {
    const Point end = at(spoke, 111);
    const char* side = end.x < 230 ? "end" : "start";
    svg.path({at(spoke, 0), at(spoke, 100)}, kFaint, 1);
    svg.text(end, spokes[spoke], std::abs(end.x - 230) < 1 ? "middle" : side);
  }
  for (const int percent : {25, 50, 75, 100}) {
    ring([&](size_t) { return percent; }, kFaint, 1);
    svg.text({233, at(0, percent).y + 7}, fmt::format("{}%", percent), "start", "#777");
  }
  std::vector<std::string> names;
  for (const System& system : systems) {
    ring([&](size_t spoke) { return system.summary.figures.at(figure(spokes[spoke])).mean; },
         series_colour(names.size()), 2);
    names.push_back(system.name);
  }
  svg.legend(names);
  return svg.finish();
}

std::string confusion_chart(const System& system, const Schema& schema) {
  constexpr Point kCell{66, 48};
  const auto classes = static_cast<double>(schema.classes.size());
  const auto corner = [&](size_t gold, size_t said) {
    return Point{92 + (kCell.x * static_cast<double>(said)), 42 + (kCell.y * static_cast<double>(gold))};
  };
  Svg svg(100 + (kCell.x * classes), 50 + (kCell.y * classes), "Confusion of " + system.name);
  svg.text({92 + (kCell.x * classes / 2), 10}, "Verdict");
  svg.upright_text({12, 42 + (kCell.y * classes / 2)}, "Gold");
  for (size_t gold = 0; gold < schema.classes.size(); ++gold) {
    const std::vector<long>& row = system.summary.confusion[gold];
    svg.text({corner(0, gold).x + (kCell.x / 2), 30}, schema.classes[gold]);
    svg.text({86, corner(gold, 0).y + (kCell.y / 2)}, schema.classes[gold], "end");
    for (size_t said = 0; said < row.size(); ++said) {
      const double share =
          static_cast<double>(row[said]) / static_cast<double>(std::max(1L, std::reduce(row.begin(), row.end())));
      const Point at = corner(gold, said);
      const char* ink = share > 0.6 ? "#fff" : "#222";
      svg.box(at, {kCell.x - 2, kCell.y - 2}, series_colour(0), 0.04 + (0.96 * share));
      svg.text({at.x + (kCell.x / 2), at.y + 16}, std::to_string(row[said]), "middle", ink);
      svg.text({at.x + (kCell.x / 2), at.y + 31}, fmt::format("{:.0f}%", 100 * share), "middle", ink);
    }
  }
  return svg.finish();
}

std::string calibration_chart(const EvalSet& eval_set, int of_class) {
  const std::string& name = eval_set.schema.classes[of_class];
  Plot plot({fmt::format("Stated probability of {}", name)}, {fmt::format("Share that are {}", name)});
  plot.svg.path({plot.at(0, 0), plot.at(1, 1)}, "#888", 1);
  std::vector<std::string> names;
  bool has_points = false;
  for (const Submission& submission : eval_set.submissions) {
    std::vector<Point> points = reliability(submission, eval_set, of_class);
    for (Point& point : points) point = plot.at(point.x, point.y);
    plot.draw(points, names.size());
    names.push_back(full_name(submission) + (points.empty() ? ": none to draw" : ""));
    has_points = has_points || !points.empty();
  }
  plot.svg.legend(names);
  return has_points ? plot.svg.finish() : "";
}

std::string training_chart(const std::vector<Curve>& curves, std::vector<double> Curve::* values,
                           const std::string& title) {
  std::vector<double> all;
  size_t epochs = 0;
  for (const Curve& curve : curves) {
    std::ranges::copy(curve.*values, std::back_inserter(all));
    epochs = std::max(epochs, (curve.*values).size());
  }
  if (all.empty()) return "";
  Plot plot(round_axis("Epoch", 1, static_cast<double>(epochs), 1),
            round_axis(title, std::ranges::min(all), std::ranges::max(all), 0.01));
  std::vector<std::string> names;
  for (const Curve& curve : curves) {
    const size_t series = std::ranges::find(names, curve.name) - names.begin();
    if (series == names.size()) names.push_back(curve.name);
    std::vector<Point> points;
    for (const double value : curve.*values) points.push_back(plot.at(static_cast<double>(points.size() + 1), value));
    plot.draw(points, series);
  }
  plot.svg.legend(names);
  return plot.svg.finish();
}

std::string sweep_chart(const std::vector<SweepSeries>& series, const std::string& across, const std::string& title) {
  std::vector<std::string> labels;
  std::vector<double> values;
  for (const SweepSeries& each : series) {
    for (const auto& [label, mean, low, high] : each.points) {
      if (std::ranges::count(labels, label) == 0) labels.push_back(label);
      values.insert(values.end(), {low, high});
    }
  }
  if (values.empty()) return "";
  const bool is_numeric = labels.size() > 1 && std::ranges::all_of(labels, [](const std::string& label) {
                            return parse_number(label).has_value();
                          });
  const auto place = [&](const std::string& label) {
    return is_numeric ? parse_number(label).value_or(0)
                      : static_cast<double>(std::ranges::find(labels, label) - labels.begin() + 1);
  };
  const auto [least, most] = std::ranges::minmax(labels | std::views::transform(place));
  Plot plot(is_numeric ? round_axis(across, least, most, 1e-12) : Axis{across, 0, most + 1, 1, labels},
            round_axis(title, std::ranges::min(values), std::ranges::max(values), 0.01));
  std::vector<std::string> names;
  for (auto [name, points] : series) {
    std::ranges::sort(points, {}, [&](const SweepPoint& point) { return place(point.label); });
    const char* colour = series_colour(names.size());
    // Side by side, so that no bar hides another.
    const double shift = 5 * (static_cast<double>(names.size()) - (static_cast<double>(series.size() - 1) / 2));
    std::vector<Point> line;
    for (const auto& [label, mean, low, high] : points) {
      const auto at = [&, x = place(label)](double y) { return Point{plot.at(x, y).x + shift, plot.at(x, y).y}; };
      plot.svg.path({at(low), at(high)}, colour, 1);
      plot.svg.dot(line.emplace_back(at(mean)), colour);
    }
    if (is_numeric) plot.svg.path(line, colour);
    names.push_back(name);
  }
  plot.svg.legend(names);
  return plot.svg.finish();
}

}  // namespace miva
