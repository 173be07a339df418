#include "scan/long_tokens.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <ranges>

namespace otro::scan {
namespace {

using model::Token;

// A node of the forest in which a token's parent is its longest long suffix. Node 0 is the root.
struct Node {
  std::string_view text;
  bool whole_piece_only = false;
  Record record = {};
  uint16_t prefix_number = 0;
  uint8_t suffix_length = 1;
  uint32_t parent = 0;
  uint32_t descendants = 0;
  size_t height = 1;
};

// In depth-first order.
std::vector<Node> list_nodes(const std::vector<Token>& tokens, const std::vector<Record>& records,
                             size_t shortest) {
  std::vector<Node> nodes(1);
  for (size_t id = 0; id < tokens.size(); ++id) {
    const Token& token = tokens[id];
    if (token.origin == Token::Origin::kNever || token.text.size() < shortest) continue;
    Node& node = nodes.emplace_back(
        Node{token.text, token.origin == Token::Origin::kWholePiece, records[id]});
    if (token.origin != Token::Origin::kMerge) continue;
    node.prefix_number = records[token.left].number;
    node.suffix_length = static_cast<uint8_t>(tokens[token.right].text.size());
  }
  if (nodes.size() > UINT16_MAX) fail("the vocabulary has too many long tokens");
  std::ranges::sort(nodes, [](const Node& a, const Node& b) {
    return std::ranges::lexicographical_compare(a.text | std::views::reverse,
                                                b.text | std::views::reverse);
  });
  return nodes;
}

// A token that only a whole piece gives is no parent: inside a longer token, it is not whole.
void link_nodes(std::vector<Node>& nodes) {
  for (uint32_t i = 1; i < nodes.size(); ++i) {
    uint32_t& parent = nodes[i].parent = i - 1;
    while (nodes[parent].whole_piece_only || !nodes[i].text.ends_with(nodes[parent].text)) {
      parent = nodes[parent].parent;
    }
  }
  for (const Node& node : nodes | std::views::drop(1) | std::views::reverse) {
    nodes[node.parent].descendants += node.descendants + 1;
    nodes[node.parent].height = std::max(nodes[node.parent].height, node.height + 1);
  }
}

std::vector<PinnedLanes> pin_nodes(const std::vector<Node>& nodes, size_t most_lanes) {
  std::vector<PinnedLanes> groups;
  for (size_t i = 1, count = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    if (node.height <= most_lanes) continue;
    const size_t lane = count++ % kGroupLanes;
    PinnedLanes& group = lane == 0 ? groups.emplace_back(PinnedLanes{}) : groups.back();
    group.fields[kNumber][lane] = node.record.number;
    group.fields[kSpan][lane] = node.record.span;
    group.fields[kPrefixNumber][lane] = node.prefix_number;
    group.fields[kHistoryIndex][lane] = history_index(node.suffix_length);
    group.first_matches[lane] = static_cast<uint16_t>(i);
    group.match_spans[lane] = static_cast<uint16_t>(node.descendants);
    group.lengths[lane] = static_cast<uint16_t>(node.text.size());
  }
  return groups;
}

// Replaces `members` by those of the next lane.
LongTokens::Lane build_lane(const std::vector<Node>& nodes, size_t most_lanes,
                            std::vector<uint32_t>& members) {
  std::vector<uint64_t> values(members.size());
  std::vector<uint64_t> links(members.size());
  std::vector<uint64_t> next(members.size());
  std::vector<uint32_t> parents = {0};
  absl::flat_hash_map<uint32_t, size_t> entry_of;
  for (size_t i = 1; i < members.size(); ++i) {
    const Node& node = nodes[members[i]];
    if (node.height > most_lanes) continue;
    values[i] = node.record.number | uint64_t{node.record.span} << 16;
    links[i] = node.prefix_number | uint64_t{node.suffix_length} << 16 | node.text.size() << 24;
    if (node.parent == 0 || nodes[node.parent].height > most_lanes) continue;
    const auto [entry, is_new] = entry_of.emplace(node.parent, parents.size());
    if (is_new) parents.push_back(node.parent);
    next[i] = entry->second;
  }
  members = std::move(parents);
  return {{values, 4}, {links, 4}, {next, 2}};
}

}  // namespace

LongTokens::LongTokens(const std::vector<Token>& tokens, const std::vector<Record>& records,
                       size_t shortest, size_t most_lanes) {
  std::vector<Node> nodes = list_nodes(tokens, records, shortest);
  link_nodes(nodes);
  std::vector<lookup::Phrase> texts;
  std::vector<uint32_t> members = {0};
  for (uint32_t i = 1; i < nodes.size(); ++i) {
    texts.push_back({nodes[i].text, i, nodes[i].whole_piece_only});
    members.push_back(i);
    uint8_t& longest = nodes[i].height > most_lanes ? longest_pinned_suffix : longest_suffix;
    longest = std::max(longest, nodes[i].suffix_length);
  }
  phrases = lookup::PhraseTables(texts);
  while (members.size() > 1) lanes.push_back(build_lane(nodes, most_lanes, members));
  pinned = Array(pin_nodes(nodes, most_lanes));
}

void LongTokens::find_chains(lookup::Planes longest, size_t count, lookup::Planes scratch,
                             lookup::Candidates* candidates) const {
  lookup::Planes entries = longest;
  for (size_t i = 0; i < lanes.size(); ++i) {
    const lookup::Planes planes{candidates[i].planes[0], lookup::kBlockPositions};
    const lookup::Planes next = scratch.after(i % 2 * 2);
    lookup::fetch(lanes[i].values, entries, count, planes);
    lookup::fetch(lanes[i].links, entries, count, planes.after(4));
    lookup::fetch(lanes[i].next, entries, count, next);
    entries = next;
  }
}

}  // namespace otro::scan
