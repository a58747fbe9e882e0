/* Both operands are in registers, since recent Intel cores fold chains of `add reg, imm`. */
#include "yardsticks.h"

#include "common.h"

#define OPAQUE(x) __asm__ volatile("" : "+r"(x))

INLINE int run_chains(unsigned long steps, int chains, int multiply) {
    unsigned long values[6] = {1, 2, 3, 4, 5, 6}, operand = 3;
    OPAQUE(operand);
    for (; steps; steps--) {
#pragma GCC unroll 96
        for (int i = 0; i < YARDSTICK_OPERATIONS; i++) {
            unsigned long value = values[i % chains];
            value = multiply ? value * operand : value + operand;
            OPAQUE(value);
            values[i % chains] = value;
        }
    }
    return 0;
}

ALIGNED int addition_chain(struct arguments *unused, unsigned long long steps) {
    (void)unused;
    return run_chains(steps, 1, 0);
}

/* Multiplication takes a fixed time on x86; some ARM cores finish it early. */
ALIGNED int calibration_chain(struct arguments *unused, unsigned long long steps) {
    (void)unused;
#if defined(__x86_64__) || defined(__i386__)
    return run_chains(steps, 1, 1);
#else
    return run_chains(steps, 1, 0);
#endif
}

ALIGNED int independent_additions(struct arguments *unused, unsigned long long steps) {
    (void)unused;
    return run_chains(steps, 6, 0);
}

/* Stores cannot retire before the chain ahead, so their queue limits how many chains overlap. */
ALIGNED int queued_stores(struct arguments *unused, unsigned long long steps) {
    (void)unused;
    static volatile unsigned long sink;
    unsigned long operand = 3;
    OPAQUE(operand);
    for (unsigned long left = steps; left; left--) {
        unsigned long value = operand;
        OPAQUE(value);
        UNROLLED
        for (int i = 0; i < YARDSTICK_OPERATIONS / 4; i++) {
            value *= operand;
            OPAQUE(value);
        }
        UNROLLED
        for (int i = 0; i < YARDSTICK_OPERATIONS / 4; i++) sink = operand;
    }
    (void)sink;
    return 0;
}

int throttles_idle_vectors(void) {
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_cpu_is("amd") && __builtin_cpu_supports("vpclmulqdq");
#else
    return 0;
#endif
}

ALIGNED int busy_vectors(struct arguments *unused, unsigned long long steps) {
    (void)unused, (void)steps;
#if defined(__x86_64__) || defined(__i386__)
    static ALIGNED const u8 line[64];
    for (unsigned long left = steps; left; left--)
        __asm__ volatile(".rept 24\n"
                         "vpaddd (%0), %%ymm4, %%ymm0; vpaddd 32(%0), %%ymm4, %%ymm1\n"
                         "vpmuludq %%ymm4, %%ymm4, %%ymm2; vpmuludq %%ymm4, %%ymm4, %%ymm3\n"
                         ".endr"
                         :
                         : "r"(line), "m"(line));
    __asm__ volatile("vzeroupper"); /* the registers used are the caller's to save */
#endif
    return 0;
}
