// Every path that runs on several threads, against one thread. `./dev threads` runs this under TSan.
#include "formats/samples.h"
#include "support/check.h"
#include "support/services.h"
#include "support/worlds.h"

#include <pthread.h>

enum {
    THREADS = 4,
    QUERIES = 40,
    RAYS = 4096
};

// Enough actors and tiles that each parallel loop has several shares.
static wits_world *throng(const wits_services *services)
{
    return world_from_yaml(
        services, 1,
        "bake: {tile: 10, drop_height: 2, jump_distance: 2}\n"
        "rebake: {delay: 0, tiles_per_update: 4}\n"
        "areas: {mud: 3}\n"
        "objects: [{terrain: {size: [60, 40], height: 1, seed: 3}}, {wall: [30, 0, 30, 17], height: 4}]\n"
        "volumes: [{area: mud, at: [30, 0, 30], size: [9, 9, 9]}]\n"
        "obstacles: [{name: door, at: [30, 1, 19], size: [1, 6, 4], carve: true},\n"
        "            {at: [5, 1, 5], size: [2, 4, 2], carve: false, velocity: [2, 0, 1]}]\n"
        "items: [{tag: health, at: [25, 0.5, 25]}]\n"
        "teams: {red: {share: true, learn: true}}\n"
        "triggers: [{at: [25, 0, 20], size: [9, 9, 9], signal: alarm}]\n"
        "actors:\n"
        "- {behavior: guard, team: red, count: 150, at: [20, 0.5, 20], facing: [1, 0, 0], touch: true}\n"
        "- {behavior: soldier, team: blue, count: 150, at: [40, 0.5, 22], facing: [-1, 0, 0], footsteps: "
        "true}\n"
        "- {team: farm, count: 150, at: [12, 0.5, 28], goal: [55, 0.5, 8], poll: true, flock: true}\n"
        "- {name: thief, team: blue, at: [28, 0.5, 25]}\n"
        "script:\n"
        "- {time: 0.1, every: 0.3, actor: thief, noise: gunshot}\n"
        "- {time: 0.2, obstacle: door, enabled: false}\n"
        "- {time: 0.3, add_object: {at: [30, 1, 30], size: [3, 6, 3]}}\n");
}

TEST(baking_and_stepping)
{
    wits_services services = threaded_services(THREADS);
    wits_world *alone = throng(NULL), *shared = throng(&services);
    for (int round = 0; round < 4; round++) {
        run_for(alone, 0.2);
        run_for(shared, 0.2);
        assert_int_equal(wits_world_hash(shared), wits_world_hash(alone));
    }
    wits_world_destroy(alone);
    wits_world_destroy(shared);
}

static wits_vec3 somewhere(wits_random *random)
{
    float x = (float)wits_random_int(random, 1, 59);
    return (wits_vec3){x, 1, (float)wits_random_int(random, 1, 39)};
}

TEST(a_batch_of_rays)
{
    static wits_ray rays[RAYS];
    static wits_hit hits[RAYS];
    static wits_bool blocked[RAYS];
    wits_services services = threaded_services(THREADS);
    wits_world *world = throng(&services);
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (int i = 0; i < RAYS; i++) {
        rays[i] = (wits_ray){.from = somewhere(&random), .mask = UINT32_MAX};
        rays[i].to = somewhere(&random);
    }
    assert_ok(wits_level_cast_rays(wits_world_level(world), rays, RAYS, hits, &test_error));
    assert_ok(wits_level_are_blocked(wits_world_level(world), rays, RAYS, blocked, &test_error));
    for (int i = 0; i < RAYS; i++)
        assert_int_equal(hits[i].hit, blocked[i]);
    wits_world_destroy(world);
}

typedef struct asker {
    const wits_navmesh *navmesh;
    wits_level *level;
    double sum; // of all the answers
} asker;

static void *ask_questions(void *context)
{
    asker *own = context;
    wits_pathfinder *finder;
    wits_random random;
    wits_random_seed(&random, 2, 0);
    if (wits_pathfinder_create(NULL, &finder, NULL) != WITS_OK)
        return NULL;
    for (int i = 0; i < QUERIES; i++) {
        wits_path_def def = wits_default_path_def();
        wits_path path = {.size = sizeof path};
        wits_spot edge = {0}, anywhere = {0};
        wits_hit hit = {0};
        wits_bool reachable = 0;
        def.from = somewhere(&random);
        def.to = somewhere(&random);
        wits_path_find(finder, own->navmesh, NULL, &def, &path, NULL);
        wits_navmesh_reachable(own->navmesh, NULL, def.from, def.to, &reachable, NULL);
        wits_navmesh_nearest_edge(own->navmesh, NULL, def.from, &edge, NULL);
        wits_navmesh_random_point(own->navmesh, NULL, &random, &anywhere, NULL);
        wits_level_cast_ray(own->level, (wits_ray){def.from, def.to, UINT32_MAX}, &hit, NULL);
        own->sum += path.cost + (float)reachable + edge.distance + anywhere.at.x + hit.distance;
    }
    wits_pathfinder_destroy(finder);
    return NULL;
}

// The threads ask first, so that they would be the ones to fill any cache.
TEST(queries_from_many_threads_at_once)
{
    wits_world *world = throng(NULL);
    asker askers[THREADS + 1];
    pthread_t threads[THREADS];
    assert_ok(wits_level_prepare_rays(wits_world_level(world), &test_error));
    for (int i = 0; i <= THREADS; i++)
        askers[i] = (asker){wits_world_navmesh(world, 0), wits_world_level(world), 0};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, ask_questions, &askers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    ask_questions(&askers[THREADS]);
    assert_at_least(askers[THREADS].sum, 20 * QUERIES);
    for (int i = 0; i < THREADS; i++)
        assert_near(askers[i].sum, askers[THREADS].sum, 0);
    wits_world_destroy(world);
}

static void *play_village(void *world)
{
    for (int step = 0; step < 30; step++)
        wits_world_step(world, 1.0f / 30, NULL);
    return NULL;
}

TEST(two_worlds_share_a_pool_and_nothing_else)
{
    wits_services services = threaded_services(THREADS);
    wits_world *one = village_after(&services, 0), *other = village_after(&services, 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, play_village, one), 0);
    play_village(other);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_near(wits_world_time(one), 1, 1e-6);
    assert_int_equal(wits_world_hash(one), wits_world_hash(other));
    wits_world_destroy(one);
    wits_world_destroy(other);
}

TEST_MAIN(RUN(baking_and_stepping), RUN(a_batch_of_rays), RUN(queries_from_many_threads_at_once),
          RUN(two_worlds_share_a_pool_and_nothing_else))
