#include "model/hub.h"

#include <cstdlib>
#include <fstream>
#include <regex>

#include "base/fail.h"
#include "base/file.h"
#include "base/sha256.h"

namespace otro::model {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

fs::path folder_variable(const char* name, const fs::path& otherwise) {
  const std::string value = variable(name, otherwise);
  return value.starts_with("~/") ? variable("HOME") + value.substr(1) : value;
}

fs::path hub_home() {
  return folder_variable("HF_HOME", folder_variable("XDG_CACHE_HOME", "~/.cache") / "huggingface");
}

std::string first_word(std::istream&& text) {
  std::string word;
  text >> word;
  return word;
}

std::string access_token() {
  std::string token = first_word(std::istringstream(variable("HF_TOKEN")));
  if (!token.empty()) return token;
  return first_word(std::ifstream(folder_variable("HF_TOKEN_PATH", hub_home() / "token")));
}

bool is_hash(const std::string& text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

void require_success(Response& response, bool has_token) {
  if (response.status == 200) return;
  if (response.headers["x-error-code"] == "GatedRepo") {
    fail("this model is gated: accept its terms on the Hub, and ",
         has_token ? "check that your token may read it" : "set HF_TOKEN");
  }
  if (response.headers["x-error-code"] == "EntryNotFound") fail("this model has no tokenizer.json");
  if (response.status == 401 || response.status == 403 || response.status == 404) {
    fail("no such file, and no such model on the Hub (HTTP ", response.status,
         "); a private or gated one needs HF_TOKEN");
  }
  fail("the Hub answered HTTP ", response.status);
}

// Lays the file out as huggingface_hub does, and returns its commit.
std::string store(Response& response, const fs::path& repository) {
  std::string etag =
      response.headers[response.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag"];
  etag = std::regex_replace(etag, std::regex("^W/|\""), "");
  std::string commit = response.headers["x-repo-commit"];
  if (!is_hash(commit) || !is_hash(etag)) fail("the server did not answer as the Hub does");
  if (etag.size() == 64 && etag != sha256(response.body)) fail("the download is corrupt");

  const fs::path link = repository / "snapshots" / commit / "tokenizer.json";
  for (const fs::path& folder : {link.parent_path(), repository / "blobs", repository / "refs"}) {
    fs::create_directories(folder);
  }
  File::replace(repository / "blobs" / etag, response.body);
  std::error_code lost_a_race;
  if (!fs::exists(link)) fs::remove(link, lost_a_race);
  fs::create_symlink(fs::path("../../blobs") / etag, link, lost_a_race);
  return commit;
}

}  // namespace

bool is_hub_name(const std::string& source) {
  return source.size() <= 256 && !source.ends_with(".json") && !source.ends_with(".otro") &&
         std::regex_match(source, std::regex(R"(\w[\w.-]*(/\w[\w.-]*)?(@\w[\w.-]*)?)"));
}

fs::path find_on_hub(const std::string& name, bool offline, const Progress& progress) try {
  const size_t at = name.find('@');
  const std::string model = name.substr(0, at);
  const std::string revision = at == std::string::npos ? "main" : name.substr(at + 1);
  const fs::path repository = folder_variable("HF_HUB_CACHE", hub_home() / "hub") /
                              ("models--" + std::regex_replace(model, std::regex("/"), "--"));
  const auto file_at = [&](const std::string& commit) {
    return repository / "snapshots" / commit / "tokenizer.json";
  };

  // Staying with the cached commit keeps the tokenizer in step with cached weights.
  const fs::path reference = repository / "refs" / revision;
  const std::string known = is_hash(revision) ? revision : first_word(std::ifstream(reference));
  if (is_hash(known) && fs::exists(file_at(known))) return file_at(known);
  if (offline || std::regex_match(variable("HF_HUB_OFFLINE"),
                                  std::regex("1|on|yes|true", std::regex::icase))) {
    fail("no such file, and not in the Hub cache, and otro is offline");
  }

  const std::string token = access_token();
  const std::string endpoint =
      std::regex_replace(variable("HF_ENDPOINT", "https://huggingface.co"), std::regex("/+$"), "");
  Response response = download(
      join(endpoint, "/", model, "/resolve/", is_hash(known) ? known : revision, "/tokenizer.json"),
      token, progress);
  require_success(response, !token.empty());
  const std::string commit = store(response, repository);
  if (!is_hash(known)) File::replace(reference, commit);
  return file_at(commit);
} catch (const fs::filesystem_error& error) {
  fail("the Hub cache at ", error.path1().string(), ": ", error.code().message());
}

}  // namespace otro::model
