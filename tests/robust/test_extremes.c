// Scenes whose values are legal but extreme. Each is refused or runs, within a modest limit on memory, and
// without a progress callback to cut it short.
#include "formats/samples.h"
#include "formats/uses.h"
#include "robust/wild.h"
#include "support/check.h"

#include <wits/host/scene.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define FLOOR "objects: [{floor: [0, 0, 12, 12]}]\n"
#define FOE "{team: foe, at: [6, 0, 6], goal: [9, 0, 9], footsteps: true, player: true}"
#define ONE(keys) FLOOR "actors: [{name: a, at: [3, 0, 3], " keys "}, " FOE "]\n"

static const char *const extreme_scenes[] = {
    "objects: [{floor: [0, 0, 1000000, 1000000]}]",
    "objects: [{floor: [0, 0, 1e-6, 1e-6]}]",
    "objects: [{floor: [0, 0, 9, 9]}, {floor: [0, 0, 9, 9], at: [1000000, 0, 0]}]",
    "objects: [{floor: [0, 0, 9, 9]}, {floor: [0, 0, 9, 9], at: [0, 1000000, 0]}]",
    "objects: [{floor: [0, 0, 9, 9]}, {at: [4, 0, 4], size: [1, 9000000, 1]}]",
    "objects: [{stairs: {from: [0, 0, 0], to: [9, 200, 0], width: 2}}]",
    "objects: [{terrain: {size: [1000000, 1000000], height: 4}}]",
    "objects: [{cell: 100, grid: ['..', '.#']}]",
    "objects: [{floor: [0, 0, 0.3, 0.3]}]\nbake: {radius: 0.0001}",
    FLOOR "bake: {radius: 100}",
    FLOOR "bake: {radius: 100, cell: 0.01}",
    FLOOR "bake: {tile: 0.001}",
    FLOOR "bake: {drop_height: 100, jump_distance: 100, height: 100, step: 50}",
    FLOOR "areas: {mud: 2}\nvolumes: [{area: mud, at: [0, 0, 0], size: [1000000, 1000000, 1000000]}]",
    ONE("goal: [9, 0, 9]") "obstacles: [{at: [0, 0, 0], size: [1000000, 2, 1000000], carve: true}]",
    ONE("goal: [9, 0, 9]") "obstacles: [{at: [5, 0, 5], size: [1000000, 2, 1], carve: false}]",
    ONE("goal: [9, 0, 9]") "obstacles: [{at: [5, 0, 5], carve: false, velocity: [9000000, 0, 0]}]",
    ONE("goal: [9, 0, 9]") "links: [{from: [1, 0, 1], to: [1000000, 0, 1], width: 2000}]",
    ONE("goal: [9000000, 0, 9], speed: 1000, acceleration: 1000"),
    ONE("goal: [9, 0, 9], radius: 100"),
    ONE("behavior: guard, sight: {range: 10000, fov: 360}, hearing: {range: 10000}, poll: {range: 10000}"),
    ONE("behavior: patrol, route: [[3, 0, 3], [3, 0, 3]], decide_interval: 0"),
    ONE("behavior: spin") "behaviors: {spin: {repeat: forever, do: {repeat: forever, do: {wait: 0}}}}",
    ONE("behavior: spin") "behaviors: {spin: {repeat: 1000000, do: {repeat: 1000000, do: {wait: 0}}}}",
    ONE("behavior: hail") "behaviors: {hail: {shoot: {damage: 0, every: 1e-9}}}",
    ONE("behavior: flip") "behaviors: {flip: {machine: {states: {a: {transitions: [{to: b}]}, "
                          "b: {transitions: [{to: a}]}}}}}",
    ONE("hearing: true") "script: [{time: 0, every: 0.001, actor: a, noise: gunshot}]",
    ONE("sight: true") "environment: {day_length: 1e-9}",
    ONE("sight: true") "triggers: [{at: [0, 0, 0], size: [9000000, 9000000, 9000000], stay: true}]",
    ONE("count: 4000000"),
    ONE("count: 100, circle: 1e-6, goal: [9, 0, 9]"),
    ONE("count: 2, circle: 1000000"),
};

static wits_status try_extreme(const char *yaml, bool patiently)
{
    wits_data *scene;
    wits_world *world;
    assert_ok(wits_yaml_parse(yaml, &scene, &test_error));
    wits_status status = patiently
                             ? wits_scene_build(modest_services(), "a.yaml", scene, 1, &world, &test_error)
                             : work_scene(scene, 6, &test_error);
    if (patiently && status == WITS_OK) {
        work_world(world, 6);
        wits_world_destroy(world);
    }
    wits_data_destroy(scene);
    return status;
}

static void try_listed_scene(uint64_t number)
{
    const char *yaml = extreme_scenes[(number - 1) % (sizeof extreme_scenes / sizeof *extreme_scenes)];
    wits_status status = try_extreme(yaml, true);
    if (status == WITS_OUT_OF_MEMORY && !strstr(yaml, "count: 4000000"))
        fail_msg("this wants over 32 MB: %s", yaml);
}

TEST(extreme_scenes_end)
{
    for_each_seed(try_listed_scene, sizeof extreme_scenes / sizeof *extreme_scenes);
}

static void change_a_number(uint64_t seed)
{
    static const char *const numbers[] = {"0",    "-1",     "1e-9", "0.001", "99",
                                          "9999", "999999", "-9e6", "4e9",   "1e30"};
    const char *yaml = village_yaml(), *at;
    do
        at = yaml + 1 + below((uint32_t)strlen(yaml) - 1);
    while (!isdigit((unsigned char)*at) || !strchr(" [", at[-1]));
    char changed[8192];
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - yaml), yaml,
             numbers[seed % (sizeof numbers / sizeof *numbers)], at + strspn(at, "0123456789."));
    if (try_extreme(changed, false) != WITS_OK)
        assert_at_least(strlen(test_error.message), 5);
}

TEST(any_number_of_a_scene_may_be_wild)
{
    for_each_seed(change_a_number, CASES(200, 60));
}

// One corner of a floor's fan of triangles has gone astray, along an axis or across two or three.
static void bake_with_a_stray_vertex(uint64_t axes)
{
    static const uint32_t indices[] = {0, 2, 1, 0, 3, 2, 1, 2, 4};
    const wits_vec3 stray = {axes & 1 ? 1e6f : 12, axes & 2 ? 1e6f : 0, axes & 4 ? 1e6f : 5};
    const wits_vec3 vertices[] = {{0, 0, 0}, {10, 0, 0}, {10, 0, 10}, {0, 0, 10}, stray};
    wits_level *level;
    wits_navmesh *navmesh;
    assert_ok(wits_level_create(NULL, &level, &test_error));
    assert_ok(wits_level_add_mesh(level, NULL, vertices, 5, indices, 3, NULL, NULL, &test_error));
    wits_status status = wits_navmesh_bake(modest_services(), level, NULL, &navmesh, &test_error);
    if (status == WITS_OK) {
        assert_ok(wits_navmesh_height(navmesh, NULL, (wits_vec3){5, 0, 5}, &(float){0}, &test_error));
        wits_navmesh_destroy(navmesh);
    } else {
        assert_fails(status, WITS_OVER_LIMIT, "stray");
    }
    wits_level_destroy(level);
}

TEST(a_stray_vertex_is_named_or_harmless)
{
    for_each_seed(bake_with_a_stray_vertex, 7);
}

TEST_MAIN(RUN(extreme_scenes_end), RUN(any_number_of_a_scene_may_be_wild),
          RUN(a_stray_vertex_is_named_or_harmless))
