#pragma once

#include "format/id_lists.h"
#include "otro/chat.h"

namespace otro::format {

// Encodes one field of a file with a JSON object on each line, a batch at a time. Reading the lines
// is not oblivious.
class DataSet {
 public:
  DataSet(const File& file, std::string field, bool is_chat, ChatOptions options, size_t threads);

  // False at the end. A bad record's error names its line, and waits until every record before it
  // has been added.
  bool encode_some(const Tokenizer& tokenizer, IdLists& lists);
  size_t bytes_read() const { return bytes_read_; }

 private:
  struct Batch;
  size_t read_lines();
  void parse_lines(std::string_view lines, Batch& batch);

  const File& file_;
  std::string field_;
  bool is_chat_;
  ChatOptions options_;
  size_t threads_;
  Wiped<std::string> unread_{""};
  size_t bytes_read_ = 0;
  size_t line_ = 0;
  bool is_at_end_ = false;
  std::string failure_;
};

}  // namespace otro::format
