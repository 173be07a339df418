#pragma once

#include "oram/pool.h"
#include "otro/session.h"
#include "tokenizer/compiled.h"

namespace otro {

enum class Direction : uint8_t { kEncode, kDecode };

// What all the sessions of one tokenizer have in common.
class Plan {
 public:
  Plan(Tokenizer tokenizer, const EngineOptions& options);

  const Tokenizer& tokenizer() const { return tokenizer_; }
  const Compiled& compiled() const { return Internals::of(tokenizer_); }
  const EngineOptions& options() const { return options_; }
  bool has_orams() const {
    return options_.engine != Engine::kScan && options_.engine != Engine::kPlain;
  }

  oram::BlockShape block_shape(Direction direction) const;
  oram::PoolShape pool_shape(Direction direction) const;
  size_t bytes(Direction direction) const;
  std::unique_ptr<oram::Memory> make_memory(Direction direction, oram::Counters& counters);

 private:
  Tokenizer tokenizer_;
  EngineOptions options_;
  PerProcess<Workers> workers_;
};

}  // namespace otro
