/* Rotating and rearranging the words of the widest vector. Each architecture gives
 *
 *     rotate, rotate64                     each word to the left, by a constant
 *     swap_byte_order                      in each 32-bit word
 *     TURN_WORDS(x, places)                in each lane, word i takes the value of word i + places
 *     separate_words, interleave_words     even and odd words of two vectors; and back
 *     transpose_words                      4 by 4, in each lane
 *     BLEND_LANES(a, b, mask)              16 bits from b for each bit of the mask, else from a
 *     VECTOR_REGISTERS */
#pragma once

#include "widest.h"

#ifdef __x86_64__
#include "pclmul/rotations.h"
#else
#include "neon/rotations.h"
#endif
