/* Adiantum's hash:  H(T, L) = Poly1305(K_T, |L| || T) + Poly1305(K_L, NH(K_N, pad(L))),
 * with |L| in bits, as 16 bytes. */
#include "group.h"
#include "hash_blocks.h"

enum { HASH_KEY_BYTES = 16 + 16 + NH_KEY_BYTES };

typedef struct {
    poly1305_state tweak;
    nhpoly1305_state message;
} hash_keys;

typedef struct {
    u8 bytes[16];
} tweak_digest;

INLINE void hash_setup(hash_keys *keys, const u8 *key, size_t longest) {
    poly1305_setup_unmasked(&keys->tweak, key, 0); /* tweaks are short */
    nhpoly1305_setup(&keys->message, key + 16, longest);
}

INLINE int takes_tweak(size_t length) { return (void)length, 1; }

INLINE tweak_digest digest_tweak(const u8 *tweak, size_t length, size_t left,
                                 const hash_keys *keys) {
    tweak_digest digest;
    hash_sum sum = {0};
    store_128(digest.bytes, (u64)left << 3, (u64)left >> 61);
    poly1305_absorb(&sum, digest.bytes, 1, &keys->tweak);
    poly1305_finish(digest.bytes, &sum, tweak, length, &keys->tweak);
    return digest;
}

INLINE void hash_left(u8 out[16], const tweak_digest *digest, const u8 *in, size_t length,
                      const hash_keys *keys) {
    nhpoly1305_hash(out, in, length, &keys->message);
    add_128(out, out, digest->bytes);
}

#include "hbsh.h"
