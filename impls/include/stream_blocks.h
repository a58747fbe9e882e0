/* The stream ciphers and AES as building blocks. Each backend defines these functions.
 *
 * A NAME_xor call adds keystream to `in`, or writes the keystream itself if `in` is null. It reads
 * its key and counter before it writes, and `out` may equal `in`. All but lengths is secret. */
#pragma once

#include "common.h"

/* The four words of the state that are neither key nor constant, as two little-endian numbers. The
 * block counter has 64 bits and wraps modulo 2^64. RFC 8439's layout is the same with the first
 * four bytes of its nonce in the counter's high half, for up to 2^32 blocks. */
void chacha_xor(u8 *out, const u8 *in, size_t length, const u8 key[32], u64 counter, u64 nonce);
void salsa20_xor(u8 *out, const u8 *in, size_t length, const u8 key[32], u64 counter, u64 nonce);
/* XChaCha's subkey. */
void hchacha(u8 out[32], const u8 key[32], const u8 nonce[16]);

/* The key's size is the backend's parameter CPB_KEY_BITS. */
typedef struct {
    ALIGNED u8 opaque[960];
} aes_state;

void aes_setup(aes_state *state, const u8 *key);
void aes_encrypt_block(u8 out[16], const u8 in[16], const aes_state *state);
/* The counter block is one 128-bit big-endian number, and wraps modulo 2^128. */
void aes_ctr_xor(u8 *out, const u8 *in, size_t length, const u8 counter[16],
                 const aes_state *state);

/* out = in + keystream, or the keystream if `in` is null. */
INLINE void apply_keystream(u8 *out, const u8 *in, const u8 *keystream, size_t length) {
    typedef u64 pair __attribute__((vector_size(16), aligned(1), may_alias));
    size_t at = 0;
    NOT_UNROLLED
    for (; at + 16 <= length; at += 16) {
        pair piece = *(const pair *)(keystream + at);
        if (in) piece ^= *(const pair *)(in + at);
        *(pair *)(out + at) = piece;
        __asm__("" : "+r"(at)); /* or the loop becomes a call of memcpy */
    }
    UNROLLED
    for (size_t size = 8; size; size /= 2) {
        if (!(length & size)) continue;
        u64 piece = 0, text = 0;
        memcpy(&piece, keystream + at, size);
        if (in) memcpy(&text, in + at, size);
        piece ^= text;
        memcpy(out + at, &piece, size);
        at += size;
    }
}

/* A message pointer that may be null, moved on. */
INLINE const u8 *advanced(const u8 *in, size_t bytes) { return in ? in + bytes : NULL; }

INLINE void add_to_counter(u8 out[16], const u8 counter[16], u64 blocks) {
    u64 low = load64_be(counter + 8) + blocks, high = load64_be(counter) + (low < blocks);
    store64_be(out, high);
    store64_be(out + 8, low);
}

INLINE void chacha_ietf_xor(u8 *out, const u8 *in, size_t length, const u8 key[32],
                            const u8 nonce[12], u32 block) {
    chacha_xor(out, in, length, key, block | (u64)load32_le(nonce) << 32, load64_le(nonce + 4));
}

INLINE void xchacha_xor(u8 *out, const u8 *in, size_t length, const u8 key[32],
                        const u8 nonce[24]) {
    u8 subkey[32];
    hchacha(subkey, key, nonce);
    chacha_xor(out, in, length, subkey, 0, load64_le(nonce + 16));
}
