// A request as the two searches take it.
#pragma once

#include "path/frontier.h"
#include "path/ground.h"
#include "path/search.h"

/// All that a search reads besides its estimate and the polygons that it covers. It has no padding, and is
/// compared as bytes.
typedef struct wt_plan {
    wt_place from, to; // `to` can be reached
    uint32_t areas;    // of ground, with the start's own
    uint32_t allowed;  // the mask that was asked for
    uint32_t exact;
    float costs[WITS_MAX_AREAS];
    float least_cost, most_cost; // of the ground that is allowed
    float climb_cost;            // for each metre of ascent
} wt_plan;

typedef WT_ARRAY(wt_path_disc) wt_path_discs;

typedef enum wt_progress {
    WT_SEARCHING,
    WT_FOUND,
    WT_EXHAUSTED,
    WT_OUT_OF_ROOM,
} wt_progress;

/// The count at which a slice of `work` ends.
static inline uint64_t wt_work_until(uint64_t done, uint64_t work)
{
    return work > UINT64_MAX - done ? UINT64_MAX : done + work;
}

/// The allowed areas of its ground that cost just this much.
static inline uint32_t wt_areas_costing(const wits_navmesh *mesh, const wt_plan *plan, float cost)
{
    uint32_t areas = 0;
    for (uint32_t left = mesh->ground_areas & plan->areas; left; left &= left - 1)
        areas |= (uint32_t)(plan->costs[wt_lowest_bit(left)] == cost) << wt_lowest_bit(left);
    return areas;
}

static inline bool wt_offmesh_allowed(const wits_navmesh *mesh, uint32_t areas, const wt_offmesh_link *link)
{
    return (areas >> link->area & areas >> mesh->polys.items[link->to_poly].area & 1) != 0;
}

static inline float wt_offmesh_width(const wt_offmesh_link *link)
{
    return wt_max(wt_flat_distance(link->from[0], link->from[1]), wt_flat_distance(link->to[0], link->to[1]));
}

static inline wits_vec3 wt_offmesh_entry(const wt_offmesh_link *link, float share)
{
    return wt_mix3(link->from[0], link->from[1], share);
}

static inline wits_vec3 wt_offmesh_exit(const wt_offmesh_link *link, float share)
{
    return wt_mix3(link->to[0], link->to[1], share);
}

/// In space, in metres.
static inline float wt_offmesh_length(const wt_offmesh_link *link, float share)
{
    return wt_distance3(wt_offmesh_entry(link, share), wt_offmesh_exit(link, share));
}
