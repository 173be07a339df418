#include "oram/random.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include "base/fail.h"
#include "ct/buffer.h"
#include "ct/declassify.h"

namespace otro::oram {

void fill_with_keystream(void* bytes, size_t size) {
  constexpr int kKeyBytes = 32;
  ct::Buffer<unsigned char> key(kKeyBytes);
  const unsigned char counter[16] = {};
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                          EVP_CIPHER_CTX_free);
  const bool has_key = RAND_priv_bytes(key.data(), kKeyBytes) == 1;
  ct::classify(key.data(), kKeyBytes);
  auto* stream = static_cast<unsigned char*>(std::memset(bytes, 0, size));
  int written = 0;
  if (!has_key || !cipher ||
      EVP_EncryptInit_ex(cipher.get(), EVP_aes_256_ctr(), nullptr, key.data(), counter) != 1 ||
      EVP_EncryptUpdate(cipher.get(), stream, &written, stream, static_cast<int>(size)) != 1) {
    fail("OpenSSL could not make a key");
  }
  ct::classify(bytes, size);
}

}  // namespace otro::oram
