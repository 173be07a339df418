#include "format/id_reader.h"

#include "base/fail.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "format/secret_file.h"

namespace otro::format {

ct::Words IdReader::read(const ct::Bytes& part, bool is_last) {
  ct::copy(part.data(), part.size(), pending_.extend(part.size()));
  return is_binary_ ? read_binary(is_last) : read_text(is_last);
}

ct::Words IdReader::read_binary(bool is_last) {
  ct::Words ids(pending_.size() / sizeof(ct::Word));
  const size_t used = ids.size() * sizeof(ct::Word);
  if (is_last && used != pending_.size()) {
    throw InputError("an unfinished id", offset_ + used, "each takes four bytes in u32");
  }
  ct::run(ct::Copy{pending_.data(), ids.data(), used});
  ct::copy(&pending_[used], pending_.size() - used, pending_.data());
  pending_.resize(pending_.size() - used);
  offset_ += used;
  return ids;
}

ct::Words IdReader::read_text(bool is_last) {
  const size_t start = offset_ == 0 ? byte_order_mark_size(pending_) : 0;
  const size_t size = pending_.size() - start;
  ct::Words ids(size + 1);
  ct::run(ParseIds{&pending_[start], size, is_last, state_.data(), ids.data()});
  const uint32_t fault = ct::declassify(state_[0].first_fault, ct::Reason::kFirstFault);
  if (fault == size)
    throw InputError("the ids end early", offset_ + start + fault, "the file may be truncated");
  if (fault < size) {
    throw InputError("not a list of ids", offset_ + start + fault,
                     "give one JSON array of whole numbers, saved as UTF-8, or use --format u32");
  }
  offset_ += pending_.size();
  pending_.resize(0);
  ids.resize(ct::declassify(ct::compact(ids), ct::Reason::kIdCount));
  ct::run(ItemsToIds{ids.data(), ids.size()});
  return ids;
}

}  // namespace otro::format
