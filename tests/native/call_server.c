/* Usage: call_server LIBRARY [STREAM_FUNCTION]
 *
 * Makes a library's one-shot calls for a process of another architecture. A number is 8 bytes,
 * little-endian, and a string is its length and then its bytes. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "worker.h"

enum { STREAM_AT_COUNTER = 2, LONGEST = 1 << 17 };
typedef void stream_function(u8 *, const u8 *, size_t, const u8 *, u64, u64);

static u64 read_number(void) {
    u8 bytes[8];
    if (fread(bytes, 8, 1, stdin) != 1) exit(0);
    return load64_le(bytes);
}

static u64 read_string(u8 *out) {
    u64 length = read_number();
    if (length > LONGEST || fread(out, 1, length, stdin) != length) exit(1);
    return length;
}

static void write_number(u64 number) {
    u8 bytes[8];
    store64_le(bytes, number);
    fwrite(bytes, 8, 1, stdout);
}

int main(int argc, char **argv) {
    static u8 buffers[ROLES][LONGEST + 64];
    void *library = dlopen(argv[1], RTLD_NOW);
    struct binding b;
    ((describe_call *)dlsym(library, "cpb_describe"))(&b);
    write_number(b.key_bytes), write_number(b.nonce_bytes), write_number(b.output_bytes);
    while (!fflush(stdout)) {
        u64 call = read_number();
        struct arguments a = {buffers[OUT],
                              buffers[IN],
                              buffers[EXTRA],
                              buffers[NONCE],
                              buffers[SECRET_NONCE],
                              buffers[KEY],
                              read_number(),
                              0,
                              0};
        a.in_length = read_string(a.in), a.extra_length = read_string(a.extra);
        read_string(a.nonce), read_string(a.key);
        int status = 0;
        if (call == STREAM_AT_COUNTER)
            ((stream_function *)dlsym(library, argv[argc - 1]))(
                a.out, NULL, a.out_length, a.key, load64_le(a.nonce), load64_le(a.nonce + 8));
        else
            status = b.calls[call][ONESHOT](&a, 1);
        write_number(status != 0), write_number(status ? 0 : a.out_length);
        if (!status) fwrite(a.out, 1, a.out_length, stdout);
    }
}
