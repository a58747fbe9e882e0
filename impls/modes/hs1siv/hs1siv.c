/* HS1-SIV v2, by Ted Krovetz, with CPB_LANES hash lanes and CPB_ROUNDS rounds of ChaCha:
 *
 *     T = HS1(pad64(A) || pad16(M) || |A| || |M|, N)      C = M + HS1(T, N) without its first block
 *
 * where HS1(X, N) is the ChaCha stream of nonce N under the stream key plus the hash of X. */
#include "api.h"
#include "hs1_blocks.h"
#include "stream_blocks.h"

enum { TAG_BYTES = CRYPTO_ABYTES, NH_WORDS = 4 * CPB_LANES + 12, IS_COMPRESSED = CPB_LANES > 4 };
enum { SUBKEY_BYTES = 32 + 4 * NH_WORDS + 8 * CPB_LANES + IS_COMPRESSED * 24 * CPB_LANES };

typedef struct {
    hs1_key hash;
    u8 stream_key[32];
    u64 compressor[3 * CPB_LANES];
} aead_state;

INLINE void aead_setup(aead_state *state, const u8 *key, size_t longest) {
    (void)longest;
    static const u8 nonce[12] = {CRYPTO_KEYBYTES, 0,         TAG_BYTES,      0,
                                 CPB_ROUNDS,      CPB_LANES, HS1_BLOCK_BYTES};
    u8 repeated[32], subkeys[SUBKEY_BYTES];
    for (int at = 0; at < 32; at += CRYPTO_KEYBYTES) memcpy(repeated + at, key, CRYPTO_KEYBYTES);
    chacha_ietf_xor(subkeys, NULL, sizeof subkeys, repeated, nonce, 0);

    const u8 *nh = subkeys + 32, *polynomial = nh + 4 * NH_WORDS,
             *compressor = polynomial + 8 * CPB_LANES;
    memcpy(state->stream_key, subkeys, 32);
    state->hash = (hs1_key){.lanes = CPB_LANES};
    for (int i = 0; i < CPB_LANES; i++) {
        for (int j = 0; j < 16; j++) state->hash.nh[j][i] = load32_le(nh + 4 * (4 * i + j));
        state->hash.polynomial[i] = load64_le(polynomial + 8 * i) & HS1_NH_MASK;
    }
    for (int i = 0; IS_COMPRESSED && i < 3 * CPB_LANES; i++)
        state->compressor[i] = load64_le(compressor + 8 * i);
}

struct sums {
    u64 lane[HS1_LANES];
};

static const struct sums EMPTY = {{1, 1, 1, 1, 1, 1, 1, 1}};

/* Absorbs the whole blocks, and leaves the rest in `rest` with zeros after it. */
static size_t absorb_whole(struct sums *sums, u8 *rest, const u8 *in, size_t length,
                           const aead_state *state) {
    size_t left = length % HS1_BLOCK_BYTES;
    if (length > left) hs1_absorb(sums->lane, in, length - left, &state->hash);
    if (left) apply_keystream(rest, NULL, in + length - left, left);
    return left;
}

static void derive_key(u8 key[32], const struct sums *sums, const aead_state *state) {
    u8 hash[32] = {0};
    for (int i = 0; i < CPB_LANES; i++) {
        u64 h = sums->lane[i];
        h = (h + ((h + 1) >> 61)) & HS1_PRIME; /* h < 2 p, and h - p = h + 1 - 2^61 */
        const u64 *k = state->compressor + 3 * i;
        if (IS_COMPRESSED)
            store32_le(hash + 4 * i, (k[0] + k[1] * (u32)h + k[2] * (h >> 32)) >> 32);
        else
            store64_le(hash + 8 * i, h);
    }
    apply_keystream(key, hash, state->stream_key, 32);
}

INLINE struct sums hash_associated(const u8 *ad, size_t length, const aead_state *state) {
    struct sums sums = EMPTY;
    u8 rest[HS1_BLOCK_BYTES] = {0};
    if (absorb_whole(&sums, rest, ad, length, state))
        hs1_absorb(sums.lane, rest, sizeof rest, &state->hash);
    return sums;
}

INLINE void make_tag(u8 *tag, struct sums sums, const u8 *m, size_t length, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    u8 rest[HS1_BLOCK_BYTES + 16] = {0}, key[32];
    size_t padded = (absorb_whole(&sums, rest, m, length, state) + 15) / 16 * 16;
    store64_le(rest + padded, ad_length);
    store64_le(rest + padded + 8, length);
    hs1_absorb(sums.lane, rest, padded + 16, &state->hash);
    derive_key(key, &sums, state);
    chacha_ietf_xor(tag, NULL, TAG_BYTES, key, nonce, 0);
}

INLINE void xor_message(u8 *out, const u8 *in, size_t length, const u8 *tag, const u8 *nonce,
                        const aead_state *state) {
    struct sums sums = EMPTY;
    u8 padded[32] = {0}, key[32];
    memcpy(padded, tag, TAG_BYTES);
    hs1_absorb(sums.lane, padded, TAG_BYTES, &state->hash);
    derive_key(key, &sums, state);
    chacha_ietf_xor(out, in, length, key, nonce, 1);
}

typedef struct sums associated_sum;
#include "modes/siv.h"
