#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

namespace otro::model {

using Progress = std::function<void(size_t done, size_t total)>;

struct Response {
  long status = 0;
  std::map<std::string, std::string> headers;  // From every redirect, with names in lower case.
  std::string body;
};

// Follows redirects, but sends the bearer token only to the first host.
Response download(const std::string& url, const std::string& token, const Progress& progress);

}  // namespace otro::model
