// Triangles are joined across their edges into patches, and a patch is closed when its edges cancel in pairs.
// Models share edges in untidy ways, so what is left open is tried again by ever looser rules.
#include "geometry/solids.h"

#include "base/sort.h"
#include "geometry/bounds.h"

typedef struct closed_shell {
    uint32_t first; // triangle; the rest follow through `patch`
    uint32_t solid;
    double volume; // six times it, and negative when the shell faces inwards
    wits_bounds bounds;
} closed_shell;

typedef struct solid_search {
    wt_env *env;
    const wits_vec3 *vertices;
    const uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    uint32_t *shell_of; // each triangle, or WT_NONE while it is open
    uint32_t *patch;  // of an open triangle: its parent in a union-find forest; later, the next in its shell
    uint32_t *welded; // of each vertex: the first at its place
    uint32_t *starts; // of each vertex: its run in `edges`
    uint64_t *edges;  // by lower vertex: the higher one, then the triangle, then the direction in bit 0
    bool any_welded, any_crowded;
    WT_ARRAY(closed_shell) shells;
} solid_search;

static bool weld_equal_vertices(solid_search *search)
{
    size_t mask = ((size_t)4 << wt_highest_bit(search->vertex_count)) - 1;
    uint32_t *table = WT_NEW(search->env, uint32_t, mask + 1); // a vertex plus one
    if (!table)
        return false;
    for (uint32_t v = 0; v < search->vertex_count; v++) {
        wits_vec3 point = wt_add3(search->vertices[v], wt_v3(0, 0, 0)); // no negative zero
        uint32_t bits[3];
        memcpy(bits, &point, sizeof bits);
        size_t place = (size_t)wt_scramble(wt_scramble((uint64_t)bits[0] << 32 | bits[1]) + bits[2]) & mask;
        for (; table[place]; place = (place + 1) & mask) {
            wits_vec3 other = search->vertices[table[place] - 1];
            if (other.x == point.x && other.y == point.y && other.z == point.z)
                break;
        }
        if (!table[place])
            table[place] = v + 1;
        search->welded[v] = table[place] - 1;
        search->any_welded |= search->welded[v] != v;
    }
    wt_free(search->env, table);
    return true;
}

static void shell_corners(const solid_search *search, uint32_t triangle, bool weld, uint32_t corners[3])
{
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t vertex = search->indices[3 * (size_t)triangle + i];
        corners[i] = weld ? search->welded[vertex] : vertex;
    }
}

// A counting sort: the first pass counts the edges of each vertex, and the second places them.
static void list_open_edges(solid_search *search, bool weld)
{
    memset(search->starts, 0, ((size_t)search->vertex_count + 1) * sizeof *search->starts);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t t = 0; t < search->triangle_count; t++) {
            uint32_t corners[3];
            shell_corners(search, t, weld, corners);
            if (search->shell_of[t] != WT_NONE || corners[0] == corners[1] || corners[1] == corners[2] ||
                corners[2] == corners[0])
                continue;
            for (uint32_t i = 0, j = 2; i < 3; j = i++) {
                uint32_t low = wt_min_uint(corners[i], corners[j]),
                         high = wt_max_uint(corners[i], corners[j]);
                if (pass == 0)
                    search->starts[low]++;
                else
                    search->edges[--search->starts[low]] =
                        (uint64_t)high << 32 | t << 1 | (low == corners[i]);
            }
        }
        for (uint32_t v = 0; pass == 0 && v < search->vertex_count; v++)
            search->starts[v + 1] += search->starts[v];
    }
}

static uint32_t patch_root(uint32_t *patch, uint32_t triangle)
{
    while (patch[triangle] != triangle) {
        patch[triangle] = patch[patch[triangle]];
        triangle = patch[triangle];
    }
    return triangle;
}

// Joins the triangles on each edge that as many run up as down. Unless `crowded`, that must be one each way.
static void join_across_edges(solid_search *search, uint64_t *edges, uint32_t count, bool crowded)
{
    wt_sort_keys(edges, count);
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        uint32_t upwards = 0;
        for (; end < count && edges[end] >> 32 == edges[begin] >> 32; end++)
            upwards += edges[end] & 1;
        if (2 * upwards != end - begin)
            continue;
        search->any_crowded |= upwards > 1;
        for (uint32_t i = begin + 1; i < end && (crowded || upwards == 1); i++) {
            uint32_t a = patch_root(search->patch, (uint32_t)edges[begin] >> 1);
            uint32_t b = patch_root(search->patch, (uint32_t)edges[i] >> 1);
            search->patch[wt_max_uint(a, b)] = wt_min_uint(a, b);
        }
    }
}

// Leaves in `edges`, for the root of each patch, a sum to which an edge and its reverse add zero.
static void sum_patch_edges(solid_search *search)
{
    uint64_t *sums = search->edges;
    memset(sums, 0, search->triangle_count * sizeof *sums);
    for (uint32_t t = 0; t < search->triangle_count; t++) {
        if (search->shell_of[t] != WT_NONE)
            continue;
        uint32_t corners[3], root = patch_root(search->patch, t);
        search->patch[t] = root;
        shell_corners(search, t, true, corners);
        for (uint32_t i = 0, j = 2; i < 3; j = i++)
            sums[root] += wt_scramble((uint64_t)corners[i] << 32 | corners[j]) -
                          wt_scramble((uint64_t)corners[j] << 32 | corners[i]);
    }
}

static bool collect_closed_patches(solid_search *search, bool weld, bool crowded)
{
    list_open_edges(search, weld);
    for (uint32_t t = 0; t < search->triangle_count; t++) {
        if (search->shell_of[t] == WT_NONE)
            search->patch[t] = t;
    }
    for (uint32_t v = 0; v < search->vertex_count; v++)
        join_across_edges(search, search->edges + search->starts[v],
                          search->starts[v + 1] - search->starts[v], crowded);
    sum_patch_edges(search);
    for (uint32_t t = 0; t < search->triangle_count; t++) {
        uint32_t root = search->patch[t];
        if (search->shell_of[t] != WT_NONE || search->edges[root] != 0)
            continue;
        if (root == t && !wt_array_push(search->env, &search->shells, (closed_shell){.first = WT_NONE}))
            return false;
        search->shell_of[t] = root == t ? search->shells.count - 1 : search->shell_of[root];
        closed_shell *shell = &search->shells.items[search->shell_of[t]];
        search->patch[t] = shell->first;
        shell->first = t;
    }
    return true;
}

// The corners of a triangle as seen from a point, and the three areas into which it cuts their shadow.
typedef struct seen_triangle {
    double heights[3], areas[3];
} seen_triangle;

static seen_triangle see_triangle(const solid_search *search, uint32_t triangle, wits_vec3 from)
{
    seen_triangle seen;
    const uint32_t *corners = search->indices + 3 * (size_t)triangle;
    for (uint32_t i = 0; i < 3; i++) {
        wits_vec3 a = search->vertices[corners[(i + 1) % 3]], b = search->vertices[corners[(i + 2) % 3]];
        seen.heights[i] = (double)search->vertices[corners[i]].y - from.y;
        seen.areas[i] =
            ((double)a.z - from.z) * ((double)b.x - from.x) - ((double)a.x - from.x) * ((double)b.z - from.z);
    }
    return seen;
}

static double seen_volume(const seen_triangle *seen)
{
    return seen->heights[0] * seen->areas[0] + seen->heights[1] * seen->areas[1] +
           seen->heights[2] * seen->areas[2];
}

static void measure_shell(const solid_search *search, closed_shell *shell)
{
    wits_vec3 origin = search->vertices[search->indices[3 * (size_t)shell->first]];
    shell->bounds = wt_no_bounds();
    double swept = 0;
    for (uint32_t t = shell->first; t != WT_NONE; t = search->patch[t]) {
        seen_triangle seen = see_triangle(search, t, origin);
        shell->volume += seen_volume(&seen);
        swept += fabs(seen_volume(&seen));
        for (uint32_t i = 0; i < 3; i++)
            shell->bounds =
                wt_bounds_with(shell->bounds, search->vertices[search->indices[3 * (size_t)t + i]]);
    }
    // A sheet with two faces is closed too, and holds nothing but rounding.
    double span = wt_distance3(shell->bounds.min, shell->bounds.max);
    if (fabs(shell->volume) <= 1e-9 * swept + 1e-7 * span * span)
        shell->volume = 0;
}

static bool shell_holds(const solid_search *search, const closed_shell *outer, const closed_shell *inner)
{
    wits_bounds a = outer->bounds, b = inner->bounds;
    if (a.min.x > b.min.x || a.min.y > b.min.y || a.min.z > b.min.z || a.max.x < b.max.x ||
        a.max.y < b.max.y || a.max.z < b.max.z)
        return false;
    // A point on the inner shell, at odd shares so that the line up from it meets no edge.
    const uint32_t *corners = search->indices + 3 * (size_t)inner->first;
    wits_vec3 point = wt_mix3(search->vertices[corners[0]], search->vertices[corners[1]], 0.3719f);
    point =
        wt_mix3(wt_mix3(point, search->vertices[corners[2]], 0.2903f), wt_mix3(b.min, b.max, 0.4831f), 0.01f);
    int32_t winding = 0;
    for (uint32_t t = outer->first; t != WT_NONE; t = search->patch[t]) {
        seen_triangle seen = see_triangle(search, t, point);
        const double *areas = seen.areas;
        winding += areas[0] > 0 && areas[1] > 0 && areas[2] > 0 && seen_volume(&seen) > 0;
        winding -= areas[0] < 0 && areas[1] < 0 && areas[2] < 0 && seen_volume(&seen) < 0;
    }
    return winding > 0;
}

// Numbers the shells that face outwards, and gives each that faces inwards to the smallest one round it.
static uint32_t number_solids(solid_search *search)
{
    closed_shell *shells = search->shells.items;
    uint32_t count = 0, *outward = (uint32_t *)search->edges; // free by now
    for (uint32_t i = 0; i < search->shells.count; i++) {
        measure_shell(search, &shells[i]);
        shells[i].solid = shells[i].volume > 0 ? count : WT_NONE;
        if (shells[i].volume > 0)
            outward[count++] = i;
    }
    for (uint32_t i = 0; i < search->shells.count; i++) {
        double smallest = DBL_MAX;
        for (uint32_t solid = 0; solid < count && shells[i].volume < 0; solid++) {
            const closed_shell *outer = &shells[outward[solid]];
            if (outer->volume < smallest && outer->volume > -1.000001 * shells[i].volume &&
                shell_holds(search, outer, &shells[i])) {
                smallest = outer->volume;
                shells[i].solid = solid;
            }
        }
    }
    return count;
}

bool wt_find_solids(wt_env *env, const wits_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t triangle_count, uint32_t *solids, uint32_t *solid_count)
{
    solid_search search = {env, vertices, indices, vertex_count, triangle_count, .shell_of = solids};
    memset(solids, 0xff, triangle_count * sizeof *solids);
    search.patch = WT_NEW(env, uint32_t, triangle_count);
    search.welded = WT_NEW(env, uint32_t, vertex_count);
    search.starts = WT_NEW(env, uint32_t, (size_t)vertex_count + 1);
    search.edges = wt_alloc_raw(env, triangle_count, 3 * sizeof *search.edges);
    bool found = search.patch && search.welded && search.starts && search.edges &&
                 weld_equal_vertices(&search) && collect_closed_patches(&search, false, false) &&
                 (!search.any_welded || collect_closed_patches(&search, true, false)) &&
                 (!search.any_crowded || collect_closed_patches(&search, true, true));
    *solid_count = found ? number_solids(&search) : 0;
    for (uint32_t t = 0; found && search.shells.count && t < triangle_count; t++)
        solids[t] = solids[t] == WT_NONE ? WT_NONE : search.shells.items[solids[t]].solid;
    wt_free(env, search.patch);
    wt_free(env, search.welded);
    wt_free(env, search.starts);
    wt_free(env, search.edges);
    wt_array_free(env, &search.shells);
    return found;
}
