/* NH with message and key split into the first and the second halves of their 16-byte units.
 * Factors then lie in the same place in two vectors, so a pass needs no shuffle: the message is
 * split once for all four, and the key when it is set up. */
#include "hash_blocks.h"
#include "simd/widest.h"
#include "stream_blocks.h"

enum { UNITS = VECTOR_BYTES / 8, STEP_BYTES = 16 * UNITS, KEY_UNITS = NH_KEY_BYTES / 16 };

enum { HALF_WORDS = 80 }; /* whole cache lines, with room for a last step to run over */

struct key {
    u64 half[2][HALF_WORDS];
};

/* The first or the second half of each unit in two vectors, in order. */
INLINE vec halves_of(const u8 *in, int second) {
    vec a = load_vector(in), b = load_vector(in + VECTOR_BYTES);
#if VECTOR_BITS == 512
    return _mm512_permutex2var_epi64(a, (vec){0, 2, 4, 6, 8, 10, 12, 14} + second, b);
#else
#if VECTOR_BITS == 256
    vec middle = load_vector(in + 16); /* blends cost less than shuffles across lanes */
    a = _mm256_blend_epi32(a, middle, 0xf0), b = _mm256_blend_epi32(middle, b, 0xf0);
#endif
    return second ? MM(unpackhi_epi64)(a, b) : MM(unpacklo_epi64)(a, b);
#endif
}

void nh_setup(nh_state *state, const u8 *bytes, size_t longest) {
    (void)longest;
    for (int second = 0; second < 2; second++) {
        u64 *half = STATE_AS(struct key, state)->half[second];
        int unit = 0;
        for (; unit + UNITS <= KEY_UNITS; unit += UNITS)
            store_vector((u8 *)(half + unit), halves_of(bytes + 16 * unit, second));
        for (; unit < KEY_UNITS; unit++) half[unit] = load64_le(bytes + 16 * unit + 8 * second);
    }
}

/* `wanted` blanks the units that lie past the message's end. */
INLINE void add_step(vec64 sums[4], const u8 *in, const u64 *key, vec wanted) {
    vec first = halves_of(in, 0), second = halves_of(in, 1);
    UNROLLED
    for (int pass = 0; pass < 4; pass++) {
        vec a = MM(add_epi32)(first, load_vector((const u8 *)(key + pass))) & wanted;
        vec b = MM(add_epi32)(second, load_vector((const u8 *)(key + HALF_WORDS + pass)));
        sums[pass] += (vec64)MM(mul_epu32)(a, b);
        sums[pass] += (vec64)MM(mul_epu32)(MM(shuffle_epi32)(a, 0xf5), MM(srli_epi64)(b, 32));
    }
}

void nh_hash(u8 *out, const u8 *in, size_t length, const nh_state *state) {
    static const int64_t ones_then_zeros[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const u64 *key = (const u64 *)STATE_AS(const struct key, state);
    const u8 *end = in + length / STEP_BYTES * STEP_BYTES;
    vec64 sums[4] = {0};
    NOT_UNROLLED
    for (; in < end; in += STEP_BYTES, key += UNITS) {
        __asm__("" : "+r"(in), "+r"(key)); /* indexed addresses cost Intel an issue slot each */
        add_step(sums, in, key, ~(vec){0});
    }
    if ((length %= STEP_BYTES)) {
        ALIGNED u8 staged[STEP_BYTES] = {0};
        apply_keystream(staged, NULL, in, length);
        add_step(sums, staged, key,
                 load_vector((const u8 *)(ones_then_zeros + 8 - (length + 15) / 16)));
    }
    UNROLLED
    for (int pass = 0; pass < 4; pass++) store64_le(out + 8 * pass, sum_of_words(sums[pass]));
}
