// The decks of moving platforms: keeping them up with the level, saving them and drawing them.
#include "crowd/state.h"

#define DECK_LARGEST_VALUE 1e9f
#define DECK_FIRST_SLICE 20000

void wt_decks_free(wt_decks *decks)
{
    for (uint32_t berth = 0; berth < decks->list.capacity; berth++) {
        wt_deck_free_ground(&decks->list.items[berth]);
        wt_array_free(decks->env, &decks->list.items[berth].gangways);
    }
    wt_array_free(decks->env, &decks->list);
    wt_array_free(decks->env, &decks->rides);
    wt_nav_scratch_free(&decks->scratch);
    wt_free(decks->env, decks->riders);
    decks->riders = NULL;
    decks->capacity = 0;
}

static bool reserve_riders(wt_decks *decks, uint32_t capacity)
{
    capacity = wt_max_uint(capacity, 1);
    if (capacity > decks->capacity && !WT_RESIZE(decks->env, decks->riders, capacity))
        return false;
    decks->capacity = wt_max_uint(decks->capacity, capacity);
    return true;
}

bool wt_decks_reserve(wt_decks *decks, uint32_t capacity)
{
    return !decks->riders || reserve_riders(decks, capacity);
}

/// Those that it adds are vacant. A rollback may have left them their memory and their ground.
static bool lengthen_decks(wt_decks *decks, uint32_t count)
{
    if (count <= decks->list.count)
        return true;
    if (!reserve_riders(decks, decks->actors->capacity) || !wt_array_reserve(decks->env, &decks->list, count))
        return false;
    for (; decks->list.count < count; decks->list.count++) {
        wt_deck *deck = &decks->list.items[decks->list.count];
        memset(deck, 0, offsetof(wt_deck, gangways));
        deck->gangways.count = 0;
        deck->dt = 1;
    }
    return true;
}

// Following the level

/// It starts at rest where its platform is.
static void start_deck(wt_decks *decks, uint32_t berth)
{
    wt_deck *deck = &decks->list.items[berth];
    deck->stamp = deck->bake.stamp;
    deck->object = deck->stamp ? wt_platform_in(decks, berth)->object : 0;
    deck->placement = deck->before = deck->chance_dock = wt_berth_placement(decks, berth);
    deck->dt = 1;
    deck->rested = WT_LONG_TIME;
    deck->clearing = 0;
    deck->dock = WT_NONE;
    deck->surveyed = 0;
    deck->gangways.count = 0;
    memset(deck->versions, 0, sizeof deck->versions);
}

/// Places those who are on a deck, or were, again.
static void seat_riders(wt_decks *decks, wt_crowd *crowd, uint32_t berth)
{
    for (uint32_t slot = 0; slot < wt_actors_span(decks->actors); slot++) {
        if (!wt_actor_exists(decks->actors, slot))
            continue;
        wits_vec3 at = wt_anchor_point(decks, 0, decks->actors->positions[slot], false);
        if (wt_rider_berth(decks, slot) != berth && wt_berth_of(decks, at) != berth)
            continue;
        if (crowd)
            wt_agent_placed(crowd, slot, true);
        else
            wt_rider_seat(decks, slot);
    }
}

/// Adds to `spent`. False when memory ran out.
static bool pay_for_deck(wt_decks *decks, wt_crowd *crowd, uint32_t berth, uint64_t work, uint64_t *spent)
{
    wt_deck *deck = &decks->list.items[berth];
    uint64_t before = deck->paid;
    if (before == WT_DECK_READY || work == 0)
        return true;
    deck->paid = work < WT_DECK_READY - before ? before + work : WT_DECK_READY;
    if (!wt_deck_catch_up(decks, deck)) {
        deck->paid = before;
        return false;
    }
    *spent += deck->paid == WT_DECK_READY ? deck->bake.work - before : work;
    if (deck->paid == WT_DECK_READY) {
        deck->surveyed = 0;
        seat_riders(decks, crowd, berth);
    }
    return true;
}

static wits_status renew_deck(wt_decks *decks, wt_crowd *crowd, uint32_t berth, wits_error *error)
{
    wt_deck *deck = &decks->list.items[berth];
    WT_TRY(wt_deck_unlink(decks, berth, error));
    if (!wt_deck_begin_ground(decks, berth))
        return wt_out_of_memory(error);
    memset(deck->meshes, 0, sizeof deck->meshes);
    deck->paid = deck->level ? 0 : WT_DECK_READY;
    if (crowd)
        wt_crowd_unanchor_goals(crowd, berth);
    start_deck(decks, berth);
    seat_riders(decks, crowd, berth);
    return WITS_OK;
}

wits_status wt_decks_follow_level(wt_decks *decks, wt_crowd *crowd, uint64_t work, wits_error *error)
{
    const wits_level *level = *decks->level;
    if (level->platforms.count == 0 && decks->list.count == 0)
        return WITS_OK;
    uint64_t stamp = wt_stamp_with_types(decks, wt_level_static_stamp(level));
    if (stamp == decks->followed)
        return WITS_OK;
    decks->followed = 0;
    if (!lengthen_decks(decks, level->platforms.count))
        return wt_out_of_memory(error);
    uint64_t spent = 0;
    for (uint32_t berth = 0; berth < decks->list.count; berth++) {
        if (!wt_deck_is_stale(decks, berth))
            continue;
        WT_TRY(renew_deck(decks, crowd, berth, error));
        if (!pay_for_deck(decks, crowd, berth, work - spent, &spent))
            return wt_out_of_memory(error);
    }
    decks->followed = stamp;
    return WITS_OK;
}

wits_status wt_decks_bake(wt_decks *decks, wt_crowd *crowd, wt_jobs *jobs, wits_error *error)
{
    bool fine = true;
    for (uint32_t berth = 0; berth < decks->list.count; berth++)
        if (!wt_deck_is_ready(decks, berth))
            fine &= wt_job_add(jobs, WT_JOB_DECK, berth, 0);
    wt_turn turn = wt_turn_begin(jobs, WT_JOB_DECK, DECK_FIRST_SLICE);
    for (wt_slice slice; wt_turn_next(&turn, &slice);) {
        uint64_t spent = 0;
        bool exists = slice.owner < decks->list.count;
        fine &= !exists || pay_for_deck(decks, crowd, slice.owner, slice.work, &spent);
        wt_turn_report(&turn, slice, spent, !exists || wt_deck_is_ready(decks, slice.owner));
    }
    wt_turn_end(&turn);
    return fine ? WITS_OK : wt_out_of_memory(error);
}

// Saves

void wt_decks_clear(wt_decks *decks)
{
    decks->list.count = 0;
    decks->followed = 0;
    if (decks->capacity > 0)
        memset(decks->riders, 0, decks->capacity * sizeof *decks->riders);
}

static void archive_deck_floats(wt_archive *archive, void *floats, size_t size)
{
    wt_archive_bytes(archive, floats, size);
    for (size_t offset = 0; wt_loading(archive) && offset < size; offset += sizeof(float)) {
        float value;
        memcpy(&value, (char *)floats + offset, sizeof value);
        wt_archive_check(archive, fabsf(value) <= DECK_LARGEST_VALUE, "a place on a platform");
    }
}

static void archive_placement(wt_archive *archive, wt_placement *placement)
{
    archive_deck_floats(archive, placement, sizeof *placement);
    wits_quat q = placement->turn;
    wt_archive_check(archive, q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w < 2, "a platform's rotation");
}

static void archive_deck(wt_archive *archive, wt_decks *decks, wt_deck *deck)
{
    wt_archive_int(archive, &deck->object);
    wt_archive_int(archive, &deck->stamp);
    wt_archive_int(archive, &deck->paid);
    if (wt_loading(archive))
        wt_archive_allocated(archive, wt_deck_catch_up(decks, deck));
    archive_placement(archive, &deck->placement);
    archive_placement(archive, &deck->before);
    archive_placement(archive, &deck->chance_dock);
    archive_deck_floats(archive, &deck->dt, sizeof deck->dt);
    archive_deck_floats(archive, &deck->rested, sizeof deck->rested);
    archive_deck_floats(archive, &deck->clearing, sizeof deck->clearing);
    wt_archive_check(archive, deck->dt > FLT_EPSILON * FLT_EPSILON, "a platform's last step");
    wt_archive_optional_index(archive, &deck->dock, WT_CHANCE_DOCK + 1);
    wt_archive_int(archive, &deck->surveyed);
    wt_archive_bytes(archive, deck->versions, sizeof deck->versions);
    wt_archive_array(archive, decks->env, &deck->gangways, sizeof(wt_gangway));
    for (uint32_t i = 0; i < deck->gangways.count; i++) {
        wt_gangway *gangway = &deck->gangways.items[i];
        archive_deck_floats(archive, gangway, offsetof(wt_gangway, type));
        wt_archive_index(archive, &gangway->type, WITS_MAX_AGENT_TYPES);
        wt_archive_index(archive, &gangway->dock, WT_CHANCE_DOCK + 1);
        wt_archive_index(archive, &gangway->door, i + 1);
    }
}

static bool begin_loaded_decks(wt_decks *decks, uint32_t count)
{
    bool begun = lengthen_decks(decks, count);
    for (uint32_t berth = 0; begun && berth < decks->list.count; berth++)
        begun = wt_deck_begin_ground(decks, berth);
    return begun;
}

void wt_decks_archive(wt_archive *archive, wt_decks *decks)
{
    uint32_t count = decks->list.count;

    wt_archive_index(archive, &count, WITS_MAX_PLATFORMS + 1);
    if (wt_loading(archive)) {
        wt_decks_clear(decks);
        if (count == 0 || !wt_archive_allocated(archive, begin_loaded_decks(decks, count)))
            return;
    }
    for (uint32_t berth = 0; berth < count; berth++)
        archive_deck(archive, decks, &decks->list.items[berth]);
    for (uint32_t slot = 0; count > 0 && slot < wt_actors_span(decks->actors); slot++) {
        wt_rider *rider = &decks->riders[slot];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits are what is asked for
        bool used = memcmp(rider, &(wt_rider){0}, sizeof *rider) != 0;
        wt_archive_bool(archive, &used);
        if (!used)
            continue;
        archive_deck_floats(archive, rider, offsetof(wt_rider, berth));
        wt_archive_index(archive, &rider->berth, WITS_MAX_PLATFORMS);
        wt_archive_index(archive, &rider->knows_exit, 2);
        wt_archive_index(archive, &rider->crossing, WITS_MAX_PLATFORMS + 1);
    }
}

void wt_keep_anchored(wt_keep *keep, const char *key, const wt_decks *decks, wits_vec3 *point)
{
    bool stale = !wt_keep_loading(keep) && wt_deck_is_stale(decks, wt_berth_of(decks, *point));
    wits_vec3 in_world = stale ? wt_world_point(decks, *point) : *point;
    wt_keep_vec3(keep, key, stale ? &in_world : point);
}

// Docks are found again in the first step.
void wt_decks_lasting(wt_keep *keep, wt_decks *decks)
{
    if (wt_keep_loading(keep) &&
        !wt_keep_allocated(keep, begin_loaded_decks(decks, (*decks->level)->platforms.count)))
        return;
    for (uint32_t berth = 0; wt_keep_loading(keep) && berth < decks->list.count; berth++) {
        start_deck(decks, berth);
        decks->list.items[berth].paid = WT_DECK_READY;
        wt_keep_allocated(keep, wt_deck_catch_up(decks, &decks->list.items[berth]));
    }
    if (decks->list.count == 0)
        return;
    WT_KEEP_SLOTS (item, keep, "rider", wt_actors_span(decks->actors)) {
        wt_rider *rider = &decks->riders[item->index];
        if (!wt_keep_loading(item) && wt_rider_berth(decks, item->index) == WT_NONE)
            continue;
        wt_keep_anchored(item, "seat", decks, &rider->seat);
        wt_keep_vec3(item, "velocity", &rider->velocity);
        if (wt_keep_loading(item) && wt_rider_berth(decks, item->index) == WT_NONE)
            wt_rider_seat(decks, item->index);
    }
}

// Drawing

static void draw_deck_ground(const wits_navmesh *mesh, const wt_placement *placement, wits_drawing *drawing)
{
    for (const wt_nav_poly *poly = mesh->polys.items; poly < mesh->polys.items + mesh->polys.count; poly++)
        for (uint32_t edge = poly->first_edge; edge < poly->first_edge + poly->edge_count; edge++) {
            wits_vec3 first = wt_out_of_berth(placement, wt_edge_point(mesh, poly->first_edge));
            wits_vec3 from = wt_out_of_berth(placement, wt_edge_point(mesh, edge));
            wits_vec3 to = wt_out_of_berth(placement, wt_edge_point(mesh, wt_next_edge(mesh, edge)));
            wits_draw_pen(drawing, WITS_LAYER_NAVMESH, wits_color_fade(WITS_PURPLE, 0.5f));
            if (edge > poly->first_edge && !mesh->edges.items[edge].last)
                wits_draw_triangle(drawing, first, to, from);
            wits_draw_pen(drawing, WITS_LAYER_NAVMESH, WITS_PURPLE);
            if (mesh->edges.items[edge].twin == WT_NONE)
                wits_draw_line(drawing, from, to);
        }
    wits_draw_key(drawing, "platform");
}

static void draw_deck_docks(const wt_deck *deck, const wt_platform *platform, wits_drawing *drawing)
{
    for (uint32_t stop = 0; stop < platform->stop_count; stop++) {
        wt_placement there = wt_stop_placement(platform, stop);
        wits_draw_pen(drawing, WITS_LAYER_LINKS, WITS_GREY);
        wits_draw_key(drawing, "platform's stop");
        for (uint32_t i = 0; i < deck->hull_count; i++) {
            wits_vec3 from = deck->hull[i], to = deck->hull[(i + 1) % deck->hull_count];
            from.y = to.y = deck->level->objects.items[0].bounds.min.y;
            wits_draw_line(drawing, wt_out_of_berth(&there, from), wt_out_of_berth(&there, to));
        }
    }
    for (uint32_t i = 0; i < deck->gangways.count; i++) {
        const wt_gangway *gangway = &deck->gangways.items[i];
        bool open = gangway->dock == deck->dock;
        if (gangway->type > 0)
            continue;
        wits_draw_pen(drawing, WITS_LAYER_LINKS, open ? WITS_TEAL : WITS_VERMILION);
        wits_draw_key(drawing, open ? "gangway, docked" : "gangway, waiting");
        wits_draw_disc(drawing, gangway->ashore, 0.15f);
        if (open)
            wits_draw_line(drawing, gangway->ashore, wt_out_of_berth(&deck->placement, gangway->aboard));
    }
}

void wt_decks_draw(const wt_decks *decks, wits_drawing *drawing)
{
    for (uint32_t berth = 0; berth < decks->list.count; berth++) {
        const wt_deck *deck = &decks->list.items[berth];
        wt_placement placement = wt_berth_placement(decks, berth);
        if (!deck->stamp || deck->bake.stamp != wt_deck_stamp(decks, berth) || !deck->level)
            continue;
        if (deck->meshes[0] && wits_drawing_shows(drawing, WITS_LAYER_NAVMESH))
            draw_deck_ground(deck->meshes[0], &placement, drawing);
        draw_deck_docks(deck, wt_platform_in(decks, berth), drawing);
    }
}
