/* libsodium picks its kernels in sodium_init, and runs plain C without it. */
#pragma once

#include <sodium/core.h>
#include <stdlib.h>

__attribute__((constructor)) static void start_libsodium(void) {
    if (sodium_init() < 0) abort();
}
