// Each function reduces its argument to a small range and sums a Taylor series there.
#include "base/math.h"

#include "base/table.h"

#define HALF_PI 1.57079632679489661923

// The sum of terms[i] * x^i.
static double polynomial(double x, const double *terms, uint32_t count)
{
    double sum = terms[count - 1];
    while (--count > 0)
        sum = sum * x + terms[count - 1];
    return sum;
}

static double sine_of_quarters(double angle, uint32_t extra_quarters)
{
    static const double sine[] = {1,
                                  -1.0 / 6,
                                  1.0 / 120,
                                  -1.0 / 5040,
                                  1.0 / 362880,
                                  -1.0 / 39916800,
                                  1.0 / 6227020800,
                                  -1.0 / 1307674368000};
    static const double cosine[] = {1,
                                    -1.0 / 2,
                                    1.0 / 24,
                                    -1.0 / 720,
                                    1.0 / 40320,
                                    -1.0 / 3628800,
                                    1.0 / 479001600,
                                    -1.0 / 87178291200,
                                    1.0 / 20922789888000};
    if (!(fabs(angle) < 1e9))
        angle = 0;
    // A quarter turn in two parts, the first short enough for its multiples to be exact (Cody and Waite).
    int32_t quarters = wt_round_int(angle * (1 / HALF_PI));
    double x = angle - quarters * 1.57079632673412561417 - quarters * 6.07710050650619224932e-11;
    uint32_t quadrant = (uint32_t)quarters + extra_quarters;
    double value = quadrant & 1 ? polynomial(x * x, cosine, WT_COUNT(cosine))
                                : x * polynomial(x * x, sine, WT_COUNT(sine));
    return quadrant & 2 ? -value : value;
}

double wt_sin(double angle)
{
    return sine_of_quarters(angle, 0);
}

double wt_cos(double angle)
{
    return sine_of_quarters(angle, 1);
}

// For a ratio from 0 to 1: atan(ratio) = atan(c) + atan((ratio - c) / (1 + ratio c)), c the nearest quarter.
static double small_arctangent(double ratio)
{
    static const double of_quarters[] = {0, 0.24497866312686415417, 0.46364760900080611621,
                                         0.64350110879328438680, 0.78539816339744830962};
    static const double terms[] = {1,         -1.0 / 3, 1.0 / 5,   -1.0 / 7, 1.0 / 9,
                                   -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17};
    int32_t quarters = wt_clamp_int(wt_round_int(ratio * 4), 0, 4);
    double x = (ratio - quarters * 0.25) / (1 + ratio * quarters * 0.25);
    return of_quarters[quarters] + x * polynomial(x * x, terms, WT_COUNT(terms));
}

double wt_atan2(double y, double x)
{
    double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0)
        return 0;
    double angle = up > across ? HALF_PI - small_arctangent(across / up) : small_arctangent(up / across);
    if (x < 0)
        angle = 2 * HALF_PI - angle;
    return y < 0 ? -angle : angle;
}

double wt_acos(double cosine)
{
    cosine = cosine < -1 ? -1 : cosine > 1 ? 1 : cosine;
    return wt_atan2(sqrt((1 - cosine) * (1 + cosine)), cosine);
}

#define LOG_TWO_HIGH 6.93147180369123816490e-01
#define LOG_TWO_LOW 1.90821492927058770002e-10

double wt_exp(double power)
{
    static const double terms[] = {1,
                                   1,
                                   1.0 / 2,
                                   1.0 / 6,
                                   1.0 / 24,
                                   1.0 / 120,
                                   1.0 / 720,
                                   1.0 / 5040,
                                   1.0 / 40320,
                                   1.0 / 362880,
                                   1.0 / 3628800,
                                   1.0 / 39916800,
                                   1.0 / 479001600,
                                   1.0 / 6227020800};
    if (!(power > -700))
        return 0;
    power = power < 699 ? power : 699;
    int32_t doublings = wt_round_int(power * (1 / LOG_TWO_HIGH));
    double x = power - doublings * LOG_TWO_HIGH - doublings * LOG_TWO_LOW;
    uint64_t bits = (uint64_t)(doublings + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale * polynomial(x, terms, WT_COUNT(terms));
}

double wt_log(double value)
{
    static const double terms[] = {1,        1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9, 1.0 / 11,
                                   1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21};
    if (!(value >= DBL_MIN))
        return -745;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int32_t doublings = (int32_t)(bits >> 52) - 1023;
    bits = (bits & (((uint64_t)1 << 52) - 1)) | (uint64_t)1023 << 52;
    memcpy(&value, &bits, sizeof value);
    if (value > 1.41421356237309504880) {
        value /= 2;
        doublings++;
    }
    double x = (value - 1) / (value + 1);
    return doublings * LOG_TWO_HIGH +
           (2 * x * polynomial(x * x, terms, WT_COUNT(terms)) + doublings * LOG_TWO_LOW);
}

wits_status wt_check_point(wits_vec3 point, const char *name, wits_error *error)
{
    WT_REQUIRE(error, wt_finite3(point), "%s is not finite", name);
    float furthest = wt_max(fabsf(point.x), wt_max(fabsf(point.y), fabsf(point.z)));
    WT_REQUIRE(error, furthest <= WT_MAX_COORDINATE, "%s has a coordinate of %g m; the limit is %g", name,
               furthest, WT_MAX_COORDINATE);
    return WITS_OK;
}
