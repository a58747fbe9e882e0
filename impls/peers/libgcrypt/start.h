/* libgcrypt finds the CPU's features in gcry_check_version, and runs plain C without it. */
#pragma once

#include <gcrypt.h>

__attribute__((constructor)) static void start_libgcrypt(void) {
    if (gcry_control(GCRYCTL_INITIALIZATION_FINISHED_P)) return;
    gcry_check_version(NULL);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
}
