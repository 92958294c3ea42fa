#include "support/worlds.h"

#include "support/check.h"

#include <stdlib.h>

static wits_status build_from_yaml(const wits_services *services, uint64_t seed, const char *yaml,
                                   wits_world **world)
{
    wits_data *scene = NULL;
    wits_status status = wits_yaml_parse(yaml, &scene, &test_error);
    if (status == WITS_OK)
        status = wits_scene_build(services, "scene.yaml", scene, seed, world, &test_error);
    wits_data_destroy(scene);
    return status;
}

wits_world *world_from_yaml(const wits_services *services, uint64_t seed, const char *yaml)
{
    wits_world *world = NULL;
    assert_ok(build_from_yaml(services, seed, yaml, &world));
    return world;
}

wits_status try_scene(const char *yaml)
{
    wits_world *world = NULL;
    wits_status status = build_from_yaml(NULL, 1, yaml, &world);
    wits_world_destroy(world);
    return status;
}

wits_status try_command(wits_world *world, const char *yaml)
{
    wits_data *data;
    assert_ok(wits_yaml_parse(yaml, &data, &test_error));
    wits_status status = wits_world_command(world, data, WITS_ROOT, &test_error);
    wits_data_destroy(data);
    return status;
}

wits_actor actor_called(const wits_world *world, const char *name)
{
    wits_actor actor = 0;
    assert_ok(wits_actor_find(world, name, &actor, &test_error));
    return actor;
}

wits_vec3 place_of(const wits_world *world, wits_actor actor)
{
    wits_pose pose;
    assert_ok(wits_actor_get_pose(world, actor, &pose, &test_error));
    return pose.at;
}

void run_for(wits_world *world, double seconds)
{
    for (int step = 0; step < seconds * 30 - 0.01; step++)
        assert_ok(wits_world_step(world, 1.0f / 30, &test_error));
}

typedef wits_status world_saver(const wits_world *, void *, uint64_t, uint64_t *, wits_error *);

static void *bytes_by(world_saver *save, const wits_world *world, uint64_t *size)
{
    assert_ok(save(world, NULL, 0, size, &test_error));
    void *bytes = malloc(*size);
    assert_ok(save(world, bytes, *size, size, &test_error));
    return bytes;
}

void *saved_world(const wits_world *world, uint64_t *size)
{
    return bytes_by(wits_world_save, world, size);
}

void *snapshot_of(const wits_world *world, uint64_t *size)
{
    return bytes_by(wits_world_snapshot, world, size);
}

wits_world *world_copy(const wits_services *services, const wits_world *world)
{
    uint64_t size;
    void *bytes = saved_world(world, &size);
    wits_world *copy = NULL;
    assert_ok(wits_world_load(services, bytes, size, &copy, &test_error));
    free(bytes);
    return copy;
}
