#include "ref/aes/sliced.h"
#include "xex_blocks.h"

void xex_setup(xex_state *state, const u8 *key) {
    expand_key(STATE_AS(struct schedule, state), key);
}

#include "batches.h"
