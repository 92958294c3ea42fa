// What differs between compilers and processors. Every source file includes this before its own code.
#pragma once

// Fused multiply-adds round differently from platform to platform. Our build turns them off by a flag and
// says so; these lines serve those who build the source their own way.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && !defined(WITS_CONTRACTION_IS_OFF)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// Clang shows some of these flags by no macro, and obeys -ffp-contract=fast over the pragma.
// wt_arithmetic_is_exact finds those when the program runs.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||                        \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                                          \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error                                                                                                       \
    "wits gives the same results everywhere only with exact math: add -fno-fast-math, or /fp:precise, for its files"
#endif
// The x87 keeps more digits than a float has. Other compilers use SSE2 unless told not to, which the same
// call finds.
#if defined(__i386__) && !defined(__SSE2_MATH__) && !defined(__clang__)
#pragma GCC target("sse2,fpmath=sse")
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "wits needs a little-endian processor"
#endif

#include "base/inside.h"

#include <wits/base.h>

#include <stdbool.h>
#include <string.h>

#if defined(_MSC_VER)
#include <intrin.h>
#endif

// ARM64EC is ARM64 code that also defines the macros of x86-64.
#if defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define WT_ARM64 1
#elif defined(__x86_64__) || defined(_M_X64)
#define WT_X86 64
#elif (defined(__i386__) && defined(__SSE2__)) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define WT_X86 32
#endif

// Whether the compiler has GCC's attributes. For the MSVC target, Clang has them but does not define
// __GNUC__.
#if defined(__GNUC__) || defined(__clang__)
#define WT_GNU_C 1
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define WT_FORMAT(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(WT_GNU_C)
#define WT_FORMAT(text, first) __attribute__((format(printf, text, first)))
#else
#define WT_FORMAT(text, first)
#endif

#if defined(WT_GNU_C)
#define WT_INLINE static inline __attribute__((always_inline))
#define WT_NO_INLINE __attribute__((noinline))
#define WT_PREFETCH(address) __builtin_prefetch(address)
#else
#define WT_INLINE static __forceinline
#define WT_NO_INLINE __declspec(noinline)
#define WT_PREFETCH(address) ((void)(address))
#endif

/// Sends for every line of the cache that these bytes lie in.
WT_INLINE void wt_prefetch_bytes(const void *first, size_t size)
{
    for (size_t offset = 0; offset < size - 1; offset += 64)
        WT_PREFETCH((const char *)first + offset);
    WT_PREFETCH((const char *)first + size - 1);
}

#define WT_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/// The index that stands for nothing.
#define WT_NONE UINT32_MAX

/// The place of the lowest set bit. `bits` is not zero.
static inline uint32_t wt_lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#elif defined(_WIN64)
    unsigned long place;
    _BitScanForward64(&place, bits);
    return place;
#else
    unsigned long place;
    uint32_t skipped = (uint32_t)bits ? 0 : 32;
    _BitScanForward(&place, (uint32_t)(bits >> skipped));
    return skipped + place;
#endif
}

/// The place of the highest set bit. `bits` is not zero.
static inline uint32_t wt_highest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return 63 - (uint32_t)__builtin_clzll(bits);
#elif defined(_WIN64)
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return place;
#else
    unsigned long place;
    uint32_t skipped = bits >> 32 ? 32 : 0;
    _BitScanReverse(&place, (uint32_t)(bits >> skipped));
    return skipped + place;
#endif
}

static inline uint32_t wt_count_bits(uint64_t bits)
{
    bits -= (bits >> 1) & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + ((bits >> 2) & 0x3333333333333333u);
    return (uint32_t)((((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

/// A counter that threads share. 32-bit x86 would align a plain int64_t too loosely for that.
#if defined(__GNUC__)
typedef int64_t wt_atomic __attribute__((aligned(8)));
#else
typedef int64_t wt_atomic;
#endif

/// Adds, and returns the value before. It orders no other memory.
static inline int64_t wt_atomic_add(wt_atomic *value, int64_t amount)
{
#if defined(__GNUC__)
    return __atomic_fetch_add(value, amount, __ATOMIC_RELAXED);
#elif defined(_WIN64)
    return _InterlockedExchangeAdd64(value, amount);
#else
    int64_t before = 0;
    for (int64_t seen; (seen = _InterlockedCompareExchange64(value, before + amount, before)) != before;)
        before = seen;
    return before;
#endif
}

/// Sets round-to-nearest with subnormals kept, and returns the host's mode for wt_restore_float_mode.
/// Only entry/entry.c and the workers of a parallel loop need the pair.
uint64_t wt_set_float_mode(void);
void wt_restore_float_mode(uint64_t mode);

/// False if the compiler has fused or reordered floating-point operations, which would change results.
bool wt_arithmetic_is_exact(void);

/// Whether the processor and the system can run AVX2. It is slow: ask once and keep the answer.
bool wt_detect_wide_lanes(void);
