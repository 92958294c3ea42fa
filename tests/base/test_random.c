#include "support/check.h"

#include <wits/random.h>

#include <math.h>

static wits_random seeded(void)
{
    wits_random random;
    wits_random_seed(&random, 42, 54);
    return random;
}

// The first numbers that PCG's own demonstration prints, seeded as it is with 42 on stream 54.
TEST(the_stream_is_pcg32)
{
    static const uint32_t published[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                         0x83d2f293, 0xbfa4784b, 0xcbed606e};
    wits_random random = {.state = 109 + 42, .increment = 109};
    wits_random_bits(&random);
    for (int i = 0; i < 6; i++)
        assert_int_equal(wits_random_bits(&random), published[i]);
}

// Taking a remainder would put half of these in the lowest third.
TEST(whole_numbers_have_no_bias)
{
    wits_random random = seeded();
    int low = 0;
    for (int i = 0; i < 30000; i++)
        low += wits_random_int(&random, INT32_MIN, 0x3fffffff) < -0x40000000;
    assert_near(low, 10000, 300);
    assert_int_equal(wits_random_int(&random, 7, 7), 7);
}

TEST(floats_stay_below_the_top)
{
    wits_random random = seeded();
    for (int i = 0; i < 10000; i++)
        assert_between(wits_random_float(&random, 16777216, 16777220), 16777216, 16777219);
}

TEST(the_normal_distribution_has_its_shape)
{
    wits_random random = seeded();
    double sum = 0, within_one = 0, within_two = 0;
    for (int i = 0; i < 100000; i++) {
        double value = wits_random_normal(&random, 5, 2);
        sum += value;
        within_one += fabs(value - 5) < 2;
        within_two += fabs(value - 5) < 4;
    }
    assert_near(sum / 1e5, 5, 0.02);
    assert_near(within_one / 1e5, 0.6827, 0.005);
    assert_near(within_two / 1e5, 0.9545, 0.003);
}

TEST(picks_follow_their_weights)
{
    wits_random random = seeded();
    const float weights[] = {30, NAN, 20, -5, 40, 0, 10}, shares[] = {0.3f, 0, 0.2f, 0, 0.4f, 0, 0.1f};
    int picked[7] = {0};
    for (int i = 0; i < 50000; i++)
        picked[wits_random_pick(&random, weights, 7)]++;
    for (int i = 0; i < 7; i++)
        assert_near(picked[i] / 5e4, shares[i], shares[i] > 0 ? 0.01 : 0);
    assert_int_equal(wits_random_pick(&random, weights + 5, 1), -1);
}

TEST(each_order_of_a_shuffle_is_as_likely)
{
    wits_random random = seeded();
    int seen[9] = {0};
    for (int i = 0; i < 60000; i++) {
        uint8_t items[] = {0, 1, 2};
        wits_random_shuffle(&random, items, 3, 1);
        seen[3 * items[0] + items[1]]++;
    }
    for (int i = 0; i < 9; i++)
        assert_near(seen[i], i % 4 ? 10000 : 0, 400);
}

TEST_MAIN(RUN(the_stream_is_pcg32), RUN(whole_numbers_have_no_bias), RUN(floats_stay_below_the_top),
          RUN(the_normal_distribution_has_its_shape), RUN(picks_follow_their_weights),
          RUN(each_order_of_a_shuffle_is_as_likely))
