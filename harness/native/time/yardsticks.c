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

ALIGNED int sentinel(struct arguments *unused, unsigned long long steps) {
    (void)unused;
    return run_chains(steps, 6, 0);
}
