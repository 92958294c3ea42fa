// Seeded random streams that give the same numbers on every platform.
#pragma once

#include <wits/base.h>

/// A stream (PCG32; O'Neill, 2014). It is plain data: copy it to save it.
typedef struct wits_random {
    uint64_t state, increment;
} wits_random;

/// Streams with one seed and different `stream` numbers are independent.
WITS_API void wits_random_seed(wits_random *random, uint64_t seed, uint64_t stream);
/// 32 random bits.
WITS_API uint32_t wits_random_bits(wits_random *random);

/// From `low` up to, but not including, `high`.
WITS_API float wits_random_float(wits_random *random, float low, float high);

/// From `low` to `high`, both included, each as likely as any other.
WITS_API int32_t wits_random_int(wits_random *random, int32_t low, int32_t high);
/// True with that probability, from 0 to 1.
WITS_API wits_bool wits_random_chance(wits_random *random, float probability);
/// From a normal distribution.
WITS_API float wits_random_normal(wits_random *random, float mean, float deviation);

/// An index, as likely as its weight. Only finite, positive weights count; -1 if there is none.
WITS_API int32_t wits_random_pick(wits_random *random, const float *weights, uint32_t count);
/// Puts `count` items of `item_size` bytes in a random order.
WITS_API void wits_random_shuffle(wits_random *random, void *items, uint32_t count, uint32_t item_size);
