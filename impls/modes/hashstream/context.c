#include <stdlib.h>

#include "core.h"
#include "hashstream.h"

struct hs_ctx {
    hashstream_keys keys;
    u8 hash[16], nonce[NONCE_BYTES];
};

hs_ctx *hs_ctx_new_and_init(const void *key, size_t keybytes) {
    hs_ctx *ctx = keybytes == 16 ? aligned_alloc(_Alignof(hs_ctx), sizeof *ctx) : NULL;
    if (!ctx) return NULL;
    hashstream_setup(&ctx->keys, key, ANY_LENGTH);
    memset(ctx->nonce, 0xff, sizeof ctx->nonce); /* one before zero */
    hs_hash(ctx, "", 0);
    return ctx;
}

const u8 *hs_hash(hs_ctx *ctx, const void *in, size_t inbytes) {
    hashstream_hash(ctx->hash, inbytes ? in : "", inbytes, &ctx->keys);
    return ctx->hash;
}

const u8 *hs_stream(hs_ctx *ctx, const void *nonce, void *out, size_t outbytes) {
    if (is_too_long(outbytes)) return NULL;
    if (nonce)
        memmove(ctx->nonce, nonce, NONCE_BYTES);
    else
        for (int i = NONCE_BYTES - 1; i >= 0 && !++ctx->nonce[i]; i--) continue;
    if (outbytes) hashstream_xor(out, NULL, outbytes, ctx->hash, ctx->nonce, &ctx->keys);
    return ctx->nonce;
}

const u8 *hs_hashstream(hs_ctx *ctx, const void *nonce, const void *in, size_t inbytes, void *out,
                        size_t outbytes) {
    hs_hash(ctx, in, inbytes);
    return hs_stream(ctx, nonce, out, outbytes);
}

void hs_ctx_zero_and_free(hs_ctx *ctx) {
    if (ctx) wipe(ctx, sizeof *ctx);
    free(ctx);
}
