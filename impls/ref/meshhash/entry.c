/* crypto_hash, or crypto_auth with a key. Key setup is the paper's "initialisation". */
#include "api.h"
#include "modes/entry/pieces.h"
#include "operations.h"
#include "steps.h"

static int digest(u8 *out, const u8 *in, cpb_length inlen, struct meshhash *h) {
    for (size_t piece; (piece = next_piece(inlen)); in += piece, inlen -= piece)
        meshhash_update(h, in, 8 * (u64)piece);
    meshhash_final(h, 8 * CRYPTO_BYTES);
    meshhash_output(h, out, CRYPTO_BYTES);
    return 0;
}

#ifndef CRYPTO_KEYBYTES
int crypto_hash(u8 *out, const u8 *in, cpb_length inlen) {
    struct meshhash h;
    meshhash_init(&h, NULL, 0, NULL);
    return digest(out, in, inlen, &h);
}
#else
struct keyed {
    struct meshhash h;
    u8 key[CRYPTO_KEYBYTES];
};

const cpb_length cpb_state_bytes = sizeof(struct keyed);

int crypto_auth_beforenm(u8 *state, const u8 *key) {
    struct keyed *keyed = (struct keyed *)state;
    if (CRYPTO_KEYBYTES) memcpy(keyed->key, key, CRYPTO_KEYBYTES);
    meshhash_init(&keyed->h, key, CRYPTO_KEYBYTES / 8, NULL);
    keyed->h.key = NULL; /* the state may move */
    return 0;
}

int crypto_auth_afternm(u8 *out, const u8 *in, cpb_length inlen, const u8 *state) {
    const struct keyed *keyed = (const struct keyed *)state;
    struct meshhash h = keyed->h;
    h.key = keyed->key;
    return digest(out, in, inlen, &h);
}

int crypto_auth(u8 *out, const u8 *in, cpb_length inlen, const u8 *key) {
    struct keyed keyed; /* with a copy of the key, which the output may overwrite */
    crypto_auth_beforenm((u8 *)&keyed, key);
    return crypto_auth_afternm(out, in, inlen, (const u8 *)&keyed);
}
#endif
