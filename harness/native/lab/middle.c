/* Usage: middle SEED PIPE...   A three-block message whose last round leaves these pipes.
 *
 * Backwards, a round is undone by guessing the old pipe 0: each further pipe follows, and the guess
 * is right if the ring closes. The last step back fixes pipe 0 at zero and guesses the data
 * instead. Forwards, a word steers pipe 0 to zero. The sides then meet in P - 1 words, not P: with
 * 2^((P - 2) w / 2) stored states, each takes about 2^(P w / 2) steps. It needs P >= 4, w <= 16. */
#include "search.h"

enum { WORDS = 1 << WORD_BITS, MESSAGE_WORDS = 3 * PIPES };
enum { BACK = (PIPES + 1) / 2, MEETING = MESSAGE_WORDS - BACK }; /* words on either side */
enum {
    STORED_BITS = (PIPES - 2) * WORD_BITS / 2,
    SLOT_BITS = STORED_BITS + 1,
    SIEVE_BITS = STORED_BITS + 5
};

static uint16_t turn_of[PIPES][WORDS], unturn_of[WORDS];
static u64 message[MESSAGE_WORDS], seed, stored, steps[2];
static u8 sieve[1 << SIEVE_BITS >> 3];
static struct entry {
    u64 state; /* pipes 1 and later under a 1 bit, or 0 if the slot is free */
    uint16_t words[BACK];
} table[1 << SLOT_BITS];

INLINE u64 turn(u64 x, int pipe, u64 data) { return turn_of[pipe][x ^ data]; }
INLINE u64 hash_of(u64 state, int bits) { return state * 0x9e3779b97f4a7c15 >> (64 - bits); }

static struct entry *slot_for(u64 state) {
    u64 slot = hash_of(state, SLOT_BITS);
    while (table[slot].state && table[slot].state != state) slot = (slot + 1) % (1 << SLOT_BITS);
    return &table[slot];
}

static void store(const u64 x[PIPES]) {
    u64 state = 1;
    for (int i = 1; i < PIPES; i++) state = state << WORD_BITS | x[i];
    struct entry *entry = slot_for(state);
    entry->state = state, stored++;
    for (int i = 0; i < BACK; i++) entry->words[i] = message[MEETING + i];
    sieve[hash_of(state, SIEVE_BITS) / 8] |= 1 << hash_of(state, SIEVE_BITS) % 8;
    if (stored % 1024 == 0) doing("undoing rounds");
}

INLINE int undoes(u64 old[PIPES], const u64 x[PIPES], u64 first, u64 data) {
    u64 pipe = first;
    UNROLLED
    for (int i = 0; i < PIPES; i++) old[i] = pipe, pipe = (x[i] - turn(pipe, i, data)) & WORD_MASK;
    return pipe == first;
}

/* `x` is the state after message word `at`. */
static void go_back(const u64 x[PIPES], int at) {
    u64 old[PIPES], offset = next_random(&seed), guesses = at == MEETING ? 1 : WORDS;
    for (u64 i = 0; i < WORDS && !(stored >> STORED_BITS); i++, steps[0] += guesses) {
        u64 data = (i + offset) & WORD_MASK;
        for (u64 first = 0; first < guesses; first++) {
            if (!undoes(old, x, first, data)) continue;
            message[at] = data;
            if (at > MEETING)
                go_back(old, at - 1);
            else
                store(old);
        }
    }
}

/* Random words, then every value of one more, and the word that steers. */
static int go_forward(void) {
    struct meshhash h = {0};
    for (int at = 0; at < MEETING - 2; at++) {
        mesh_round(h.x, message[at] = next_random(&seed) & WORD_MASK);
        keep_feedback(&h, at % PIPES, h.x);
        if (at % PIPES == PIPES - 1) end_block(h.x, &h);
    }
    for (u64 data = 0; data < WORDS; data++) {
        u64 y[PIPES], state = 1;
        UNROLLED
        for (int i = 0; i < PIPES; i++)
            y[i] = (turn(h.x[i], i, data) + h.x[(i + 1) % PIPES]) & WORD_MASK;
        u64 steering = y[0] ^ unturn_of[-y[1] & WORD_MASK];
        UNROLLED
        for (int i = 1; i < PIPES; i++)
            state =
                state << WORD_BITS | ((turn(y[i], i, steering) + y[(i + 1) % PIPES]) & WORD_MASK);
        if (!(sieve[hash_of(state, SIEVE_BITS) / 8] >> hash_of(state, SIEVE_BITS) % 8 & 1))
            continue;
        const struct entry *entry = slot_for(state);
        if (!entry->state) continue;
        message[MEETING - 2] = data, message[MEETING - 1] = steering, steps[1] += data + 1;
        for (int i = 0; i < BACK; i++) message[MEETING + i] = entry->words[i];
        return 1;
    }
    steps[1] += WORDS;
    return 0;
}

int main(int count, char **arguments) {
    worker_start();
    u64 target[PIPES];
    seed = argument(arguments, 1);
    for (int i = 0; i < PIPES; i++) target[i] = argument(arguments, count - PIPES + i);
    for (u64 v = 0; v < WORDS; v++) {
        unturn_of[v] = inverse_sbox(v);
        for (int i = 0; i < PIPES; i++) turn_of[i][v] = mixed(v, i, 0);
    }
    go_back(target, MESSAGE_WORDS - 1);
    while (stored && !go_forward())
        if (steps[1] % (1 << 24) == 0) doing("searching forwards");
    for (int i = 0; stored && i < MESSAGE_WORDS; i++) record("word %" PRIu64, message[i]);
    record("work %" PRIu64 " %" PRIu64 " %" PRIu64, steps[0], steps[1], stored);
    worker_finish();
}
