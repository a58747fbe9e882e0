/* A vector holds HS1's lanes, not a message's words, so no sum is taken across a vector. */
#include "simd/widest.h"

typedef vec64 word;
#define multiply32 multiply_low_halves
INLINE word spread32(const u8 *in) { return (word)((vec32){0} + load32_le(in)); }

#include "hs1_lanes.h"
