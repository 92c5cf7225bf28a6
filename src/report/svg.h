#pragma once

#include <string>
#include <vector>

namespace miva {

struct Point {
  double x = 0;
  double y = 0;
};

// A drawing that stands alone as a file, and can be put into HTML as it is.
class Svg {
 public:
  Svg(double width, double height, std::string title) : width_(width), height_(height), title_(std::move(title)) {}

  void text(Point at, const std::string& words, const char* anchor = "middle", const char* colour = "#222");
  void upright_text(Point at, const std::string& words);
  void path(const std::vector<Point>& points, const char* colour, double width = 2);
  void dot(Point at, const char* colour);
  void box(Point corner, Point size, const char* colour, double opacity = 1);
  void legend(const std::vector<std::string>& names);  // below all else, in the colours of `series_colour`

  std::string finish() const;

 private:
  double width_;
  double height_;
  std::string title_;
  std::string body_;
};

const char* series_colour(size_t series);

}  // namespace miva
