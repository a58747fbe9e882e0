#include "common.h"

typedef u64 word;
INLINE word multiply32(word a, word b) { return (u64)(u32)a * (u32)b; }
INLINE word spread32(const u8 *in) { return load32_le(in); }

#include "hs1_lanes.h"
