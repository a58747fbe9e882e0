/* With CPB_PIECE_BYTES, an incremental hash gets its message in pieces of that size. */
#pragma once

#include "common.h"

#ifndef CPB_PIECE_BYTES
#define CPB_PIECE_BYTES SIZE_MAX
#endif

INLINE size_t next_piece(size_t left) { return smaller(left, CPB_PIECE_BYTES); }
