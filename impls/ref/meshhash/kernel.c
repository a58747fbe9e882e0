/* Whole blocks, with the pipes in registers.
 *
 * A vector multiplies 64-bit words no faster than the integer unit, but beside it. So with many
 * pipes, over half of them go into vectors. Lane l of vector v holds pipe VECTORS l + v:
 * a pipe's neighbour is then in the same lane of the next vector, and a round has one shuffle. */
#include "steps.h"

#if CPB_PIPES <= 9 && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns2") /* the order written is 4% faster on Zen 3 */
#endif

#if (defined(CPB_LEVEL_AVX2) || defined(CPB_LEVEL_AVX512)) && CPB_PIPES >= 16 && !CPB_FEEDBACK
#ifdef CPB_LEVEL_AVX512
enum { LANES = 8, VECTORS = (PIPES - 1) * 3 / 4 / LANES };
#else
enum { LANES = 4, VECTORS = PIPES * 5 / 8 / LANES };
#endif
typedef u64 words __attribute__((vector_size(8 * LANES)));

INLINE void absorb_block(u64 x[PIPES], struct meshhash *h, const u8 *in) {
    (void)h;
    words y[VECTORS] = {0}, lane = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++) lane[l] = l;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        words gathered = {0};
        UNROLLED
        for (int l = 0; l < LANES; l++) gathered[l] = x[VECTORS * l + v];
        y[v] = gathered;
    }
    NOT_UNROLLED
    for (int round = 0; round < PIPES; round++) {
        u64 data = word_at(in, round), first = y[0][0];
        words wrapped = {0};
        UNROLLED
        for (int l = 0; l < LANES; l++) wrapped[l] = y[0][(l + 1) % LANES];
        wrapped[LANES - 1] = x[VECTORS * LANES];
        UNROLLED
        for (int v = 0; v < VECTORS; v++) {
            words pipe = lane * VECTORS + v;
            words z = y[v] ^ ((pipe * pipe_constant(1) & WORD_MASK) ^ data);
            z = ROTATE_RIGHT(z, pipe * ROTATION);
            APPLY_SBOX(z);
            y[v] = (z + (v + 1 < VECTORS ? y[(v + 1) % VECTORS] : wrapped)) & WORD_MASK;
        }
        round_from(x, VECTORS * LANES, first, data);
    }
    UNROLLED
    for (int i = 0; i < VECTORS * LANES; i++) x[i] = y[i % VECTORS][i / VECTORS];
}
#elif CPB_PIPES <= 9
/* Multiplications and rotations fill the integer unit, so the vector unit adds the constants. */
INLINE void absorb_block(u64 x[PIPES], struct meshhash *h, const u8 *in) {
    typedef u64 pair __attribute__((vector_size(16)));
    pair inputs[PIPES][(PIPES + 1) / 2];
    UNROLLED
    for (int round = 0; round < PIPES; round++) {
        UNROLLED
        for (int i = 1; i < PIPES; i += 2)
            inputs[round][i / 2] =
                (pair){pipe_constant(i), pipe_constant(i + 1)} ^ word_at(in, round);
    }
    __asm__("" : "+m"(inputs));
    UNROLLED
    for (int round = 0; round < PIPES; round++) {
        u64 first = x[0];
        UNROLLED
        for (int i = 0; i < PIPES; i++) {
            u64 input = i ? ((u64 *)inputs[round])[i - 1] : word_at(in, round);
            x[i] = (turned(x[i] ^ input, i) + (i + 1 < PIPES ? x[i + 1] : first)) & WORD_MASK;
        }
        keep_feedback(h, round, x);
    }
}
#else
INLINE void absorb_block(u64 x[PIPES], struct meshhash *h, const u8 *in) {
    NOT_UNROLLED
    for (int round = 0; round < PIPES; round++) {
        mesh_round(x, word_at(in, round));
        keep_feedback(h, round, x);
    }
}
#endif

INLINE void output_block(u64 x[PIPES], struct meshhash *h, u8 *out) {
    NOT_UNROLLED
    for (int round = 0; round < PIPES; round++) {
        mesh_round(x, 0);
        keep_feedback(h, round, x);
        out[round] = output_byte(x);
    }
}

INLINE void run_blocks(struct meshhash *h, const u8 *in, u8 *out, size_t blocks, int absorbs) {
    u64 x[PIPES];
    EACH_PIPE
    for (int i = 0; i < PIPES; i++) x[i] = h->x[i];
    for (; blocks; blocks--) {
        if (absorbs)
            absorb_block(x, h, in), in += BLOCK_BYTES;
        else
            output_block(x, h, out), out += PIPES;
        end_block(x, h);
    }
    EACH_PIPE
    for (int i = 0; i < PIPES; i++) h->x[i] = x[i];
}

size_t meshhash_blocks(struct meshhash *h, const u8 *in, u8 *out, size_t blocks) {
    if (in)
        run_blocks(h, in, NULL, blocks, 1);
    else
        run_blocks(h, NULL, out, blocks, 0);
    return blocks;
}
