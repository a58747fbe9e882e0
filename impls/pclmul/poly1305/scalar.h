/* One block of Poly1305 in 64-bit words. Clamping makes r1 a multiple of 4, so 2^128 r1 is 5 r1 / 4
 * modulo p, and leaves both words below 2^60. The top word of h is at most 4 on entry and on exit.
 */
#pragma once

#include "poly1305_words.h"

#ifdef CPB_NO_ASSEMBLY /* for MemorySanitizer, which cannot see into assembly */
#include "simd/poly1305_block.h"
#else
/* h = (h + low + 2^64 high + 2^128 marker) r. In assembly, since gcc 12 spills 128-bit sums. */
INLINE void absorb_block(u64 h[3], u64 low, u64 high, u64 marker, const struct scalar_key *key) {
    u64 d0, d1, d2;
    __asm__("add %[low], %[h0]; adc %[high], %[h1]; adc %[marker], %[h2]\n"
            /* (d0, d1) = h0 r0 + h1 (5 r1 / 4) and (h0, d2) = h0 r1 + h1 r0 + h2 (5 r1 / 4) */
            "mov %[r0], %%rax; mul %[h0]; mov %%rax, %[d0]; mov %%rdx, %[d1]\n"
            "mov %[r1], %%rax; mul %[h0]; mov %%rax, %[h0]; mov %%rdx, %[d2]\n"
            "mov %[s1], %%rax; mul %[h1]; add %%rax, %[d0]; adc %%rdx, %[d1]\n"
            "mov %[r0], %%rax; mul %[h1]; add %%rax, %[h0]; adc %%rdx, %[d2]\n"
            "mov %[s1], %[h1]; imul %[h2], %[h1]; imul %[r0], %[h2]\n"
            "add %[d1], %[h1]; add %[h0], %[h1]; adc %[d2], %[h2]\n"
            /* what lies past 2^130 comes back times 5 */
            "mov %[h2], %[h0]; mov %[h2], %%rax; and $3, %[h2]; and $-4, %[h0]; shr $2, %%rax\n"
            "add %%rax, %[h0]; add %[d0], %[h0]; adc $0, %[h1]; adc $0, %[h2]"
            : [h0] "+&r"(h[0]), [h1] "+&r"(h[1]), [h2] "+&r"(h[2]), [d0] "=&r"(d0), [d1] "=&r"(d1),
              [d2] "=&r"(d2)
            : [low] "rme"(low), [high] "rme"(high), [marker] "rme"(marker), [r0] "m"(key->r[0]),
              [r1] "m"(key->r[1]), [s1] "m"(key->r1_folded)
            : "rax", "rdx", "cc");
}
#endif
