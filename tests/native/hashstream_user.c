#include <hashstream.h>
#include <stdio.h>
#include <string.h>

static unsigned char out[40];

static void show(const unsigned char *nonce_used) {
    for (size_t i = 0; nonce_used && i < sizeof out; i++) printf("%02x", out[i]);
    puts("");
}

int main(void) {
    unsigned char all_ones[16];
    memset(all_ones, 0xff, sizeof all_ones);
    hs_ctx *ctx = hs_ctx_new_and_init("sixteen byte key", 16);
    if (!ctx || hs_ctx_new_and_init("too short", 9)) return 1;
    show(hs_stream(ctx, NULL, out, sizeof out));
    hs_hash(ctx, "abc", 3);
    show(hs_stream(ctx, NULL, out, sizeof out));
    show(hs_stream(ctx, all_ones, out, sizeof out));
    show(hs_stream(ctx, NULL, out, sizeof out));
    show(hs_hashstream(ctx, NULL, NULL, 0, out, sizeof out));
    hs_ctx_zero_and_free(ctx);
    hs_ctx_zero_and_free(NULL);
    return 0;
}
