// prepare FOLDER SCENE...: turns scenes into files that a program with libwits alone can run. NAME.level is
// a world that holds only the imported level, not yet baked, and NAME.scene is the packed scene.
#include <wits/host/file.h>
#include <wits/host/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static wits_error error;

static void check(wits_status status, const char *path)
{
    if (status == WITS_OK)
        return;
    fprintf(stderr, "%s:%u: %s\n", path, error.line, error.message);
    exit(1);
}

static void prepare(const char *folder, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    char out[1000];
    wits_data *scene;
    wits_world *world;
    check(wits_yaml_read(path, &scene, &error), path);
    check(wits_world_create(NULL, WITS_DEFAULT_SEED, &world, &error), path);
    check(wits_scene_import(wits_world_level(world), path, scene, &error), path);
    snprintf(out, sizeof out, "%s/%.*s.level", folder, (int)strcspn(name, "."), name);
    check(wits_world_write(world, out, &error), out);

    uint64_t size;
    check(wits_data_save(scene, NULL, 0, &size, &error), path);
    void *bytes = malloc(size);
    check(wits_data_save(scene, bytes, size, &size, &error), path);
    snprintf(out, sizeof out, "%s/%.*s.scene", folder, (int)strcspn(name, "."), name);
    check(wits_file_write(out, bytes, size, &error), out);
    free(bytes);
    wits_world_destroy(world);
    wits_data_destroy(scene);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++)
        prepare(argv[1], argv[i]);
    return 0;
}
