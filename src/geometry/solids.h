// Finding the closed solids in a soup of triangles.
#pragma once

#include "base/env.h"

/// Gives each triangle the number of the solid that it bounds, or WT_NONE. A solid is a closed surface that
/// faces outwards, with any closed surfaces inside it that face inwards. Corners at the very same place count
/// as one. False when memory ran out.
bool wt_find_solids(wt_env *env, const wits_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t triangle_count, uint32_t *solids, uint32_t *solid_count);
