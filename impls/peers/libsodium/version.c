#include <sodium/version.h>
#include <stdio.h>

int main(void) { return printf("libsodium %s\n", sodium_version_string()) < 0; }
