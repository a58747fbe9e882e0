/* Hashstream, a pseudorandom function with input and output of any length (Krovetz, 2018).
 *
 * The bytes are cpb's reconstruction, and are not claimed to match the author's code. This is
 * research code. `cpb library` writes this header and a library for one of the three functions.
 * Nonces have 12 bytes in Hashstream/PC and 16 in Hashstream/GA. One thread may use a context. */
#ifndef HASHSTREAM_H
#define HASHSTREAM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct hs_ctx hs_ctx;

/* Null if keybytes is not 16, or if there is no memory. */
hs_ctx *hs_ctx_new_and_init(const void *key, size_t keybytes);

/* Hashes, and keeps the 16-byte hash in the context. The hash is KEY MATERIAL: together with its
 * message it gives away the hash key. */
const unsigned char *hs_hash(hs_ctx *ctx, const void *in, size_t inbytes);

/* Writes output from the nonce and the last hash, which at first is that of the empty message.
 * A null nonce is the one before plus 1, big-endian, and zero at first. Returns the nonce used, or
 * null with nothing written if Hashstream/PC is asked for more than 2^38 bytes. */
const unsigned char *hs_stream(hs_ctx *ctx, const void *nonce, void *out, size_t outbytes);

/* hs_hash, then hs_stream. */
const unsigned char *hs_hashstream(hs_ctx *ctx, const void *nonce, const void *in, size_t inbytes,
                                   void *out, size_t outbytes);

void hs_ctx_zero_and_free(hs_ctx *ctx);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
