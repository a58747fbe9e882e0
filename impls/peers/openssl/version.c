#include <openssl/crypto.h>
#include <stdio.h>

int main(void) { return puts(OpenSSL_version(OPENSSL_VERSION)) < 0; }
