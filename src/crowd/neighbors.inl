// The scan of the bodies round one agent, eight at a time. See neighbors.c.

// Those within touch

WT_KERNEL void WT_LANED(measure_finds)(const neighbor_scan *scan, scan_finds *finds, uint32_t count)
{
    wt_store(finds->x + count, wt_splat(SCAN_NOWHERE));
    wt_store(finds->z + count, wt_splat(0));
    wt_store(finds->radii + count, wt_splat(0));
    wt_store_ints(finds->slots + count, wt_splat(0));
    for (uint32_t i = 0; i < count; i += WT_LANES) {
        wt_lanes x = wt_sub(wt_load(finds->x + i), wt_splat(scan->at.x));
        wt_lanes z = wt_sub(wt_load(finds->z + i), wt_splat(scan->at.z));
        wt_lanes distance = wt_root(wt_add(wt_mul(x, x), wt_mul(z, z))), least = wt_splat(SCAN_SAME_SPOT);
        wt_lanes scale = wt_div(wt_splat(1), wt_most(distance, least));
        wt_store(finds->x + i, wt_mul(x, scale));
        wt_store(finds->z + i, wt_mul(z, scale));
        wt_store(finds->gaps + i,
                 wt_sub(distance, wt_add(wt_splat(scan->radius), wt_load(finds->radii + i))));
        for (uint32_t bits = wt_bits(wt_less_equal(distance, least)); bits; bits &= bits - 1)
            scatter_from(scan->walker, finds, i + wt_lowest_bit(bits));
    }
}

/// How many are nearer than each of the eight from `first` on. Counting takes no branch, and so beats sorting
/// so few.
WT_KERNEL void WT_LANED(rank_finds)(const scan_finds *finds, uint32_t count, uint32_t first, int32_t *ranks)
{
    wt_lanes gaps = wt_load(finds->gaps + first), slots = wt_load_ints(finds->slots + first);
    wt_lanes nearer = wt_splat(0);
    for (uint32_t i = 0; i < count; i++) {
        wt_lanes gap = wt_splat(finds->gaps[i]);
        wt_lanes wins_tie = wt_and(wt_equal(gap, gaps), wt_less(wt_splat((float)finds->slots[i]), slots));
        nearer = wt_add(nearer, wt_and(wt_or(wt_less(gap, gaps), wins_tie), wt_splat(1)));
    }
    wt_store_ints(ranks, nearer);
}

/// Merges the batches into the walker's neighbours.
WT_KERNEL void WT_LANED(merge_neighbors)(neighbor_scan *scan)
{
    wt_walker *walker = scan->walker;
    scan_finds finds;
    int32_t ranks[SCAN_MOST_FOUND];
    uint32_t count = list_finds(scan, &finds);
    WT_LANED(measure_finds)(scan, &finds, count);
    for (uint32_t i = 0; i < count; i += WT_LANES)
        WT_LANED(rank_finds)(&finds, count, i, ranks + i);
    for (uint32_t i = 0; i < count; i++)
        if (ranks[i] < WT_MAX_NEIGHBORS)
            walker->neighbors[ranks[i]] =
                (wt_neighbor){{finds.x[i], finds.z[i]}, finds.gaps[i], (uint32_t)finds.slots[i]};
    walker->near_sleeper = finds.asleep;
    walker->neighbor_count = wt_min_uint(count, WT_MAX_NEIGHBORS);
    walker->piled = count >= WT_PILE_DEPTH &&
                    walker->neighbors[WT_PILE_DEPTH - 1].gap < -wt_min(SCAN_PILED, walker->size / 2);
}

/// Takes the bodies within touch among the eight from `first` on. False if the walker is in a pile, and the
/// scan may stop.
WT_KERNEL bool WT_LANED(note_batch)(neighbor_scan *scan, uint32_t first, uint32_t bits)
{
    uint32_t own = scan->walker->place - first;
    bits &= ~((uint32_t)(own < WT_LANES) << own % WT_LANES);
    scan->batches[scan->batch_count] = (scan_batch){first, bits};
    scan->batch_count += bits != 0;
    if (scan->batch_count < SCAN_BATCHES)
        return true;
    WT_LANED(merge_neighbors)(scan);
    return !scan->walker->piled;
}

// The collisions that are due

/// Rounds to 1/256. Sums of such numbers are exact, so they do not depend on the order of the grid.
WT_KERNEL wt_lanes WT_LANED(scan_round_off)(wt_lanes value)
{
    return wt_sub(wt_add(value, wt_splat(49152.0f)), wt_splat(49152.0f));
}

WT_KERNEL float WT_LANED(scan_sum)(wt_lanes lanes)
{
    float values[WT_LANES];
    wt_store(values, lanes);
    return ((values[0] + values[4]) + (values[2] + values[6])) +
           ((values[1] + values[5]) + (values[3] + values[7]));
}

/// Adds the repulsion from each collision that is due within the horizon: along the normal of the contact,
/// and the harder the sooner (after Karamouzas, Skinner and Guy, 2014).
WT_KERNEL void WT_LANED(scan_for_collisions)(const neighbor_scan *scan, uint32_t i, wt_lanes x, wt_lanes z,
                                             wt_lanes reach, wt_lanes seen, wt_lanes repulsion[2])
{
    wt_lanes zero = wt_splat(0), horizon = wt_splat(scan->horizon);
    wt_lanes vx = wt_sub(wt_splat(scan->velocity.x), wt_load(scan->lanes->velocity_x + i));
    wt_lanes vz = wt_sub(wt_splat(scan->velocity.z), wt_load(scan->lanes->velocity_z + i));
    wt_lanes closing = wt_add(wt_mul(x, vx), wt_mul(z, vz));
    wt_lanes apart = wt_most(wt_sub(wt_add(wt_mul(x, x), wt_mul(z, z)), wt_mul(reach, reach)), zero);
    wt_lanes speed = wt_add(wt_mul(vx, vx), wt_mul(vz, vz));
    wt_lanes root = wt_sub(wt_mul(closing, closing), wt_mul(speed, apart));
    wt_lanes due = wt_and(seen, wt_and(wt_less(wt_splat(SCAN_LEAST_CLOSING), closing), wt_less(zero, root)));
    if (!wt_bits(due)) // which saves a root and two divisions
        return;

    wt_lanes time =
        wt_div(apart, wt_most(wt_add(closing, wt_root(wt_most(root, zero))), wt_splat(SCAN_LEAST_CLOSING)));
    due = wt_and(due, wt_less(time, wt_splat(scan->time_left)));
    wt_lanes push = wt_div(wt_sub(horizon, time), wt_mul(wt_add(time, wt_splat(SCAN_SOONEST)), reach));
    // It fades as the two cease to close in, or it would switch on and off between those who walk abreast.
    push =
        wt_mul(push, wt_div(closing, wt_add(wt_most(closing, zero), wt_mul(reach, wt_splat(SCAN_GRAZING)))));
    // Those of a worse priority do most of the swerving, and among equals the small.
    wt_lanes small =
        wt_less(wt_mul(wt_load(scan->lanes->radii + i), wt_splat(WT_LARGER)), wt_splat(scan->radius));
    wt_lanes lesser = wt_less(wt_splat(scan->priority),
                              wt_add(wt_load(scan->lanes->priorities + i), wt_and(small, wt_splat(0.5f))));
    push = wt_mul(push, wt_select(lesser, wt_splat(SCAN_PRIORITY_SHARE), wt_splat(1)));
    repulsion[0] = wt_add(repulsion[0],
                          wt_and(due, WT_LANED(scan_round_off)(wt_mul(push, wt_sub(wt_mul(vx, time), x)))));
    repulsion[1] = wt_add(repulsion[1],
                          wt_and(due, WT_LANED(scan_round_off)(wt_mul(push, wt_sub(wt_mul(vz, time), z)))));
}

/// Takes those who are on its goal out of `seen`, since it means to come up to them. The goal may be where
/// one that moves was a moment ago.
WT_KERNEL wt_lanes WT_LANED(scan_past_goal)(neighbor_scan *scan, uint32_t i, wt_lanes x, wt_lanes z,
                                            wt_lanes seen)
{
    wt_lanes vx = wt_load(scan->lanes->velocity_x + i), vz = wt_load(scan->lanes->velocity_z + i),
             radius = wt_load(scan->lanes->radii + i);
    wt_lanes lag = wt_mul(wt_add(wt_mul(vx, vx), wt_mul(vz, vz)), wt_splat(SCAN_GOAL_LAG));
    x = wt_sub(x, wt_splat(scan->to_goal.x));
    z = wt_sub(z, wt_splat(scan->to_goal.z));
    wt_lanes on_goal =
        wt_and(seen, wt_less(wt_add(wt_mul(x, x), wt_mul(z, z)), wt_add(wt_mul(radius, radius), lag)));
    for (uint32_t bits = wt_bits(on_goal); bits; bits &= bits - 1)
        note_body_on_goal(scan, i + wt_lowest_bit(bits));
    return wt_select(on_goal, wt_splat(0), seen);
}

/// Eight bodies, as the walker has them.
typedef struct WT_LANED(scan_bodies) {
    wt_lanes x, z, squared; // the offset, and the square of its length
    wt_lanes reach;         // the two radii
    wt_lanes level;         // a mask of those that are in the run, and overlap it in height
} WT_LANED(scan_bodies);

WT_KERNEL WT_LANED(scan_bodies) WT_LANED(scan_load)(const neighbor_scan *scan, uint32_t i, uint32_t end)
{
    static const float places[WT_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    const wt_grid *grid = scan->grid;
    wt_lanes x = wt_sub(wt_load(grid->x + i), wt_splat(scan->at.x));
    wt_lanes z = wt_sub(wt_load(grid->z + i), wt_splat(scan->at.z));
    wt_lanes level = wt_and(wt_less(wt_load(grid->y + i), wt_splat(scan->top)),
                            wt_less(wt_splat(scan->at.y), wt_load(scan->lanes->tops + i)));
    return (WT_LANED(scan_bodies)){
        x, z, wt_add(wt_mul(x, x), wt_mul(z, z)),
        wt_add(wt_load(scan->lanes->radii + i), wt_splat(scan->radius)),
        wt_and(level, wt_less(wt_load(places), wt_splat((float)(int32_t)(end - i))))};
}

WT_KERNEL wt_lanes WT_LANED(scan_within)(const WT_LANED(scan_bodies) * bodies, float gap)
{
    wt_lanes range = wt_add(bodies->reach, wt_splat(gap));
    return wt_and(bodies->level, wt_less(bodies->squared, wt_mul(range, range)));
}

/// `sees_goal` is a constant, so that those far from their goals pay nothing for it.
WT_KERNEL void WT_LANED(scan_cells)(neighbor_scan *scan, bool sees_goal)
{
    wt_lanes repulsion[2] = {wt_splat(0), wt_splat(0)};
    wt_lanes seen_count = wt_splat(0);
    for (wt_grid_walk walk = wt_bodies_near(scan->walker->crowd, wt_flat(scan->at), scan->range);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i += WT_LANES) {
            WT_LANED(scan_bodies) bodies = WT_LANED(scan_load)(scan, i, walk.end);
            wt_lanes seen = WT_LANED(scan_within)(&bodies, scan->sight);
            seen_count = wt_add(seen_count, wt_and(seen, wt_splat(1)));
            if (sees_goal)
                seen = WT_LANED(scan_past_goal)(scan, i, bodies.x, bodies.z, seen);
            WT_LANED(scan_for_collisions)
            (scan, i, bodies.x, bodies.z, wt_add(bodies.reach, wt_splat(scan->berth)), seen, repulsion);
            if (!WT_LANED(note_batch)(scan, i, wt_bits(WT_LANED(scan_within)(&bodies, scan->touch))))
                return;
        }
    scan->repulsion = wt_v2(WT_LANED(scan_sum)(repulsion[0]), WT_LANED(scan_sum)(repulsion[1]));
    scan->seen = WT_LANED(scan_sum)(seen_count);
}

WT_KERNEL void WT_LANED(scan_ahead)(neighbor_scan *scan)
{
    if (scan->sees_goal)
        WT_LANED(scan_cells)(scan, true);
    else
        WT_LANED(scan_cells)(scan, false);
}

WT_KERNEL void WT_LANED(scan_for_contacts)(neighbor_scan *scan)
{
    for (wt_grid_walk walk = wt_bodies_near(scan->walker->crowd, wt_flat(scan->at), scan->range);
         wt_grid_next(&walk);)
        for (uint32_t i = walk.begin; i < walk.end; i += WT_LANES) {
            WT_LANED(scan_bodies) bodies = WT_LANED(scan_load)(scan, i, walk.end);
            if (!WT_LANED(note_batch)(scan, i, wt_bits(WT_LANED(scan_within)(&bodies, scan->touch))))
                return;
        }
}
