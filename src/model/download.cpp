#include "model/download.h"

#include "base/fail.h"

#ifdef OTRO_HAS_CURL

#include <curl/curl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <memory>

namespace otro::model {
namespace {

constexpr long kPatienceSeconds = 20;

// Loaded on first use: with the forty libraries that it needs, it takes longer to start than otro.
void* curl_symbol(const char* name) {
  static void* const library = dlopen("libcurl.so.4", RTLD_NOW);
  if (library == nullptr) fail("no such file, and a download from the Hub needs libcurl.so.4");
  return dlsym(library, name);
}
#define OTRO_CURL(name) reinterpret_cast<decltype(&curl_##name)>(curl_symbol("curl_" #name))

struct Body {
  CURL* curl;
  const BodySink& sink;
  std::exception_ptr failure = nullptr;  // It must not unwind through libcurl.
};

size_t on_body(char* data, size_t /*one*/, size_t size, Body* body) try {
  long status = 0;
  OTRO_CURL(easy_getinfo)(body->curl, CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) return 0;  // The headers say all that there is to know.
  body->sink({data, size});
  return size;
} catch (...) {
  body->failure = std::current_exception();
  return 0;
}

size_t on_header(char* data, size_t /*one*/, size_t size, Response* response) {
  std::istringstream line(std::string(data, size));
  std::string name;
  std::getline(line, name, ':');
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  line >> response->headers[name];
  return size;
}

int on_progress(const Progress* progress, curl_off_t total, curl_off_t done, curl_off_t /*upload*/,
                curl_off_t /*uploaded*/) {
  if (done > 0) (*progress)(static_cast<size_t>(done), static_cast<size_t>(total));
  return 0;
}

}  // namespace

Response download(const std::string& url, const std::string& token, const BodySink& sink,
                  const Progress& progress) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(OTRO_CURL(easy_init)(),
                                                    OTRO_CURL(easy_cleanup));
  const auto set = [&](CURLoption option, auto value) {
    OTRO_CURL(easy_setopt)(curl.get(), option, value);
  };
  Response response;
  Body body{curl.get(), sink};
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_NOBODY, sink ? 0L : 1L);
  set(CURLOPT_USERAGENT, "otro/" OTRO_VERSION);
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  set(CURLOPT_WRITEFUNCTION, on_body);
  set(CURLOPT_WRITEDATA, &body);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, &response);
  set(CURLOPT_NOPROGRESS, progress ? 0L : 1L);
  set(CURLOPT_XFERINFOFUNCTION, on_progress);
  set(CURLOPT_XFERINFODATA, &progress);
  if (!token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  const CURLcode code = OTRO_CURL(easy_perform)(curl.get());
  if (body.failure) std::rethrow_exception(body.failure);
  OTRO_CURL(easy_getinfo)(curl.get(), CURLINFO_RESPONSE_CODE, &response.status);
  if (code != CURLE_OK && (code != CURLE_WRITE_ERROR || response.status == 200)) {
    fail("no such file, and the download from the Hub failed: ", OTRO_CURL(easy_strerror)(code));
  }
  return response;
}

}  // namespace otro::model

#else

otro::model::Response otro::model::download(const std::string& /*url*/,
                                            const std::string& /*token*/, const BodySink& /*sink*/,
                                            const Progress& /*progress*/) {
  fail("no such file, and not in the Hub cache, and this otro was built without libcurl");
}

#endif
