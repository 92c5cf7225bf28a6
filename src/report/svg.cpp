#include "report/svg.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"

namespace miva {

void Svg::text(Point at, const std::string& words, const char* anchor, const char* colour) {
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", at.x, at.y + 4, anchor,
                       colour, escape_markup(words));
}

void Svg::upright_text(Point at, const std::string& words) {
  body_ += fmt::format(R"svg(<g transform="rotate(-90 {:.1f} {:.1f})">)svg", at.x, at.y);
  text(at, words);
  body_ += "</g>";
}

void Svg::path(const std::vector<Point>& points, const char* colour, double width) {
  body_ += fmt::format(R"(<polyline fill="none" stroke-linejoin="round" stroke="{}" stroke-width="{}" points=")",
                       colour, width);
  for (const Point& point : points) body_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  body_ += R"("/>)";
}

void Svg::dot(Point at, const char* colour) {
  body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", at.x, at.y, colour);
}

void Svg::box(Point corner, Point size, const char* colour, double opacity) {
  body_ +=
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" fill-opacity="{:.2f}"/>)",
                  corner.x, corner.y, size.x, size.y, colour, opacity);
}

void Svg::legend(const std::vector<std::string>& names) {
  constexpr double kRow = 18;
  constexpr double kLetter = 6.3;
  for (size_t i = 0; i < names.size(); ++i, height_ += kRow) {
    box({16, height_ - 5}, {14, 10}, series_colour(i));
    text({36, height_}, names[i], "start");
    width_ = std::max(width_, 44 + (kLetter * static_cast<double>(names[i].size())));
  }
}

std::string Svg::finish() const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="12"><title>{2}</title>{3}</svg>)"
      "\n",
      width_, height_, escape_markup(title_), body_);
}

// Okabe and Ito's, which most colour-blind readers can tell apart.
const char* series_colour(size_t series) {
  constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                   "#e69f00", "#56b4e9", "#000000", "#999999"};
  return kColours.at(series % kColours.size());
}

}  // namespace miva
