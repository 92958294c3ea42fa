// The nearest ground to a point, and heights.
//
// Ground straight above or below is looked for first. Any other nearest point lies on a wall, since inside
// the ground one could always move closer.
#include "mesh/nearest.h"

/// The nearest candidates so far, in order.
typedef struct ground_batch {
    wt_place *places;
    double squared[WT_NEAREST_BATCH];
    uint32_t count;
} ground_batch;

typedef struct ground_search {
    const wits_navmesh *mesh;
    wits_vec3 point;
    double x, z; // in steps of the lattice
    uint32_t areas;
    const wt_nav_scratch *reached; // null: any component
    float ceiling, grade;
    double beyond, squared; // a candidate's squared distance, in metres, must lie between these
    wt_place best;
    float floor_y;       // of the ground straight above or below, or FLT_MAX
    ground_batch *batch; // null: only the best is wanted
} ground_search;

static float height_in_steps(const wits_navmesh *mesh, uint32_t poly, double x, double z)
{
    const wt_nav_poly *record = &mesh->polys.items[poly];
    const wt_nav_tile *tile = &mesh->tiles.items[record->tile];
    return wt_tile_height(tile->baked, wt_nav_lattice(mesh), record->surface,
                          (float)(x - tile->x * mesh->tile_steps), (float)(z - tile->z * mesh->tile_steps));
}

float wt_nav_height(const wits_navmesh *mesh, uint32_t poly, wt_vec2 point)
{
    return height_in_steps(mesh, poly, point.x * mesh->per_metre, point.z * mesh->per_metre);
}

// Moves (x, z) to the nearest point of the edge, and returns the square of how far that was, in steps.
static double move_onto_edge(const wt_nav_edge *a, const wt_nav_edge *b, double *x, double *z)
{
    double dx = b->x - a->x, dz = b->z - a->z;
    double along = (*x - a->x) * dx + (*z - a->z) * dz, whole = dx * dx + dz * dz;
    double share = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
    double from_x = *x, from_z = *z;
    *x = a->x + dx * share;
    *z = a->z + dz * share;
    return (*x - from_x) * (*x - from_x) + (*z - from_z) * (*z - from_z);
}

wits_vec3 wt_nav_clamp(const wits_navmesh *mesh, uint32_t poly, wt_vec2 point)
{
    const wt_nav_poly *record = &mesh->polys.items[poly];
    double x = point.x * mesh->per_metre, z = point.z * mesh->per_metre;
    double least = wt_poly_holds(mesh, poly, x, z) ? 0 : DBL_MAX, best_x = x, best_z = z;
    for (uint32_t e = record->first_edge; least > 0 && e < record->first_edge + record->edge_count; e++) {
        double on_x = x, on_z = z;
        double squared =
            move_onto_edge(&mesh->edges.items[e], &mesh->edges.items[wt_next_edge(mesh, e)], &on_x, &on_z);
        if (squared < least) {
            least = squared;
            best_x = on_x;
            best_z = on_z;
        }
    }
    return wt_v3((float)(best_x * mesh->unit), height_in_steps(mesh, poly, best_x, best_z),
                 (float)(best_z * mesh->unit));
}

static bool search_takes(const ground_search *search, uint32_t poly)
{
    return search->reached ? wt_nav_reached(search->mesh, search->reached, poly)
                           : search->areas >> search->mesh->polys.items[poly].area & 1;
}

static double gap_to_range(double value, double low, double high)
{
    double below = low - value, above = value - high, most = below > above ? below : above;
    return most > 0 ? most : 0;
}

static double squared_to_box(const ground_search *search, const wt_nav_box *box)
{
    double x = gap_to_range(search->x, box->min_x, box->max_x),
           z = gap_to_range(search->z, box->min_z, box->max_z);
    double y = gap_to_range(search->point.y, box->min_y, box->max_y);
    return (x * x + z * z) * search->mesh->unit * search->mesh->unit + y * y;
}

static bool box_covers(const wt_nav_box *box, int32_t x, int32_t z)
{
    return (x >= box->min_x) & (x <= box->max_x) & (z >= box->min_z) & (z <= box->max_z);
}

static void add_to_batch(ground_search *search, wt_place place, double squared)
{
    ground_batch *batch = search->batch;
    uint32_t at = batch->count < WT_NEAREST_BATCH ? batch->count++ : batch->count - 1;
    for (; at > 0 && batch->squared[at - 1] > squared; at--) {
        batch->squared[at] = batch->squared[at - 1];
        batch->places[at] = batch->places[at - 1];
    }
    batch->squared[at] = squared;
    batch->places[at] = place;
    if (batch->count == WT_NEAREST_BATCH)
        search->squared = batch->squared[WT_NEAREST_BATCH - 1];
}

// `flat` is its squared distance from above. Returns whether it is now the one best.
static bool offer_ground(ground_search *search, wt_place place, double flat)
{
    double rise = (double)place.at.y - search->point.y, squared = flat + rise * rise;
    if (place.at.y > search->ceiling || squared >= search->squared || squared <= search->beyond ||
        (search->grade > 0 && fabs(rise) > sqrt(flat) * search->grade + wt_storey_slack(search->mesh)))
        return false;
    if (search->batch) {
        add_to_batch(search, place, squared);
        return false;
    }
    search->squared = squared;
    search->best = place;
    return true;
}

static void try_floor(ground_search *search, uint32_t poly)
{
    if (!wt_poly_holds(search->mesh, poly, search->x, search->z) || !search_takes(search, poly))
        return;
    float y = height_in_steps(search->mesh, poly, search->x, search->z);
    if (offer_ground(search, (wt_place){wt_v3(search->point.x, y, search->point.z), poly}, 0))
        search->floor_y = y;
}

static void search_floors_of_tile(ground_search *search, uint32_t slot)
{
    if (slot == WT_NONE)
        return;
    const wt_nav_tile *tile = &search->mesh->tiles.items[slot];
    wt_range polys = tile->ranges[WT_NAV_POLYS];
    int32_t x = wt_floor_int(search->x), z = wt_floor_int(search->z);
    for (uint32_t first = 0; first < polys.count; first += WT_BOX_GROUP) {
        const wt_nav_box *boxes = search->mesh->boxes.items + tile->ranges[WT_NAV_BOXES].first;
        if (!box_covers(&boxes[polys.count + first / WT_BOX_GROUP], x, z))
            continue;
        uint32_t covering = 0, last = polys.count - 1;
        for (uint32_t i = 0; i < WT_BOX_GROUP; i++) // a fixed count and no branch, since few do
            covering |=
                (uint32_t)(box_covers(&boxes[wt_min_uint(first + i, last)], x, z) & (first + i <= last)) << i;
        for (; covering; covering &= covering - 1)
            try_floor(search, polys.first + first + wt_lowest_bit(covering));
    }
}

// A point on a seam is in the tiles on both sides.
static wt_tile_key search_floors(ground_search *search)
{
    const wits_navmesh *mesh = search->mesh;
    wt_tile_key key = {wt_floor_int(search->x / mesh->tile_steps),
                       wt_floor_int(search->z / mesh->tile_steps)};
    int32_t low_x = key.x - (search->x == (double)key.x * mesh->tile_steps);
    int32_t low_z = key.z - (search->z == (double)key.z * mesh->tile_steps);
    for (int32_t z = key.z; z >= low_z; z--)
        for (int32_t x = key.x; x >= low_x; x--)
            search_floors_of_tile(search, wt_nav_find_tile(mesh, x, z));
    return key;
}

static void try_walls(ground_search *search, uint32_t poly, const wt_nav_box *box)
{
    const wits_navmesh *mesh = search->mesh;
    double least_rise = gap_to_range(search->point.y, box->min_y, box->max_y);
    const wt_nav_poly *record = &mesh->polys.items[poly];
    const wt_nav_edge *edges = mesh->edges.items + record->first_edge;
    for (uint32_t next = 0, e = record->edge_count - 1; next < record->edge_count; e = next++) {
        if (edges[e].twin != WT_NONE && search_takes(search, edges[e].across))
            continue;
        double x = search->x, z = search->z;
        double flat = move_onto_edge(&edges[e], &edges[next], &x, &z) * mesh->unit * mesh->unit;
        if (flat + least_rise * least_rise >= search->squared)
            continue;
        float y = height_in_steps(mesh, poly, x, z);
        if (fabs((double)y - search->floor_y) > sqrt(flat) + wt_storey_slack(mesh))
            offer_ground(search, (wt_place){wt_v3((float)(x * mesh->unit), y, (float)(z * mesh->unit)), poly},
                         flat);
    }
}

// A tile has few patches, and what a walker can reach may be a small part of the whole.
static bool search_takes_tile(const ground_search *search, const wt_nav_tile *tile)
{
    wt_range patches = tile->ranges[WT_NAV_PATCHES];
    for (uint32_t i = patches.first; search->reached && i < patches.first + patches.count; i++)
        if (wt_nav_component_reached(search->reached, search->mesh->patches.items[i].component))
            return true;
    return !search->reached && tile->ranges[WT_NAV_POLYS].count > 0;
}

static void search_walls_of_tile(ground_search *search, uint32_t slot)
{
    if (slot == WT_NONE)
        return;
    const wt_nav_tile *tile = &search->mesh->tiles.items[slot];
    wt_range polys = tile->ranges[WT_NAV_POLYS];
    if (!search_takes_tile(search, tile) || squared_to_box(search, &tile->box) >= search->squared)
        return;
    const wt_nav_box *boxes = search->mesh->boxes.items + tile->ranges[WT_NAV_BOXES].first;
    for (uint32_t first = 0; first < polys.count; first += WT_BOX_GROUP) {
        if (squared_to_box(search, &boxes[polys.count + first / WT_BOX_GROUP]) >= search->squared)
            continue;
        for (uint32_t p = first; p < wt_min_uint(first + WT_BOX_GROUP, polys.count); p++)
            if (squared_to_box(search, &boxes[p]) < search->squared && search_takes(search, polys.first + p))
                try_walls(search, polys.first + p, &boxes[p]);
    }
}

// The nearest tile goes first, so that it rules out most of the others.
static void search_walls_everywhere(ground_search *search)
{
    const wits_navmesh *mesh = search->mesh;
    uint32_t nearest = WT_NONE;
    double least = DBL_MAX;
    for (uint32_t slot = 0; slot < mesh->tiles.count; slot++) {
        const wt_nav_tile *tile = &mesh->tiles.items[slot];
        double squared = search_takes_tile(search, tile) ? squared_to_box(search, &tile->box) : DBL_MAX;
        nearest = squared < least ? slot : nearest;
        least = squared < least ? squared : least;
    }
    search_walls_of_tile(search, nearest);
    for (uint32_t slot = 0; slot < mesh->tiles.count; slot++)
        if (slot != nearest)
            search_walls_of_tile(search, slot);
}

static double squared_to_square(const ground_search *search, int32_t tile_x, int32_t tile_z)
{
    double side = search->mesh->tile_steps;
    double x = gap_to_range(search->x, tile_x * side, (tile_x + 1) * side);
    double z = gap_to_range(search->z, tile_z * side, (tile_z + 1) * side);
    return (x * x + z * z) * search->mesh->unit * search->mesh->unit;
}

// Goes outwards ring by ring, for as long as that is quicker than trying every tile.
static void search_walls(ground_search *search, wt_tile_key center)
{
    const wits_navmesh *mesh = search->mesh;
    search_walls_of_tile(search, wt_nav_find_tile(mesh, center.x, center.z));
    for (int32_t ring = 1; ring <= 2 || 32 * (uint64_t)ring * ring <= mesh->tiles.count; ring++) {
        bool in_range = false;
        for (int32_t z = center.z - ring; z <= center.z + ring; z++) {
            int32_t stride = z == center.z - ring || z == center.z + ring ? 1 : 2 * ring;
            for (int32_t x = center.x - ring; x <= center.x + ring; x += stride) {
                if (squared_to_square(search, x, z) >= search->squared)
                    continue;
                in_range = true;
                search_walls_of_tile(search, wt_nav_find_tile(mesh, x, z));
            }
        }
        if (!in_range)
            return;
    }
    search_walls_everywhere(search);
}

static ground_search begin_ground_search(const wits_navmesh *mesh, wits_vec3 point, float range,
                                         uint32_t areas)
{
    double reach = range + mesh->unit / 2; // a point that was rounded onto the ground is within any range
    return (ground_search){.mesh = mesh,
                           .point = point,
                           .x = point.x * mesh->per_metre,
                           .z = point.z * mesh->per_metre,
                           .areas = areas,
                           .ceiling = FLT_MAX,
                           .beyond = -1,
                           .squared = reach * reach,
                           .best = {point, WT_NONE},
                           .floor_y = FLT_MAX};
}

static bool run_ground_search(ground_search *search, bool with_walls, wt_place *place)
{
    wt_tile_key center = search_floors(search);
    float slack = wt_storey_slack(search->mesh);
    if (with_walls && (search->best.poly == WT_NONE || 4 * search->squared > slack * slack))
        search_walls(search, center);
    if (search->best.poly != WT_NONE)
        *place = search->best;
    return search->best.poly != WT_NONE;
}

static bool search_below_first(ground_search *search, bool prefer_below, bool with_walls, wt_place *place)
{
    if (prefer_below) {
        search->ceiling = search->point.y + wt_storey_slack(search->mesh); // feet may have sunk a little
        if (run_ground_search(search, with_walls, place))
            return true;
        search->ceiling = FLT_MAX;
    }
    return run_ground_search(search, with_walls, place);
}

bool wt_nav_nearest(const wits_navmesh *mesh, wits_vec3 point, float range, uint32_t areas, bool prefer_below,
                    wt_place *place)
{
    ground_search search = begin_ground_search(mesh, point, range, areas);
    return search_below_first(&search, prefer_below, true, place);
}

static ground_search search_of_query(const wt_nearest_query *query)
{
    ground_search search = begin_ground_search(query->mesh, query->point, query->range, query->areas);
    search.ceiling = query->ceiling;
    search.grade = query->grade;
    search.beyond = query->beyond;
    return search;
}

bool wt_nav_one_nearest(const wt_nearest_query *query, wt_place *place)
{
    ground_search search = search_of_query(query);
    return run_ground_search(&search, query->with_walls, place);
}

uint32_t wt_nav_next_nearest(wt_nearest_query *query, wt_place candidates[WT_NEAREST_BATCH])
{
    ground_batch batch = {.places = candidates};
    ground_search search = search_of_query(query);
    search.batch = &batch;
    wt_tile_key center = search_floors(&search);
    if (query->with_walls)
        search_walls(&search, center);
    if (batch.count > 0)
        query->beyond = batch.squared[batch.count - 1];
    return batch.count;
}

bool wt_nav_floor(const wits_navmesh *mesh, const wt_filter *filter, wits_vec3 point, wt_place *place)
{
    ground_search search = begin_ground_search(mesh, point, filter->snap, filter->areas);
    return search_below_first(&search, filter->prefer_below, false, place);
}

bool wt_nav_nearest_reached(const wits_navmesh *mesh, const wt_nav_scratch *scratch, wits_vec3 point,
                            wt_place *place)
{
    ground_search search = begin_ground_search(mesh, point, FLT_MAX, WITS_ALL_AREAS);
    search.reached = scratch;
    return run_ground_search(&search, true, place);
}
