// Our own arithmetic against the C library's, and each backend of the lanes against plain C.
#include "support/check.h"

#include "base/env.h"
#include "base/math.h"

#include <wits/random.h>

#define WT_KERNEL_FILE "base/every_lane_call.inl"
#include "base/each_backend.inl"

TEST(functions_match_the_c_library)
{
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (int i = 0; i < 20000; i++) {
        double a = wits_random_float(&random, -100, 100), b = wits_random_float(&random, -100, 100);
        assert_near(wt_sin(a), sin(a), 1e-14);
        assert_near(wt_cos(a), cos(a), 1e-14);
        assert_near(wt_atan2(a, b), atan2(a, b), 1e-14);
        assert_near(wt_acos(a / 100), acos(a / 100), 1e-12);
        assert_near(wt_exp(a) / exp(a), 1, 1e-13);
        assert_near(wt_log(fabs(a * b) + 1e-9), log(fabs(a * b) + 1e-9), 1e-13);
    }
}

TEST(extremes_stay_finite)
{
    assert_near(wt_atan2(0, 0), 0, 0);
    assert_near(wt_acos(2), 0, 0);
    assert_near(wt_exp(-1e9), 0, 0);
    assert_between(wt_exp(1e9), 1e300, 1e305);
    assert_between(wt_sin(1e300), -1, 1);
    assert_int_equal(wt_floor_int(-0.5), -1);
    assert_int_equal(wt_floor_int(1e30), 1 << 30);
    assert_int_equal(wt_floor_int(NAN), -(1 << 30));
}

TEST(every_backend_gives_the_bits_of_plain_c)
{
    static const float odd[] = {0.0f, -0.0f, 1e-40f, 1, -1, 3.5f, 1e20f, -7.25f};
    wt_env env;
    assert_ok(wt_env_init(&env, NULL, &test_error));
    for (uint32_t turn = 0; turn < 16; turn++) {
        float b[WT_LANES], got[6][WT_LANES];
        for (uint32_t i = 0; i < WT_LANES; i++)
            b[i] = odd[(i + turn) % 8];
        env.wide = turn >= 8 && wt_detect_wide_lanes();
        uint32_t less = WT_DISPATCH(&env, every_lane_call)(odd, b, got);
        for (uint32_t i = 0; i < WT_LANES; i++) {
            float a = odd[i];
            float wanted[6] = {(a + b[i]) * (a - 2), a / 3,           sqrtf(fabsf(a)),
                               wt_min(a, b[i]),      wt_max(a, b[i]), a <= b[i] ? a : -b[i]};
            for (uint32_t call = 0; call < 6; call++)
                assert_memory_equal(&got[call][i], &wanted[call], sizeof(float));
            assert_int_equal(less >> i & 1, a < b[i]);
        }
    }
}

TEST_MAIN(RUN(functions_match_the_c_library), RUN(extremes_stay_finite),
          RUN(every_backend_gives_the_bits_of_plain_c))
