#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "base/fail.h"

namespace otro {
namespace {

template <class Result>
Result checked(Result result) {
  if (result < 0) fail(std::generic_category().message(errno));
  return result;
}

}  // namespace

File::File(int descriptor) : descriptor_(checked(descriptor)) {}
File::~File() { close(descriptor_); }

File File::open(const std::filesystem::path& path) {
  return File(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}
File File::create(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  struct stat status{};
  if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    checked(fchmod(descriptor, 0600));
  }
  return File(descriptor);
}

void require_other_file(const std::filesystem::path& output, const std::filesystem::path& input) {
  if (std::error_code ignored; std::filesystem::equivalent(output, input, ignored)) {
    fail(output.string(), ": it is an input too, and would be overwritten");
  }
}

File File::standard_input() { return File(dup(STDIN_FILENO)); }
File File::standard_output() { return File(dup(STDOUT_FILENO)); }

size_t File::size() const {
  struct stat status{};
  checked(fstat(descriptor_, &status));
  return S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
}

size_t File::read_some(void* into, size_t capacity) const {
  return static_cast<size_t>(checked(TEMP_FAILURE_RETRY(read(descriptor_, into, capacity))));
}

void File::write(const void* from, size_t size) const {
  for (size_t done = 0; done < size;) {
    const char* rest = static_cast<const char*>(from) + done;
    done +=
        static_cast<size_t>(checked(TEMP_FAILURE_RETRY(::write(descriptor_, rest, size - done))));
  }
}

Array<char> File::map() const {
  const size_t bytes = size();
  if (bytes == 0) fail("it is empty, or not a regular file");
  void* start = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor_, 0);
  checked(start == MAP_FAILED ? -1 : 0);
  return {{static_cast<const char*>(start), bytes},
          std::shared_ptr<void>(start, [bytes](void* mapping) { munmap(mapping, bytes); })};
}

void File::replace(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {  // A device or pipe must not be renamed over.
    File(::open(path.c_str(), O_WRONLY | O_CLOEXEC)).write(bytes);
    return;
  }
  const std::string draft = join(path.string(), ".", std::random_device()(), ".incomplete");
  const File file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  try {
    file.write(bytes);
    checked(fsync(file.descriptor_));
    checked(std::rename(draft.c_str(), path.c_str()));
  } catch (const Error&) {
    std::filesystem::remove(draft, ignored);
    throw;
  }
}

}  // namespace otro
