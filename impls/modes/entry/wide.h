/* crypto_wide's five calls, from a file's `wide_state`, wide_setup and wide_permute. wide_setup is
 * told the longest message, and wide_permute returns -1 for a tweak length that it does not take.
 */
#pragma once

#include "lengths.h"
#include "xex_blocks.h"

const cpb_length cpb_state_bytes = sizeof(wide_state);

int crypto_wide_beforenm(u8 *state, const u8 *key) {
    wide_setup((wide_state *)state, key, SIZE_MAX);
    return 0;
}

static int permute_keyed(u8 *out, const u8 *in, cpb_length inlen, const u8 *tweak,
                         cpb_length tweaklen, const void *state, enum direction direction) {
    return takes_length(inlen) ? wide_permute(out, in, inlen, tweak, tweaklen, state, direction)
                               : -1;
}

static int permute_once(u8 *out, const u8 *in, cpb_length inlen, const u8 *tweak,
                        cpb_length tweaklen, const u8 *key, enum direction direction) {
    wide_state state;
    wide_setup(&state, key, inlen);
    return permute_keyed(out, in, inlen, tweak, tweaklen, &state, direction);
}

#define WIDE_CALL(name, how, direction)                                                            \
    int name(u8 *out, const u8 *in, cpb_length inlen, const u8 *tweak, cpb_length tweaklen,        \
             const u8 *key) {                                                                      \
        return how(out, in, inlen, tweak, tweaklen, key, direction);                               \
    }

WIDE_CALL(crypto_wide_encrypt, permute_once, ENCRYPT)
WIDE_CALL(crypto_wide_decrypt, permute_once, DECRYPT)
WIDE_CALL(crypto_wide_encrypt_afternm, permute_keyed, ENCRYPT)
WIDE_CALL(crypto_wide_decrypt_afternm, permute_keyed, DECRYPT)
