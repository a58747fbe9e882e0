/* crypto_wide from an adaptor's set_key and xts. */
#pragma once

#include "shared_context.h"
#include "xex_blocks.h"

static int xts(u8 *out, const u8 *in, size_t length, const u8 tweak[16], enum direction direction);

typedef peer_state wide_state;
#define wide_setup(state, key, longest) peer_setup(state, key)

INLINE int wide_permute(u8 *out, const u8 *in, size_t length, const u8 *tweak, size_t tweak_length,
                        const wide_state *state, enum direction direction) {
    return tweak_length != 16 || use_state(state) || xts(out, in, length, tweak, direction) ? -1
                                                                                            : 0;
}

#include "modes/entry/wide.h"
