// How the turns of the search for several costs become a route.
#include "path/weighted.h"

/// `next` is where the path goes from there.
static wt_bend bend_of_turn(const wt_weighted *search, const wt_turn_node *turn, wits_vec3 next)
{
    const wits_navmesh *mesh = search->mesh;
    wits_vec3 at = wt_weighted_world(search, turn->at, turn->y);
    if (turn->kind == WT_SITE_LOOSE)
        return wt_bend_at((wt_place){at, turn->source});
    uint32_t poly = mesh->edges.items[turn->source].poly;
    if (turn->kind == WT_SITE_BORDER) {
        at.y = wt_nav_height(mesh, poly, wt_flat(at));
        return (wt_bend){{at, poly, WT_NONE}, turn->source, 0};
    }
    uint32_t areas = wt_areas_costing(mesh, search->plan, search->plan->costs[mesh->polys.items[poly].area]);
    poly = wt_fan_poly_towards(mesh, turn->source, wt_lattice_point(mesh, next), areas);
    // The side of a funnel is a wall only at a corner. Anywhere else, the path may yet be pulled straight.
    bool corner = mesh->edges.items[turn->source].flags & WT_VERTEX_REFLEX;
    return (wt_bend){{wt_edge_point(mesh, turn->source), poly, WT_NONE},
                     WT_NONE,
                     !corner                      ? 0
                     : turn->kind == WT_SITE_LEFT ? 1
                                                  : -1};
}

bool wt_weighted_route(const wt_weighted *search, wt_route *route)
{
    const wt_turn_node *turns = search->turns.items;
    route->count = 0;
    for (uint32_t index = search->arrival; index != WT_NONE; index = turns[index].parent) {
        const wt_turn_node *turn = &turns[index];
        if (!wt_array_reserve(search->env, route, (uint64_t)route->count + 2))
            return false;
        if (turn->kind == WT_SITE_LINK) {
            wt_route_add_link_backwards(route, search->mesh, turn->source, turn->share);
            continue;
        }
        wt_bend bend = index == search->arrival ? wt_bend_at(search->plan->to)
                       : turn->parent == WT_NONE
                           ? wt_bend_at(search->plan->from)
                           : bend_of_turn(search, turn, route->items[route->count - 1].corner.at);
        route->items[route->count++] = bend;
    }
    wt_route_reverse(route);
    return true;
}
