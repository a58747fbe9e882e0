#include <gcrypt.h>
#include <stdio.h>

int main(void) { return printf("libgcrypt %s\n", gcry_check_version(NULL)) < 0; }
