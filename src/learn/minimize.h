// Finding the lowest point of a smooth, convex function, by limited-memory BFGS (Nocedal, 1980).
#pragma once

#include "base/env.h"

/// Returns the value at `point`, and writes the gradient there.
typedef double wt_objective(void *context, const double *point, double *gradient);

/// Moves `point`, of `count` numbers, downhill until no part of the gradient is over `tolerance`. False when
/// memory ran out.
bool wt_minimize(wt_env *env, wt_objective *objective, void *context, double *point, uint32_t count,
                 double tolerance);
