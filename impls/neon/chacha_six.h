/* ChaCha on six blocks, for AArch64's 32 registers. Four blocks with a word in each vector give
 * only four chains of dependent instructions, which leaves a core with a latency of 3 idle for a
 * third of the time. Two more blocks, with a row in each vector, fill the gaps. */
#pragma once

enum { SIX_BYTES = 6 * 64 };

INLINE void round_of_six(vec32 x[16], vec32 y[2][4], int diagonal) {
    vec32 *w[4][6];
    UNROLLED
    for (int i = 0; i < 24; i++) {
        int row = i / 6, chain = i % 6;
        w[row][chain] = chain < 2 ? &y[chain][row] : &x[4 * row + (chain + row * diagonal) % 4];
    }
    quarter_rounds(w[0], w[1], w[2], w[3], 6);
    turn_rows(y, 2, diagonal);
}

INLINE vec32 row_of_block(const lane rows[4], int row, u64 block) {
    return (vec32)((lane64)rows[row] + (lane64){row == COUNTER_ROW ? block : 0, 0});
}

/* Word i of blocks 0 to 3. */
INLINE void spread_row(vec32 x[4], const lane rows[4], int row) {
    UNROLLED
    for (int i = 0; i < 4; i++) x[i] = (vec32){0} + ((const u32 *)rows)[4 * row + i];
    if (row == COUNTER_ROW) advance(x, block_numbers());
}

/* Moves the counter in `rows` on. */
NOT_INLINE void xor_sixes(u8 *out, const u8 *in, size_t turns, lane rows[4]) {
    for (; turns; turns--, out += SIX_BYTES, in = advanced(in, SIX_BYTES)) {
        vec32 x[16], y[2][4];
        UNROLLED
        for (int row = 0; row < 4; row++) {
            spread_row(x + 4 * row, rows, row);
            y[0][row] = row_of_block(rows, row, 4), y[1][row] = row_of_block(rows, row, 5);
        }
        NOT_UNROLLED
        for (int round = 0; round < CPB_ROUNDS; round += 2) {
            round_of_six(x, y, 0);
            round_of_six(x, y, 1);
        }
        __asm__("" : "+r"(rows) : : "memory"); /* the input waits in memory */
        UNROLLED
        for (int row = 0; row < 4; row++) transpose_words(x + 4 * row);
        UNROLLED
        for (int i = 0; i < 24; i++) {
            int block = i / 4, row = i % 4;
            vec32 mixed = block < 4 ? x[4 * row + block] : y[block - 4][row];
            emit(out, in, 16 * i, (vec)(mixed + row_of_block(rows, row, block)));
        }
        rows[COUNTER_ROW] = (lane)row_of_block(rows, COUNTER_ROW, 6);
    }
}
