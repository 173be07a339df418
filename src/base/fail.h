#pragma once

#include <sstream>
#include <string>

#include "otro/error.h"

namespace otro {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(join(parts...));
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... what) {
  fail(what..., " is not supported");
}

// Runs `work`, and puts `name` in front of the message of any Error from it.
template <class Work>
auto naming(const std::string& name, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(name, ": ", error.what());
  }
}

}  // namespace otro
