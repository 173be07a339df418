#include "tokenizer/compiled_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "base/archive.h"

namespace otro {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x89OTRO\r\n\x1A";
constexpr uint32_t kFormatVersion = 2;

struct Header {
  uint64_t magic = 0;
  uint32_t format_version = kFormatVersion;
  uint32_t layout_version = Compiled::kLayoutVersion;
  uint64_t file_size = 0;
  uint64_t checksum = 0;

  void fields(auto& archive) {
    archive(magic, format_version, layout_version, file_size, checksum);
  }
};

uint64_t checksum_of(std::string_view file, const Header& header) {
  const std::string_view body = file.substr(sizeof header);
  return XXH3_64bits_withSeed(body.data(), body.size(), header.layout_version);
}

}  // namespace

bool is_compiled_file(std::string_view bytes) { return bytes.starts_with(kMagic.substr(0, 5)); }

std::string write_compiled_file(const Compiled& compiled) {
  Header header;
  const std::string json = model::minify({compiled.json.data(), compiled.json.size()});
  ArchiveWriter archive;
  archive(header, compiled.json_sha256, Array<char>(json, nullptr), compiled.config(), compiled);

  std::memcpy(&header.magic, kMagic.data(), sizeof header.magic);
  header.file_size = archive.bytes.size();
  header.checksum = checksum_of(archive.bytes, header);
  std::memcpy(archive.bytes.data(), &header, sizeof header);
  return std::move(archive.bytes);
}

std::shared_ptr<Compiled> read_compiled_file(const Array<char>& file) {
  const std::string_view bytes(file.data(), file.size());
  Header header;
  ArchiveReader archive(file);
  if (bytes.size() >= sizeof header) archive(header);
  if (bytes.size() < std::max(sizeof header, header.file_size)) {
    fail("the compiled tokenizer is truncated; copy or compile it again");
  }
  if (bytes.starts_with(kMagic) && header.format_version > kFormatVersion) {
    fail("the compiled tokenizer has format ", header.format_version, ", which needs a newer otro");
  }
  if (!bytes.starts_with(kMagic) || header.format_version == 0 ||
      header.file_size != bytes.size() || header.checksum != checksum_of(bytes, header)) {
    fail("the compiled tokenizer is corrupt; copy or compile it again");
  }

  auto compiled = std::make_shared<Compiled>();
  std::string json_sha256;
  archive(json_sha256, compiled->json);
  std::string config = "{}";
  if (header.format_version >= 2) archive(config);
  if (header.layout_version == Compiled::kLayoutVersion) {
    archive(*compiled);
  } else {
    compiled = Compiled::from_json(compiled->json);  // Another release laid the tables out.
  }
  compiled->json_sha256 = std::move(json_sha256);
  compiled->read_config = [config = std::move(config)] { return config; };
  return compiled;
}

}  // namespace otro
