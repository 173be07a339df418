#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace otro::model {

using Progress = std::function<void(size_t done, size_t total)>;
using BodySink = std::function<void(std::string_view part)>;

struct Response {
  long status = 0;
  std::map<std::string, std::string> headers;  // From every redirect, with names in lower case.
};

// Follows redirects, but sends the bearer token only to the first host. `sink` gets the body of a
// successful answer in parts, and may throw. Without one, only the headers are asked for.
Response download(const std::string& url, const std::string& token, const BodySink& sink,
                  const Progress& progress);

}  // namespace otro::model
