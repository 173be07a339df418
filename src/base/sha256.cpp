#include "base/sha256.h"

#include <openssl/sha.h>

#include <array>

#include "base/fail.h"

namespace otro {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  if (SHA256(data, bytes.size(), digest.data()) == nullptr) fail("OpenSSL has no SHA-256");
  std::string hex;
  for (const unsigned byte : digest) hex += join(std::hex, byte >> 4, byte & 15);
  return hex;
}

}  // namespace otro
