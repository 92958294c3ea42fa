#include "learn/minimize.h"

#include "base/math.h"

enum {
    DESCENT_HISTORY = 8,
    MAX_DESCENT_STEPS = 500,
};

typedef struct descent {
    uint32_t count, steps;
    double *gradient, *direction, *trial, *trial_gradient;
    double *moves, *changes; // of the point and of the gradient, in the latest steps
} descent;

static double inner_product(const double *a, const double *b, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *to, const double *from, double factor, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

// The gradient, bent by the curvature that the latest steps have shown.
static void choose_descent(descent *run)
{
    uint32_t n = run->count, known = wt_min_uint(run->steps, DESCENT_HISTORY);
    double shares[DESCENT_HISTORY], scale = 1;
    for (uint32_t i = 0; i < n; i++)
        run->direction[i] = -run->gradient[i];
    for (uint32_t age = 0; age < known; age++) {
        size_t at = (size_t)((run->steps - 1 - age) % DESCENT_HISTORY) * n;
        double curvature = inner_product(run->moves + at, run->changes + at, n);
        if (age == 0)
            scale = curvature / inner_product(run->changes + at, run->changes + at, n);
        shares[age] = inner_product(run->moves + at, run->direction, n) / curvature;
        add_multiple(run->direction, run->changes + at, -shares[age], n);
    }
    for (uint32_t i = 0; i < n; i++)
        run->direction[i] *= scale;
    for (uint32_t age = known; age-- > 0;) {
        size_t at = (size_t)((run->steps - 1 - age) % DESCENT_HISTORY) * n;
        double back = inner_product(run->changes + at, run->direction, n) /
                      inner_product(run->moves + at, run->changes + at, n);
        add_multiple(run->direction, run->moves + at, shares[age] - back, n);
    }
}

// Halves the step until it goes far enough down. False if none does.
static bool try_descent(descent *run, wt_objective *objective, void *context, const double *point,
                        double *value)
{
    double slope = inner_product(run->gradient, run->direction, run->count);
    for (uint32_t halvings = 0; halvings < 30 && slope < 0; halvings++) {
        double length = 1.0 / (1u << halvings);
        memcpy(run->trial, point, run->count * sizeof *point);
        add_multiple(run->trial, run->direction, length, run->count);
        double lower = objective(context, run->trial, run->trial_gradient);
        if (lower <= *value + 1e-4 * length * slope) {
            *value = lower;
            return true;
        }
    }
    return false;
}

// Moves to the trial point. Returns whether there is more to gain.
static bool take_descent(descent *run, double *point, double tolerance)
{
    size_t at = (size_t)(run->steps++ % DESCENT_HISTORY) * run->count;
    bool steep = false;
    for (uint32_t i = 0; i < run->count; i++) {
        run->moves[at + i] = run->trial[i] - point[i];
        run->changes[at + i] = run->trial_gradient[i] - run->gradient[i];
        point[i] = run->trial[i];
        run->gradient[i] = run->trial_gradient[i];
        steep |= fabs(run->gradient[i]) > tolerance;
    }
    return steep && inner_product(run->moves + at, run->changes + at, run->count) > 1e-100;
}

bool wt_minimize(wt_env *env, wt_objective *objective, void *context, double *point, uint32_t count,
                 double tolerance)
{
    double *memory = wt_alloc(env, count, (4 + 2 * DESCENT_HISTORY) * sizeof(double));
    if (!memory)
        return false;
    size_t n = count;
    descent run = {count,          0,
                   memory,         memory + n,
                   memory + 2 * n, memory + 3 * n,
                   memory + 4 * n, memory + (4 + DESCENT_HISTORY) * n};
    double value = objective(context, point, run.gradient);
    do
        choose_descent(&run);
    while (try_descent(&run, objective, context, point, &value) && take_descent(&run, point, tolerance) &&
           run.steps < MAX_DESCENT_STEPS);
    wt_free(env, memory);
    return true;
}
