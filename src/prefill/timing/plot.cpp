#include <cmath>

#include "measure/text_table.h"
#include "prefill/timing/sweep.h"

namespace otro::prefill {
namespace {

constexpr double kLeft = 70, kRight = 600, kTop = 50, kBottom = 380;
// Okabe and Ito's colours, which colour-blind readers tell apart.
constexpr const char* kColours[] = {"#000000", "#cc79a7", "#d55e00", "#56b4e9",
                                    "#e69f00", "#0072b2", "#009e73"};

std::string svg_label(double x, double y, const std::string& text, const char* anchor = "middle",
                      const char* colour = "black") {
  return join("<text x='", x, "' y='", y, "' text-anchor='", anchor, "' fill='", colour, "'>",
              replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), "</text>\n");
}

}  // namespace

// The settings differ by both a percent and a factor of ten, so the axis is asinh of the overhead:
// even up to a percent, and logarithmic beyond.
std::string Sweep::svg() const {
  const auto height = [](double ratio) { return std::asinh((ratio - 1) * 100); };
  double low = height(0.995);
  double high = height(1.05);
  for (const Series& one : series) {
    for (const Point& point : one.points) {
      low = std::min(low, height(point.ratio));
      high = std::max(high, height(point.ratio));
    }
  }
  const auto y_of = [&](double ratio) {
    return std::lerp(kBottom, kTop, (height(ratio) - low) / (high - low));
  };
  const auto x_of = [&](const Prompt& prompt) {
    const double range = std::max<size_t>(prompts.back().words - prompts.front().words, 1);
    return std::lerp(kLeft + 10, kRight - 10, (prompt.words - prompts.front().words) / range);
  };

  std::string text =
      "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='440' font-family='sans-serif' "
      "font-size='13'>\n<rect width='760' height='440' fill='white'/>\n" +
      svg_label(kLeft, 28, join("Time to first token over plain's. Device: ", device), "start") +
      svg_label((kLeft + kRight) / 2, kBottom + 45, "words in the prompt");
  for (const double ratio :
       {0.5, 0.9, 0.98, 1.0, 1.01, 1.02, 1.05, 1.1, 1.2, 1.5, 2.0, 5.0, 20.0}) {
    if (height(ratio) < low || height(ratio) > high) continue;
    text += join("<path d='M", kLeft, " ", y_of(ratio), "H", kRight, "' stroke='#ddd'/>\n",
                 svg_label(kLeft - 8, y_of(ratio) + 4, measure::fixed(ratio, 2), "end"));
  }
  for (const Prompt& prompt : prompts) {
    text += svg_label(x_of(prompt), kBottom + 22, join(prompt.words));
  }
  for (size_t i = 0; i < series.size(); ++i) {
    const char* colour = kColours[i % std::size(kColours)];
    std::string line;
    for (size_t at = 0; at < prompts.size(); ++at) {
      const double x = x_of(prompts[at]);
      const double y = y_of(series[i].points[at].ratio);
      line += join(x, ",", y, " ");
      text += join("<circle cx='", x, "' cy='", y, "' r='3' fill='", colour, "'/>\n");
    }
    text += join("<polyline points='", line, "' fill='none' stroke='", colour, "'/>\n",
                 svg_label(kRight + 20, kTop + 22.0 * i + 4, series[i].name, "start", colour));
  }
  return text + "</svg>\n";
}

}  // namespace otro::prefill
