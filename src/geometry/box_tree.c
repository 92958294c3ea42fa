// Built from the top by the surface area heuristic over bins (Wald, 2007).
#include "geometry/box_tree.h"

#include "base/lanes.h"

enum {
    TREE_BINS = 16,
    TREE_SAMPLES = 512, // of a larger range, only about so many items choose the split
    // Below this depth ranges are simply halved, which ends any tree within eleven more levels.
    TREE_CAREFUL_DEPTH = 24,
};

typedef wt_lanes_narrow tree_box; // as in wt_tree_item

typedef struct tree_range {
    wt_tree_item *items;
    uint32_t count;
    float area;
} tree_range;

typedef struct tree_builder {
    wt_env *env;
    wt_box_tree *tree;
    uint32_t leaf_size;
    uint32_t leaves; // so far
} tree_builder;

typedef struct tree_split {
    uint32_t axis, bin; // items in lower bins go left
    float cost, left_area, right_area;
} tree_split;

typedef struct tree_bins {
    float least[3], scale[3]; // from an item's place to its bin
    uint32_t used, stride;
    uint32_t counts[3][TREE_BINS];
    tree_box boxes[3][TREE_BINS];
} tree_bins;

static float half_area_of(float x, float y, float z)
{
    return x * y + y * z + z * x;
}

static float tree_box_area(tree_box box)
{
    float b[WT_LANES];
    wt_store_narrow(b, box);
    return half_area_of(b[0] + b[4], b[1] + b[5], b[2] + b[6]);
}

// Twice its centre.
static float tree_item_place(const wt_tree_item *item, uint32_t axis)
{
    return item->box[axis] - item->box[4 + axis];
}

static uint32_t tree_bin_of(const tree_bins *bins, const wt_tree_item *item, uint32_t axis)
{
    float bin = (tree_item_place(item, axis) - bins->least[axis]) * bins->scale[axis];
    return (uint32_t)(int32_t)wt_clamp(bin, 0, (float)(bins->used - 1));
}

static void fill_tree_bins(tree_bins *bins, tree_range range)
{
    bins->used = range.count < 48 ? TREE_BINS / 2 : TREE_BINS;
    bins->stride = range.count / TREE_SAMPLES | 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float least = FLT_MAX, most = -FLT_MAX;
        for (uint32_t i = 0; i < range.count; i += bins->stride) {
            least = wt_min(least, tree_item_place(&range.items[i], axis));
            most = wt_max(most, tree_item_place(&range.items[i], axis));
        }
        bins->least[axis] = least;
        bins->scale[axis] = most - least > 1e-20f ? (float)bins->used / (most - least) : 0;
        for (uint32_t bin = 0; bin < bins->used; bin++) {
            bins->counts[axis][bin] = 0;
            bins->boxes[axis][bin] = wt_splat_narrow(FLT_MAX);
        }
    }
    for (uint32_t i = 0; i < range.count; i += bins->stride) {
        tree_box box; // its last lane is the id, which nothing reads
        memcpy(&box, &range.items[i], sizeof box);
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t bin = tree_bin_of(bins, &range.items[i], axis);
            bins->counts[axis][bin] += bins->stride;
            bins->boxes[axis][bin] = wt_least_narrow(bins->boxes[axis][bin], box);
        }
    }
}

// A leaf costs the same however full it is, so items are counted in whole leaves.
static float leaves_for(uint32_t count, uint32_t leaf_size)
{
    return (float)(uint32_t)((count + leaf_size - 1) / leaf_size);
}

static void try_tree_axis(const tree_bins *bins, uint32_t axis, uint32_t leaf_size, tree_split *best)
{
    float right_area[TREE_BINS];
    uint32_t right_count[TREE_BINS], count = 0;
    tree_box box = wt_splat_narrow(FLT_MAX);
    for (uint32_t bin = bins->used - 1; bin > 0; bin--) {
        box = wt_least_narrow(box, bins->boxes[axis][bin]);
        count += bins->counts[axis][bin];
        right_count[bin] = count;
        right_area[bin] = count ? tree_box_area(box) : 0;
    }
    box = wt_splat_narrow(FLT_MAX);
    count = 0;
    for (uint32_t bin = 1; bin < bins->used && right_count[bin]; bin++) {
        if (bins->counts[axis][bin - 1] == 0)
            continue;
        box = wt_least_narrow(box, bins->boxes[axis][bin - 1]);
        count += bins->counts[axis][bin - 1];
        float area = tree_box_area(box);
        float cost =
            area * leaves_for(count, leaf_size) + right_area[bin] * leaves_for(right_count[bin], leaf_size);
        if (cost < best->cost)
            *best = (tree_split){axis, bin, cost, area, right_area[bin]};
    }
}

// Keeps the left part in `range`, and returns the right. Neither is empty.
static tree_range split_tree_range(tree_range *range, uint32_t leaf_size, bool careful)
{
    tree_bins bins;
    tree_split split = {.cost = FLT_MAX, .left_area = range->area / 2, .right_area = range->area / 2};
    if (careful) {
        fill_tree_bins(&bins, *range);
        for (uint32_t axis = 0; axis < 3; axis++)
            try_tree_axis(&bins, axis, leaf_size, &split);
    }
    uint32_t left = split.bin ? 0 : range->count / 2;
    for (uint32_t i = 0; split.bin && i < range->count; i++) {
        wt_tree_item item = range->items[i];
        range->items[i] = range->items[left];
        range->items[left] = item;
        left += tree_bin_of(&bins, &item, split.axis) < split.bin;
    }
    tree_range right = {range->items + left, range->count - left, split.right_area};
    *range = (tree_range){range->items, left, split.left_area};
    return right;
}

// Splits the largest part again and again, until the node is full or all are leaves.
static uint32_t split_into_children(tree_range *parts, uint32_t leaf_size, bool careful)
{
    uint32_t count = 1;
    for (; count < WT_TREE_WIDTH; count++) {
        uint32_t largest = WT_NONE;
        for (uint32_t i = 0; i < count; i++) {
            if (parts[i].count > leaf_size &&
                (largest == WT_NONE ||
                 (careful ? parts[i].area > parts[largest].area : parts[i].count > parts[largest].count)))
                largest = i;
        }
        if (largest == WT_NONE)
            break;
        parts[count] = split_tree_range(&parts[largest], leaf_size, careful);
    }
    return count;
}

// Each of these returns the child that it made, or WT_NONE when memory ran out.
static uint32_t add_tree_leaf(tree_builder *builder, tree_range range)
{
    wt_indices *ids = &builder->tree->ids;
    uint32_t first = ids->count;
    if (!wt_array_resize(builder->env, ids, (uint64_t)first + builder->leaf_size))
        return WT_NONE;
    for (uint32_t i = 0; i < builder->leaf_size; i++)
        ids->items[first + i] = i < range.count ? range.items[i].id : WT_NONE;
    return WT_TREE_LEAF | builder->leaves++;
}

static uint32_t add_tree_node(tree_builder *builder, tree_range range, uint32_t depth)
{
    wt_box_tree *tree = builder->tree;
    uint32_t node = tree->nodes.count;
    if (!wt_array_resize(builder->env, &tree->nodes, node + 1))
        return WT_NONE;
    tree_range parts[WT_TREE_WIDTH] = {range};
    uint32_t count = split_into_children(parts, builder->leaf_size, depth < TREE_CAREFUL_DEPTH);
    memset(tree->nodes.items[node].children, 0xff, sizeof tree->nodes.items[node].children);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t child = parts[i].count > builder->leaf_size ? add_tree_node(builder, parts[i], depth + 1)
                                                             : add_tree_leaf(builder, parts[i]);
        if (child == WT_NONE)
            return WT_NONE;
        tree->nodes.items[node].children[i] = child;
    }
    return node;
}

bool wt_box_tree_build(wt_env *env, wt_box_tree *tree, wt_tree_item *items, uint32_t count,
                       uint32_t leaf_size)
{
    tree_builder builder = {env, tree, leaf_size, 0};
    tree->nodes.count = tree->ids.count = 0;
    if (count == 0 || add_tree_node(&builder, (tree_range){items, count, 0}, 0) != WT_NONE)
        return true;
    tree->nodes.count = tree->ids.count = 0;
    return false;
}

wits_bounds wt_tree_margin(wits_bounds box)
{
    wits_vec3 furthest = wt_max3(box.max, wt_scale3(box.min, -1));
    return wt_bounds_widen(box, 1e-6f * wt_max(wt_max(furthest.x, furthest.y), wt_max(furthest.z, 1)));
}

static wits_bounds tree_node_bounds(const wt_tree_node *node)
{
    wits_bounds box = wt_no_bounds();
    for (uint32_t i = 0; i < WT_TREE_WIDTH; i++)
        box = wt_bounds_union(box, wt_tree_child_box(node, i));
    return box;
}

float wt_box_tree_fit(wt_box_tree *tree, wt_leaf_box *leaf_box, void *context)
{
    float area = 0;
    for (uint32_t n = tree->nodes.count; n-- > 0;) {
        wt_tree_node *node = &tree->nodes.items[n];
        for (uint32_t i = 0; i < WT_TREE_WIDTH; i++) {
            uint32_t child = node->children[i];
            wits_bounds box = wt_no_bounds();
            if (child < WT_TREE_LEAF) {
                box = tree_node_bounds(&tree->nodes.items[child]);
                area += half_area_of(box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z);
            } else if (child != WT_NONE) {
                box = leaf_box(context, child - WT_TREE_LEAF);
            }
            const float planes[6] = {box.min.x, box.max.x, box.min.y, box.max.y, box.min.z, box.max.z};
            for (uint32_t p = 0; p < 6; p++)
                node->planes[p][i] = planes[p];
        }
    }
    return area;
}

wits_bounds wt_box_tree_bounds(const wt_box_tree *tree)
{
    return tree->nodes.count ? tree_node_bounds(tree->nodes.items) : wt_no_bounds();
}

void wt_box_tree_free(wt_env *env, wt_box_tree *tree)
{
    wt_array_free(env, &tree->nodes);
    wt_array_free(env, &tree->ids);
}

void wt_tree_overlap_begin(wt_tree_overlap *walk, const wt_box_tree *tree, wits_bounds box)
{
    walk->tree = tree;
    walk->box = box;
    walk->waiting = tree->nodes.count > 0;
    walk->stack[0] = 0;
}

uint32_t wt_tree_overlap_next(wt_tree_overlap *walk)
{
    const wits_bounds *box = &walk->box;
    const float planes[6] = {box->min.x, box->max.x, box->min.y, box->max.y, box->min.z, box->max.z};
    while (walk->waiting) {
        uint32_t child = walk->stack[--walk->waiting];
        if (child >= WT_TREE_LEAF)
            return child - WT_TREE_LEAF;
        const wt_tree_node *node = &walk->tree->nodes.items[child];
        uint32_t touched = 0xff;
        for (uint32_t p = 0; p < 6; p += 2) {
            wt_lanes_narrow low = wt_most_narrow(wt_load_narrow(node->planes[p]), wt_splat_narrow(planes[p]));
            wt_lanes_narrow high =
                wt_least_narrow(wt_load_narrow(node->planes[p + 1]), wt_splat_narrow(planes[p + 1]));
            touched &= wt_bits_narrow(wt_less_equal_narrow(low, high));
        }
        for (; touched; touched &= touched - 1)
            walk->stack[walk->waiting++] = node->children[wt_lowest_bit(touched)];
    }
    return WT_NONE;
}
