#include "common.h"
#include "operations.h"
#include "start.h"

int crypto_hash(u8 *out, const u8 *in, cpb_length inlen) {
    gcry_md_hash_buffer(JOIN(GCRY_MD_SHA, CPB_SHA), out, in, inlen);
    return 0;
}
