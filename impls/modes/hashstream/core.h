/* Hashstream: hash the message, then feed the hash and the nonce to a stream cipher.
 * The bytes are cpb's reconstruction, and are not claimed to match the author's code.
 *
 *     PC:       h = Poly1305(r, M)     output = ChaCha20(k + h, N)
 *     GA:       h = GHASH(H, M)        output = CTR(k2, V), with V = AES(k1, h + N)
 *     GAREKEY:  the same h and V       output = CTR(V, 0)
 *
 * The subkeys are the first 48 bytes of the cipher's own stream under the user's key. */
#pragma once

#include "hash_blocks.h"
#include "stream_blocks.h"

#ifdef CPB_KIND_PC
enum { NONCE_BYTES = 12 };
#define MOST_OUTPUT_BYTES (1ull << 38)
#define HASH_BLOCK poly1305

typedef struct {
    poly1305_state hash;
    u8 key[32];
} hashstream_keys;

INLINE void hashstream_setup(hashstream_keys *keys, const u8 key[16], size_t longest) {
    static const u8 nonce[NONCE_BYTES] = {16};
    u8 padded[32] = {0}, subkeys[48];
    memcpy(padded, key, 16);
    chacha_ietf_xor(subkeys, NULL, sizeof subkeys, padded, nonce, 0);
    poly1305_setup_unmasked(&keys->hash, subkeys, longest);
    memcpy(keys->key, subkeys + 16, 32);
}

INLINE void hashstream_xor(u8 *out, const u8 *in, size_t length, const u8 h[16], const u8 *nonce,
                           const hashstream_keys *keys) {
    u8 key[32];
    apply_keystream(key, h, keys->key, 16);
    memcpy(key + 16, keys->key + 16, 16);
    chacha_ietf_xor(out, in, length, key, nonce, 0);
}
#else
enum { NONCE_BYTES = 16 };
#define MOST_OUTPUT_BYTES (1ull << 63)
#define HASH_BLOCK ghash

typedef struct {
    ghash_state hash;
    aes_state mixing, streaming;
} hashstream_keys;

static const u8 ZERO_BLOCK[16];

INLINE void hashstream_setup(hashstream_keys *keys, const u8 key[16], size_t longest) {
    u8 subkeys[48];
    aes_setup(&keys->mixing, key);
    aes_ctr_xor(subkeys, NULL, sizeof subkeys, ZERO_BLOCK, &keys->mixing);
    ghash_setup(&keys->hash, subkeys, longest);
    aes_setup(&keys->mixing, subkeys + 16);
#ifndef CPB_KIND_GAREKEY
    aes_setup(&keys->streaming, subkeys + 32);
#endif
}

INLINE void hashstream_xor(u8 *out, const u8 *in, size_t length, const u8 h[16], const u8 *nonce,
                           const hashstream_keys *keys) {
    u8 v[16];
    apply_keystream(v, h, nonce, 16);
    aes_encrypt_block(v, v, &keys->mixing);
#ifdef CPB_KIND_GAREKEY
    aes_state fresh;
    aes_setup(&fresh, v);
    aes_ctr_xor(out, in, length, ZERO_BLOCK, &fresh);
#else
    aes_ctr_xor(out, in, length, v, &keys->streaming);
#endif
}
#endif

INLINE int is_too_long(u64 output_bytes) { return output_bytes > MOST_OUTPUT_BYTES; }

INLINE void hashstream_hash(u8 h[16], const u8 *in, size_t length, const hashstream_keys *keys) {
    JOIN(HASH_BLOCK, _hash)(h, in, length, &keys->hash);
}
