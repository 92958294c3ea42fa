#include "cli.h"

#include <wits/host/file.h>
#include <wits/host/scene.h>

#include <stdio.h>
#include <stdlib.h>

static int write_packed(const cli_call *call, const wits_data *scene, const char *output)
{
    wits_error error = {.message = "out of memory"};
    uint64_t size = 0;
    void *bytes = wits_data_save(scene, NULL, 0, &size, &error) == WITS_OK ? malloc(size) : NULL;
    bool written = bytes && wits_data_save(scene, bytes, size, &size, &error) == WITS_OK &&
                   wits_file_write(output, bytes, size, &error) == WITS_OK;
    free(bytes);
    if (!written)
        return cli_fail(output, &error);
    uint32_t profiles = wits_data_count(scene, wits_data_find(scene, WITS_ROOT, "profiles"));
    if (call->json)
        return cli_print_json(json_pack("{si sI}", "profiles", profiles, "bytes", (json_int_t)size));
    printf("Wrote %s: %u profiles, %llu bytes\n", cli_printable(output), profiles, (unsigned long long)size);
    return CLI_SUCCESS;
}

static int run(const cli_call *call)
{
    const char *path = call->operands[0], *output = cli_text(call, "-o");
    if (!output)
        return cli_wrong_call(call, "say where to write it, with -o");
    if (wits_path_same_file(path, output))
        return cli_wrong_call(call, "-o would write over the scene");
    wits_data *scene = NULL;
    wits_world *world = NULL; // built only so that a faulty scene is refused here, and not in the game
    wits_error error;
    bool sound = wits_yaml_read(path, &scene, &error) == WITS_OK &&
                 wits_scene_build(&call->services, path, scene, WITS_DEFAULT_SEED, &world, &error) == WITS_OK;
    int code = sound ? write_packed(call, scene, output) : cli_fail(path, &error);
    wits_world_destroy(world);
    wits_data_destroy(scene);
    return code;
}

const cli_command cli_pack = {
    .name = "pack",
    .usage = "SCENE -o OUT.wits",
    .summary = "Store a scene's profiles, machines and trees as bytes that libwits loads with no YAML reader",
    .example = "wits pack scenes/heist.yaml -o enemies.wits",
    .operand_count = 1,
    .options =
        (const cli_option[]){
            {.name = "-o", .kind = CLI_TEXT, .value = "OUT.wits", .help = "The file to write"}, {0}},
    .run = run,
};
