/* A vector holds HS1's lanes, not a message's words, so no sum is taken across a vector. */
#include "pclmul/widest.h"

typedef vec64 word;
INLINE word multiply32(word a, word b) { return (word)MM(mul_epu32)((vec)a, (vec)b); }
INLINE word spread32(const u8 *in) { return (word)MM(set1_epi32)(load32_le(in)); }

#include "hs1_lanes.h"
