#include "model/hub.h"

#include <cstdlib>
#include <fstream>
#include <random>
#include <regex>

#include "base/fail.h"
#include "base/file.h"
#include "base/public_text.h"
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
  if (response.status == 401 || response.status == 403 || response.status == 404) {
    fail("no such file, and no such model on the Hub (HTTP ", response.status,
         "); a private or gated one needs HF_TOKEN");
  }
  fail("the Hub answered HTTP ", response.status);
}

// A download on its way into the cache. Unless it is moved there, it leaves nothing behind.
class Draft {
 public:
  Draft(const fs::path& folder, size_t max_bytes)
      : path_(folder / join(std::random_device()(), ".incomplete")), max_bytes_(max_bytes) {}
  Draft(const Draft&) = delete;
  ~Draft() {
    std::error_code not_empty;
    fs::remove(path_, not_empty);
    for (const fs::path& folder : new_folders_) fs::remove(folder, not_empty);
  }

  void append(std::string_view part) {
    size_ += part.size();
    if (size_ > max_bytes_) fail("the download is over ", max_bytes_, " bytes");
    if (!file_.is_open()) open();
    file_.write(part.data(), static_cast<std::streamsize>(part.size()));
    require_written();
  }

  void move_to(const fs::path& blob) {
    append("");
    file_.close();
    require_written();
    const std::string etag = blob.filename();
    if (etag.size() == 64) {
      const Array<char> bytes = size_ == 0 ? Array<char>() : File::open(path_).map();
      if (etag != sha256({bytes.data(), bytes.size()})) fail("the download is corrupt");
    }
    fs::rename(path_, blob);
  }

 private:
  void open() {
    for (fs::path folder = fs::absolute(path_).parent_path(); !fs::exists(folder);
         folder = folder.parent_path()) {
      new_folders_.push_back(folder);
    }
    fs::create_directories(path_.parent_path());
    file_.open(path_, std::ios::binary);
  }
  void require_written() const {
    if (!file_) throw fs::filesystem_error("", path_, {errno, std::generic_category()});
  }

  fs::path path_;
  size_t max_bytes_;
  size_t size_ = 0;
  std::vector<fs::path> new_folders_;  // The innermost first.
  std::ofstream file_;
};

// One model's folder in the cache, laid out as huggingface_hub does.
class Repository {
 public:
  explicit Repository(const std::string& name)
      : model_(name.substr(0, name.find('@'))),
        revision_(name == model_ ? "main" : name.substr(model_.size() + 1)),
        folder_(folder_variable("HF_HUB_CACHE", hub_home() / "hub") /
                ("models--" + replace_all(model_, "/", "--"))),
        commit_(is_hash(revision_) ? revision_ : first_word(std::ifstream(reference()))) {}

  bool has_commit() const { return is_hash(commit_); }
  bool has(const std::string& file) const { return has_commit() && fs::exists(path_of(file)); }
  bool lacks(const std::string& file) const { return has_commit() && fs::exists(absence_of(file)); }
  fs::path path_of(const std::string& file) const { return folder_ / "snapshots" / commit_ / file; }

  // False if the model has no such file. Staying with the cached commit keeps its files in step.
  bool fetch(const std::string& file, const Progress& progress) {
    const std::string token = access_token();
    const std::string endpoint = std::regex_replace(
        variable("HF_ENDPOINT", "https://huggingface.co"), std::regex("/+$"), "");
    Draft draft(folder_ / "blobs", size_t{1} << (file.ends_with(".safetensors") ? 40 : 30));
    const std::string url =
        join(endpoint, "/", model_, "/resolve/", has_commit() ? commit_ : revision_, "/", file);
    Response response =
        download(url, token, [&](std::string_view part) { draft.append(part); }, progress);
    // huggingface_hub reads the commit from a HEAD request, and some mirrors give it only there.
    if (response.status == 200 && !response.headers.contains("x-repo-commit")) {
      response = download(url, token, {}, {});
    }

    // Mirrors give a bare 404. It can only mean the file once the model is known to exist.
    const std::string& error = response.headers["x-error-code"];
    if (error == "EntryNotFound" || (response.status == 404 && error.empty() && has_commit())) {
      if (has_commit() && !error.empty()) note_absence(file);
      return false;
    }
    require_success(response, !token.empty());
    store(response, draft, file);
    return true;
  }

 private:
  fs::path reference() const { return folder_ / "refs" / revision_; }
  fs::path absence_of(const std::string& file) const {
    return folder_ / ".no_exist" / commit_ / file;
  }

  // It only saves a request, so a cache that cannot be written is no fault.
  void note_absence(const std::string& file) const {
    std::error_code read_only;
    fs::create_directories(absence_of(file).parent_path(), read_only);
    const std::ofstream marker(absence_of(file));
  }

  void store(Response& response, Draft& draft, const std::string& file) {
    std::string etag =
        response.headers[response.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag"];
    etag = std::regex_replace(etag, std::regex("^W/|\""), "");
    const bool had_commit = has_commit();
    commit_ = response.headers["x-repo-commit"];
    if (!has_commit() || !is_hash(etag)) fail("the server did not answer as the Hub does");
    draft.move_to(folder_ / "blobs" / etag);

    const fs::path link = path_of(file);
    fs::create_directories(link.parent_path());
    std::error_code lost_a_race;
    if (!fs::exists(link)) fs::remove(link, lost_a_race);
    fs::create_symlink(fs::path("../../blobs") / etag, link, lost_a_race);
    if (had_commit) return;
    fs::create_directories(reference().parent_path());
    File::replace(reference(), commit_);
  }

  std::string model_;
  std::string revision_;
  fs::path folder_;
  std::string commit_;
};

std::optional<fs::path> find_in_cache(const std::string& name, const std::string& file,
                                      bool offline, const Progress& progress, bool required) try {
  Repository repository(name);
  if (repository.has(file)) return repository.path_of(file);
  if (repository.lacks(file)) return std::nullopt;
  if (offline || std::regex_match(variable("HF_HUB_OFFLINE"),
                                  std::regex("1|on|yes|true", std::regex::icase))) {
    if (!repository.has_commit()) {
      fail("no such file, and not in the Hub cache, and otro is offline");
    }
    if (required) fail("its ", file, " is not in the Hub cache, and otro is offline");
    return std::nullopt;
  }
  if (!repository.fetch(file, progress)) return std::nullopt;
  return repository.path_of(file);
} catch (const fs::filesystem_error& error) {
  fail("the Hub cache at ", error.path1().string(), ": ", error.code().message());
}

std::optional<fs::path> find(const std::string& model, const std::string& file, bool offline,
                             const Progress& progress, bool required) {
  // The name may come from a model's own index, and must not lead out of its folder.
  if (file.size() > 255 || !std::regex_match(file, std::regex(R"(\w[\w.-]*)"))) {
    fail(in_quotes(file), " is not the name of a model's file");
  }
  std::error_code ignored;
  if (fs::is_directory(model, ignored)) {
    if (fs::exists(fs::path(model) / file, ignored)) return fs::path(model) / file;
    if (required) fail("this folder has no ", file);
    return std::nullopt;
  }
  if (fs::exists(model, ignored)) fail("this is a file, and a model is a folder or a Hub name");
  if (!is_hub_name(model)) fail("no such folder");
  auto path = find_in_cache(model, file, offline, progress, required);
  if (!path && required) fail("this model has no ", file);
  return path;
}

}  // namespace

bool is_hub_name(const std::string& source) {
  return source.size() <= 256 && !source.ends_with(".json") && !source.ends_with(".otro") &&
         std::regex_match(source, std::regex(R"(\w[\w.-]*(/\w[\w.-]*)?(@\w[\w.-]*)?)"));
}

fs::path find_model_file(const std::string& model, const std::string& file, bool offline,
                         const Progress& progress) {
  return find(model, file, offline, progress, true).value();
}

std::optional<fs::path> find_optional_model_file(const std::string& model, const std::string& file,
                                                 bool offline, const Progress& progress) {
  return find(model, file, offline, progress, false);
}

}  // namespace otro::model
