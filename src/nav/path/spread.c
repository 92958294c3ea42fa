#include "nav/path/spread.h"

#include "nav/path/sweep.h"

typedef struct wt_spread_state {
    wt_sweep sweep;
    wits_vec3 source;
} wt_spread_state;

void wt_spread_free(wt_spread *spread)
{
    if (spread->state)
        wt_sweep_free(&spread->state->sweep);
    wt_free(spread->env, spread->state);
    wt_array_free(spread->env, &spread->polys);
    spread->state = NULL;
}

bool wt_spread_from(wt_spread *spread, const wits_navmesh *mesh, wt_place source, float range, uint32_t areas)
{
    spread->polys.count = 0;
    spread->work = 0;
    if (!spread->state)
        spread->state = WT_NEW(spread->env, wt_spread_state, 1);
    if (!spread->state)
        return false;
    wt_sweep *sweep = &spread->state->sweep;
    sweep->env = spread->env;
    spread->state->source = source.at;
    wt_sweep_begin_spread(sweep, mesh, source, range, areas, &spread->polys);
    if (wt_sweep_run(sweep, UINT64_MAX) == WT_OUT_OF_ROOM) {
        spread->polys.count = 0;
        return false;
    }
    spread->work = sweep->work;
    return true;
}

/// The root from which the point is reached soonest, or null.
static const wt_root *nearest_lighting_root(const wt_sweep *sweep, uint32_t poly, wt_point point,
                                            float *walked)
{
    const wt_root *best = NULL;
    *walked = sweep->range;
    for (uint32_t i = wt_label_of(&sweep->first_lit, poly); i != WT_NONE; i = sweep->lit.items[i].edge) {
        const wt_root *root = &sweep->roots.items[sweep->lit.items[i].root];
        if (!wt_beam_holds(&sweep->lit.items[i], wt_offset(root->at, point)))
            continue;
        float length = root->walked + wt_steps_between(root->at, point);
        if (length <= *walked) {
            *walked = length;
            best = root;
        }
    }
    return best;
}

bool wt_spread_at(const wt_spread *spread, wt_place place, wt_arrival *arrival)
{
    if (spread->polys.count == 0)
        return false;
    const wt_sweep *sweep = &spread->state->sweep;
    if (place.poly >= sweep->first_lit.slots.capacity ||
        wt_label_of(&sweep->first_lit, place.poly) == WT_NONE)
        return false;
    wt_point next = wt_point_inside(sweep->mesh, place);
    float walked;
    const wt_root *root = nearest_lighting_root(sweep, place.poly, next, &walked);
    if (!root)
        return false;
    *arrival = (wt_arrival){walked * (float)sweep->mesh->unit, 0, spread->state->source, place.at};
    for (; root->parent != WT_NONE; root = &sweep->roots.items[root->parent]) {
        if (wt_turn_is_straight(sweep, root, next))
            continue;
        arrival->first = wt_edge_point(sweep->mesh, root->source);
        if (arrival->turns++ == 0)
            arrival->last = arrival->first;
        next = root->at;
    }
    return true;
}
