/* MeshHash, incrementally. It is broken: use it for research only.
 *
 * The number of pipes and the rest of the design are fixed when the library is compiled. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/* meshhash_bytes() of the caller's memory, aligned to 8. A copy continues on its own. */
struct meshhash;
size_t meshhash_bytes(void);

/* Sees the pipes after each step. */
enum meshhash_step { MESHHASH_ROUND, MESHHASH_BLOCK_END, MESHHASH_STIR, MESHHASH_OUTPUT_ROUND };
typedef void meshhash_observer(enum meshhash_step step, const uint64_t *pipes);

/* The key is whole words, perhaps none, and must outlive the context. `observer` may be null. */
void meshhash_init(struct meshhash *h, const uint8_t *key, size_t key_words,
                   meshhash_observer *observer);
/* Any number of bits, each byte from its top. The next piece follows the last bit of this one. */
void meshhash_update(struct meshhash *h, const uint8_t *in, uint64_t bits);
/* Ends the message. A `digest_bits` of 0 is the stream mode. */
void meshhash_final(struct meshhash *h, unsigned digest_bits);
/* The next bytes of the digest or stream. */
void meshhash_output(struct meshhash *h, uint8_t *out, size_t length);

/* For research: the pipes, which the caller may overwrite, and the S-box. */
uint64_t *meshhash_pipes(struct meshhash *h);
void meshhash_sbox(uint64_t *words, size_t count);

#pragma GCC visibility pop
