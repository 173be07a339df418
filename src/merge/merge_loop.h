#pragma once

#include "oram/table.h"
#include "text/cell.h"

namespace otro::merge {

// In every piece, merges the pair of lowest rank, the leftmost on ties, until none is left.
// The text cells must hold the ids of atoms, and become token cells and holes.
void merge_pieces(text::Cells& cells, oram::Table& table);

}  // namespace otro::merge
