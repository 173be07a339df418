#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace otro::audit {

// Addresses over time, thinned out to a bounded number as they come.
struct Plot {
  struct Point {
    uint64_t time;
    uint64_t address;
    uint64_t size;
  };
  static constexpr size_t kMostPoints = 3000;

  void add(uint64_t address, uint64_t size) {
    if (is_kept(duration)) points.push_back({duration, address, size});
    ++duration;
    if (points.size() <= kMostPoints) return;
    ++halvings;
    std::erase_if(points, [this](const Point& point) { return !is_kept(point.time); });
  }

  // Scattered, so that a loop's period cannot hide an access, but the same for every run.
  bool is_kept(uint64_t time) const {
    return time * 0x9E3779B97F4A7C15 <= ~uint64_t{0} >> halvings;
  }

  std::string work;  // Plots of the same work go side by side.
  std::string input;
  std::vector<Point> points = {};
  uint64_t duration = 0;
  unsigned halvings = 0;
};

}  // namespace otro::audit
