/* Prints the CPU features that OpenSSL and libgcrypt believe they have. */
#include <openssl/crypto.h>

#include "peers/libgcrypt/start.h"

int main(void) {
    return printf("%s\n%s\n", OPENSSL_info(OPENSSL_INFO_CPU_SETTINGS),
                  gcry_get_config(0, "hwflist")) < 0;
}
