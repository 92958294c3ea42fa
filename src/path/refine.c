// Refining a route. A search tries a border or a wide link at a few points only; this finds the best one.
#include "path/route.h"

enum {
    REFINE_ROUNDS = 3,
    REFINE_EXACT_ROUNDS = 12,
    SLIDE_HALVINGS = 12, // of the line on which a bend's best place is sought
    SLIDE_ATTEMPTS = 3,  // each half as far as the last, if walls are in the way
    MAX_RAILS_IN_SLIDE = 4,
    WORK_PER_BEND = 2,
    WORK_PER_SLIDE = 30,
};

#define LEAST_SLIDE 0.002f // metres
#define LEAST_GAIN 2e-5f   // the share of two legs' cost that is worth two walks to check them

/// Whether a leg from the corner keeps to ground of the corner's cost, and out of the discs.
static bool leg_is_good(wt_refinement *job, const wt_path_corner *from, wits_vec3 to)
{
    uint32_t areas = wt_areas_costing(job->mesh, job->plan, wt_leg_rate(job->mesh, job->plan->costs, from));
    job->work += job->discs->count;
    return wt_discs_cut(job->mesh, job->discs, from->at, to) == 0 &&
           wt_leg_clear(job->mesh, (wt_place){from->at, from->poly}, to, areas, &job->work);
}

static float leg_cost_with_climb(wt_refinement *job, const wt_path_corner *from, wits_vec3 to)
{
    float cost = wt_leg_cost(job->mesh, job->plan->costs, from, to), climb_cost = job->plan->climb_cost;
    return climb_cost > 0 ? cost + climb_cost * wt_leg_ascent(job->mesh, from, to, &job->work) : cost;
}

static bool bend_is_idle(wt_refinement *job, const wt_path_corner *before, const wt_bend *bend,
                         wits_vec3 next)
{
    const wt_path_corner *corner = &bend->corner;
    const float *costs = job->plan->costs;
    wt_vec2 in = wt_flat(wt_sub3(corner->at, before->at)), out = wt_flat(wt_sub3(next, corner->at));
    if (before->offmesh != WT_NONE || corner->offmesh != WT_NONE ||
        wt_cross2(in, out) * (float)bend->side > 0 ||
        wt_leg_rate(job->mesh, costs, before) != wt_leg_rate(job->mesh, costs, corner) ||
        !leg_is_good(job, before, next))
        return false;
    if (job->plan->climb_cost == 0)
        return true;
    float bent = leg_cost_with_climb(job, before, corner->at);
    bent += leg_cost_with_climb(job, corner, next);
    return leg_cost_with_climb(job, before, next) <= bent * (1 + LEAST_GAIN);
}

/// A choice of where to go from one leg to the next: in by a share of one line, and out by that share of
/// another. At a border of areas the lines are the same.
typedef struct sliding {
    wits_vec3 before, in[2], out[2], after;
    float rate_before, rate_between, rate_after;
} sliding;

static sliding sliding_between(const wt_refinement *job, const wt_bend *in, const wt_bend *out)
{
    return (sliding){.before = in[-1].corner.at,
                     .after = out[1].corner.at,
                     .rate_before = wt_leg_rate(job->mesh, job->plan->costs, &in[-1].corner),
                     .rate_after = wt_leg_rate(job->mesh, job->plan->costs, &out->corner)};
}

static float sliding_cost(const sliding *slide, wits_vec3 in, wits_vec3 out)
{
    return slide->rate_before * wt_flat_distance(slide->before, in) +
           slide->rate_between * wt_distance3(in, out) +
           slide->rate_after * wt_flat_distance(out, slide->after);
}

/// How fast the cost grows with the share.
static float sliding_slope(const sliding *slide, float share)
{
    wits_vec3 along_in = wt_sub3(slide->in[1], slide->in[0]), in = wt_along3(slide->in[0], along_in, share);
    wits_vec3 along_out = wt_sub3(slide->out[1], slide->out[0]);
    wits_vec3 out = wt_along3(slide->out[0], along_out, share);
    float slope =
        slide->rate_before * wt_dot2(wt_unit2(wt_flat(wt_sub3(in, slide->before))), wt_flat(along_in)) +
        slide->rate_after * wt_dot2(wt_unit2(wt_flat(wt_sub3(out, slide->after))), wt_flat(along_out));
    if (slide->rate_between > 0)
        slope += slide->rate_between * wt_dot3(wt_unit3(wt_sub3(out, in)), wt_sub3(along_out, along_in));
    return slope;
}

/// The cost is convex in the share, so its least lies where its slope changes sign: Snell's law.
static float cheapest_share(wt_refinement *job, const sliding *slide)
{
    float low = 0, high = 1;
    for (int i = 0; i < SLIDE_HALVINGS; i++)
        *(sliding_slope(slide, (low + high) / 2) > 0 ? &high : &low) = (low + high) / 2;
    job->work += WORK_PER_SLIDE;
    return low == 0 ? 0 : high == 1 ? 1 : (low + high) / 2;
}

/// Moves `in` and `out`, which may be one bend, as far towards that share as walls allow.
static bool slide_bends(wt_refinement *job, wt_bend *in, wt_bend *out, const sliding *slide, float share)
{
    const wt_path_corner *before = &in[-1].corner;
    wits_vec3 entry = wt_mix3(slide->in[0], slide->in[1], share);
    wt_path_corner leaving = {wt_mix3(slide->out[0], slide->out[1], share), out->corner.poly, WT_NONE};
    float worthwhile = sliding_cost(slide, in->corner.at, out->corner.at) * (1 - LEAST_GAIN / 100);
    for (int attempt = 0; attempt < SLIDE_ATTEMPTS; attempt++) {
        if (wt_flat_distance(entry, in->corner.at) + wt_flat_distance(leaving.at, out->corner.at) <
                LEAST_SLIDE ||
            sliding_cost(slide, entry, leaving.at) > worthwhile)
            return false;
        if (in == out)
            entry.y = leaving.at.y = wt_nav_height(job->mesh, leaving.poly, wt_flat(entry));
        if (leg_is_good(job, before, entry) && leg_is_good(job, &leaving, slide->after)) {
            in->corner.at = entry;
            out->corner.at = leaving.at;
            return true;
        }
        entry = wt_mix3(in->corner.at, entry, 0.5f);
        leaving.at = wt_mix3(out->corner.at, leaving.at, 0.5f);
    }
    return false;
}

static bool slide_along_link(wt_refinement *job, wt_bend *bend)
{
    const wt_offmesh_link *link = &job->mesh->offmesh_links.items[bend->corner.offmesh];
    if (wt_offmesh_width(link) == 0)
        return false;
    sliding slide = sliding_between(job, bend, bend + 1);
    memcpy(slide.in, link->from, sizeof slide.in);
    memcpy(slide.out, link->to, sizeof slide.out);
    slide.rate_between = wt_offmesh_cost(link, job->plan->costs);
    return slide_bends(job, bend, bend + 1, &slide, cheapest_share(job, &slide));
}

/// The edge by which the same border goes on past one end of a rail, or WT_NONE.
static uint32_t next_rail(const wt_refinement *job, uint32_t rail, bool forwards)
{
    const wits_navmesh *mesh = job->mesh;
    const wt_nav_edge *edges = mesh->edges.items;
    const float *costs = job->plan->costs;
    uint32_t inside = wt_areas_costing(job->mesh, job->plan, costs[mesh->polys.items[edges[rail].poly].area]);
    if (wt_edge_open(&edges[rail], inside))
        return WT_NONE;
    uint32_t edge = forwards ? wt_next_edge(mesh, rail) : wt_previous_edge(mesh, rail);
    while (wt_edge_open(&edges[edge], inside))
        edge = forwards ? wt_next_edge(mesh, edges[edge].twin) : wt_previous_edge(mesh, edges[edge].twin);
    return wt_edge_open(&edges[edge], wt_areas_costing(job->mesh, job->plan, costs[edges[rail].across_area]))
               ? edge
               : WT_NONE;
}

static bool slide_along_border(wt_refinement *job, wt_bend *bend)
{
    const wits_navmesh *mesh = job->mesh;
    sliding slide = sliding_between(job, bend, bend);
    wt_bend placed = *bend;
    bool moved = false;
    for (uint32_t i = 0; i < MAX_RAILS_IN_SLIDE; i++) {
        slide.in[0] = slide.out[0] = wt_edge_point(mesh, bend->rail);
        slide.in[1] = slide.out[1] = wt_edge_point(mesh, wt_next_edge(mesh, bend->rail));
        float share = cheapest_share(job, &slide);
        if (slide_bends(job, bend, bend, &slide, share)) {
            placed = *bend;
            moved = true;
        } else if (i > 0) {
            break;
        }
        bool at_end = (share == 0 || share == 1) &&
                      wt_flat_distance(bend->corner.at, slide.in[share == 1]) < LEAST_SLIDE;
        bend->rail = at_end ? next_rail(job, bend->rail, share == 1) : WT_NONE;
        if (bend->rail == WT_NONE)
            break;
        bend->corner.poly = mesh->edges.items[bend->rail].poly;
    }
    *bend = placed;
    return moved;
}

static void refine_next_bend(wt_refinement *job)
{
    wt_bend *bends = job->route->items, *bend = &bends[++job->done];
    job->work += WORK_PER_BEND;
    if (!job->sliding) {
        if (!bend_is_idle(job, &bends[job->kept].corner, bend, bend[1].corner.at))
            bends[++job->kept] = *bend;
    } else if (bend->corner.offmesh != WT_NONE) {
        job->moved |= slide_along_link(job, bend);
    } else if (bend->rail != WT_NONE) {
        job->moved |= slide_along_border(job, bend);
    }
}

/// Returns whether there is another half to do. Snell's law knows nothing of hills, so with a cost for
/// climbing bends are only dropped.
static bool end_half_round(wt_refinement *job)
{
    wt_route *route = job->route;
    bool goes_on = job->moved;
    if (!job->sliding) {
        route->items[job->kept + 1] = route->items[route->count - 1];
        route->count = job->kept + 2;
        goes_on = job->plan->climb_cost == 0 &&
                  job->round++ < (job->plan->exact ? REFINE_EXACT_ROUNDS : REFINE_ROUNDS);
    }
    job->sliding = !job->sliding;
    job->done = job->kept = 0;
    job->moved = false;
    return goes_on;
}

bool wt_refine(wt_refinement *job, uint64_t until)
{
    WT_ASSERT(job->route->count >= 2);
    while (job->work < until) {
        if (job->done + 2 < job->route->count)
            refine_next_bend(job);
        else if (!end_half_round(job))
            return true;
    }
    return false;
}
