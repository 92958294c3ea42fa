#include "base/math.h"
#include "base/sort.h"

#include <wits/random.h>

void wits_random_seed(wits_random *random, uint64_t seed, uint64_t stream)
{
    // PCG's streams are related when their numbers are, so both are scrambled.
    random->increment = wt_scramble(stream + 0x9e3779b97f4a7c15u) << 1 | 1;
    random->state = wt_scramble(wt_scramble(seed) + random->increment);
}

uint32_t wits_random_bits(wits_random *random)
{
    uint64_t state = random->state;
    random->state = state * 6364136223846793005u + (random->increment | 1);
    uint32_t bits = (uint32_t)((state ^ (state >> 18)) >> 27), turn = (uint32_t)(state >> 59);
    return bits >> turn | bits << ((32 - turn) & 31);
}

// From 0 up to, but not including, 1.
static double random_share(wits_random *random)
{
    return wits_random_bits(random) * (1.0 / 4294967296.0);
}

// Below `bound`, rejecting the few draws that would bias it (Lemire, 2019).
static uint32_t random_below(wits_random *random, uint32_t bound)
{
    uint64_t product = (uint64_t)wits_random_bits(random) * bound;
    while ((uint32_t)product < bound && (uint32_t)product < (0u - bound) % bound)
        product = (uint64_t)wits_random_bits(random) * bound;
    return (uint32_t)(product >> 32);
}

float wits_random_float(wits_random *random, float low, float high)
{
    float value = (float)(low + ((double)high - low) * random_share(random));
    return value == high ? low : value; // rounding to a float can reach the bound
}

int32_t wits_random_int(wits_random *random, int32_t low, int32_t high)
{
    if (high <= low)
        return low;
    uint32_t choices = (uint32_t)high - (uint32_t)low + 1;
    return (int32_t)((int64_t)low + (choices ? random_below(random, choices) : wits_random_bits(random)));
}

wits_bool wits_random_chance(wits_random *random, float probability)
{
    return random_share(random) < probability;
}

// Box and Muller, 1958.
float wits_random_normal(wits_random *random, float mean, float deviation)
{
    double radius = sqrt(-2 * wt_log(1 - random_share(random)));
    return (float)(mean + deviation * radius * wt_cos(6.283185307179586 * random_share(random)));
}

static bool weight_counts(float weight)
{
    return weight > 0 && weight <= FLT_MAX;
}

int32_t wits_random_pick(wits_random *random, const float *weights, uint32_t count)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weight_counts(weights[i]) ? weights[i] : 0;
    double left = total * random_share(random);
    int32_t picked = -1;
    for (uint32_t i = 0; i < count && left >= 0; i++) {
        if (weight_counts(weights[i])) {
            picked = (int32_t)i;
            left -= weights[i];
        }
    }
    return picked;
}

void wits_random_shuffle(wits_random *random, void *items, uint32_t count, uint32_t item_size)
{
    char *bytes = items;
    for (; count > 1; count--) {
        size_t picked = random_below(random, count);
        wt_swap_bytes(bytes + picked * item_size, bytes + (size_t)(count - 1) * item_size, item_size);
    }
}
