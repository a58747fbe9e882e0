/* libgcrypt finds the CPU's features in gcry_check_version, and runs plain C without it. */
#pragma once

#include <gcrypt.h>
#include <stdio.h>
#include <stdlib.h>

/* For --features. One name a call, since a release refuses the names that it does not know. */
static void turn_features_off(void) {
    const char *names = getenv("CPB_GCRYPT_WITHOUT");
    char name[64];
    for (int used; names && sscanf(names, "%63s%n", name, &used) == 1; names += used)
        gcry_control(GCRYCTL_DISABLE_HWF, name, NULL);
}

__attribute__((constructor)) static void start_libgcrypt(void) {
    if (gcry_control(GCRYCTL_INITIALIZATION_FINISHED_P)) return;
    turn_features_off();
    gcry_check_version(NULL);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
}
