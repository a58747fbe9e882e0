/* Types, byte order and compiler hints that every backend shares. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

#define INLINE static inline __attribute__((always_inline))
#define NOT_INLINE static __attribute__((noinline, unused))
#define ALIGNED __attribute__((aligned(64)))

/* Unrolls a loop of constant length, so that arrays which it indexes can live in registers. */
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("nounroll")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#define NOT_UNROLLED _Pragma("GCC unroll 1")
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define LITTLE(bits, x) (x)
#else
#define LITTLE(bits, x) __builtin_bswap##bits(x)
#endif

INLINE u32 load32_le(const u8 *in) {
    u32 x;
    memcpy(&x, in, sizeof x);
    return LITTLE(32, x);
}

INLINE u64 load64_le(const u8 *in) {
    u64 x;
    memcpy(&x, in, sizeof x);
    return LITTLE(64, x);
}

INLINE void store32_le(u8 *out, u32 x) {
    x = LITTLE(32, x);
    memcpy(out, &x, sizeof x);
}

INLINE void store64_le(u8 *out, u64 x) {
    x = LITTLE(64, x);
    memcpy(out, &x, sizeof x);
}

INLINE u32 load32_be(const u8 *in) { return __builtin_bswap32(load32_le(in)); }
INLINE void store32_be(u8 *out, u32 x) { store32_le(out, __builtin_bswap32(x)); }
INLINE u64 load64_be(const u8 *in) { return __builtin_bswap64(load64_le(in)); }
INLINE void store64_be(u8 *out, u64 x) { store64_le(out, __builtin_bswap64(x)); }

/* Shifts of a 64-bit integer or a vector of them. A backend may replace them. */
#define SHIFT_UP(x, places) ((x) << (places))
#define SHIFT_DOWN(x, places) ((x) >> (places))

/* 0 < places < 32 */
INLINE u32 rotate_left32(u32 x, int places) { return x << places | x >> (32 - places); }

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Zeros that the compiler may not leave out. */
INLINE void wipe(void *secret, size_t length) {
    memset(secret, 0, length);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

/* 0 if the strings are equal, else -1, in a time that depends on the length alone. */
INLINE int compare_secrets(const u8 *a, const u8 *b, size_t length) {
    u32 difference = 0;
    for (size_t i = 0; i < length; i++) difference |= a[i] ^ b[i];
    return (int)((difference - 1) >> 31) - 1;
}

/* Marks a value as public for the tools that follow secrets. The harness or SUPERCOP defines it. */
void crypto_declassify(const void *value, unsigned long long length);

/* Whether a tag is right is public. */
INLINE int tags_differ(const u8 *a, const u8 *b, size_t length) {
    int verdict = compare_secrets(a, b, length);
    crypto_declassify(&verdict, sizeof verdict);
    return verdict;
}

/* A building block's opaque state, seen as the type that this backend keeps in it. */
#define STATE_AS(type, state)                                                                      \
    __extension__({                                                                                \
        _Static_assert(sizeof(type) <= sizeof *(state), "the state is too small");                 \
        (type *)(state);                                                                           \
    })

/* A global name that only one backend's files share. An export puts it in SUPERCOP's namespace. */
#ifndef BACKEND_SYMBOL
#define BACKEND_SYMBOL(name) name
#endif
