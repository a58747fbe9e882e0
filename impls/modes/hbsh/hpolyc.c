/* HPolyC's hash:  H(T, L) = Poly1305(K_H, pad(|T| || T) || L),  with |T| in bits, as 4 bytes. */
#include "group.h"
#include "hash_blocks.h"

enum { HASH_KEY_BYTES = 16 };

typedef poly1305_state hash_keys;
typedef hash_sum tweak_digest;

#define hash_setup poly1305_setup_unmasked

INLINE int takes_tweak(size_t length) { return length < 1 << 29; }

INLINE tweak_digest digest_tweak(const u8 *tweak, size_t length, size_t left,
                                 const hash_keys *keys) {
    (void)left;
    hash_sum sum = {0};
    u8 block[16] = {0};
    size_t done = smaller(length, 12), blocks = (length - done) / 16;
    store32_le(block, 8 * length);
    if (done) memcpy(block + 4, tweak, done);
    poly1305_absorb(&sum, block, 1, keys);
    if (blocks) poly1305_absorb(&sum, tweak + done, blocks, keys);
    done += 16 * blocks;
    if (done < length) {
        memset(block, 0, sizeof block);
        memcpy(block, tweak + done, length - done);
        poly1305_absorb(&sum, block, 1, keys);
    }
    return sum;
}

#define hash_left poly1305_finish

#include "hbsh.h"
