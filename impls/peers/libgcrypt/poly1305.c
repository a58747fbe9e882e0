/* A Poly1305 key serves one message, so there is no keyed call. */
#include "common.h"
#include "operations.h"
#include "start.h"

int crypto_onetimeauth(u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    static gcry_mac_hd_t mac;
    size_t length = 16;
    if (!mac && gcry_mac_open(&mac, GCRY_MAC_POLY1305, 0, NULL)) return -1;
    int failed = gcry_mac_setkey(mac, key, 32) || gcry_mac_write(mac, in, inlen) ||
                 gcry_mac_read(mac, tag, &length);
    return -failed;
}
