// Sorting, heaps, handles, names, memory limits, parallel loops and the spatial grid.
#include "support/check.h"
#include "support/services.h"

#include "base/pool.h"
#include "base/sort.h"
#include "base/text.h"
#include "geometry/grid.h"

#include <wits/random.h>

#include <stdio.h>
#include <stdlib.h>

static wt_env plain_env(void)
{
    wt_env env;
    assert_ok(wt_env_init(&env, NULL, &test_error));
    return env;
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool key_before(const void *a, const void *b, void *context)
{
    (void)context;
    return compare_keys(a, b) < 0;
}

TEST(sorts_and_heaps_agree_with_qsort)
{
    static uint64_t wanted[3000], keys[3000], items[3000];
    wt_env env = plain_env();
    wt_keys heap = {0};
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (uint32_t count = 0; count < 3000; count += 1 + count / 3) {
        for (uint32_t i = 0; i < count; i++) {
            float value = count % 3 ? wits_random_float(&random, -9, 9) : (float)(count - i);
            wanted[i] = keys[i] = items[i] = wt_key(count % 2 ? value : (float)wt_floor_int(value), i % 2);
            assert_true(wt_heap_push(&env, &heap, keys[i]));
        }
        qsort(wanted, count, sizeof *wanted, compare_keys);
        wt_sort_keys(keys, count);
        wt_sort(items, count, sizeof *items, key_before, NULL);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(keys[i] == wanted[i] && items[i] == wanted[i] && wt_heap_pop(&heap) == wanted[i]);
            assert_true(i == 0 || wt_key_value(keys[i - 1]) <= wt_key_value(keys[i]));
        }
    }
    wt_array_free(&env, &heap);
}

TEST(a_handle_never_names_anything_else)
{
    wt_env env = plain_env();
    wt_pool pool = {.kind = WT_HANDLE_ACTOR}, other = {.kind = WT_HANDLE_LINK};
    uint32_t slot = wt_pool_take(&env, &pool);
    uint64_t handle = wt_pool_handle(&pool, slot);
    wt_pool_take(&env, &other);
    assert_int_equal(wt_pool_find(&pool, handle), slot);
    assert_fails(wt_pool_resolve(&other, handle, "link", &slot, &test_error), WITS_STALE_HANDLE,
                 "another kind");
    wt_pool_release(&pool, 0);
    assert_int_equal(wt_pool_take(&env, &pool), 0);
    assert_fails(wt_pool_resolve(&pool, handle, "actor", &slot, &test_error), WITS_STALE_HANDLE, "removed");
    wt_pool_free(&env, &pool);
    wt_pool_free(&env, &other);
}

TEST(names_keep_their_numbers_and_are_suggested)
{
    wt_env env = plain_env();
    wt_names names = {0};
    char name[80];
    uint32_t index;
    for (uint32_t i = 0; i < 1000; i++) {
        snprintf(name, sizeof name, "guard%u", i % 500);
        assert_ok(wt_names_add(&env, &names, name, &index, &test_error));
        assert_int_equal(index, i % 500);
    }
    assert_fails(wt_names_resolve(&names, "gaurd77", "actor", &index, &test_error), WITS_NOT_FOUND,
                 "\"guard77\"");
    wt_names_free(&env, &names);
    assert_false(wt_copy_text(name, 5, "a\xe5\xae\x88\xe5\xae\x88"));
    assert_string_equal(name, "a\xe5\xae\x88");
}

TEST(memory_stops_at_its_limit)
{
    wits_services services = wits_default_services();
    services.memory_limit = 10000;
    wt_env env;
    assert_ok(wt_env_init(&env, &services, &test_error));
    void *first = wt_alloc(&env, 6000, 1);
    assert_non_null(first);
    assert_null(wt_alloc(&env, 6000, 1));
    assert_null(wt_alloc(&env, SIZE_MAX / 2, 4));
    wt_free(&env, first);
    assert_int_equal(env.bytes, 0);
}

static void count_visits(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    for (uint32_t i = begin; i < end; i++)
        ((uint8_t *)job)[i] += worker < 3 && begin % 7 == 0;
}

TEST(a_parallel_loop_visits_each_item_once)
{
    wits_services services = threaded_services(3);
    wt_env env;
    assert_ok(wt_env_init(&env, &services, &test_error));
    for (uint32_t count = 0; count < 500; count++) {
        uint8_t visits[500] = {0};
        wt_parallel_for(&env, count, 7, count_visits, visits);
        for (uint32_t i = 0; i < 500; i++)
            assert_int_equal(visits[i], i < count);
    }
}

TEST(the_grid_meets_each_near_point_once)
{
    wt_env env = plain_env();
    wt_grid grid = {0};
    wits_random random;
    wits_random_seed(&random, 2, 0);
    wits_vec3 points[400];
    uint32_t ids[400];
    for (uint32_t round = 0; round < 400; round += 3) {
        for (uint32_t i = 0; i < round; i++) {
            ids[i] = i;
            points[i] = wt_v3(wits_random_float(&random, -60, 60), 0, i == 5 ? 1e6f : 0);
            points[i].z += wits_random_float(&random, -60, 60);
        }
        assert_true(wt_grid_build(&env, &grid, points, ids, round, 4));
        wt_vec2 center = wt_v2(wits_random_float(&random, -70, 70), 10);
        float radius = wits_random_float(&random, 0, 90);
        uint8_t met[400] = {0};
        for (wt_grid_walk walk = wt_grid_near(&grid, center, radius); wt_grid_next(&walk);) {
            for (uint32_t i = walk.begin; i < walk.end; i++)
                met[grid.ids[i]]++;
        }
        for (uint32_t i = 0; i < round; i++)
            assert_between(met[i], wt_distance2(wt_flat(points[i]), center) <= radius, 1);
    }
    wt_grid_free(&env, &grid);
}

TEST_MAIN(RUN(sorts_and_heaps_agree_with_qsort), RUN(a_handle_never_names_anything_else),
          RUN(names_keep_their_numbers_and_are_suggested), RUN(memory_stops_at_its_limit),
          RUN(a_parallel_loop_visits_each_item_once), RUN(the_grid_meets_each_near_point_once))
