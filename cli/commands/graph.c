// wits graph: a behaviour as a Graphviz graph, or as YAML to change and run.
#include "cli.h"

#include <wits/character.h>
#include <wits/host/file.h>
#include <wits/host/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct graph_job {
    const cli_call *call;
    wits_world *world;
    wits_data *scene;  // null for a ready character
    wits_data *chosen; // the behaviours to print, under `behaviors`
    wits_node behaviors;
    wits_error error;
} graph_job;

static wits_status choose(graph_job *job, const char *name)
{
    if (wits_data_find(job->chosen, job->behaviors, name))
        return WITS_OK;
    return wits_world_write_behavior(job->world, name, job->chosen, job->behaviors, &job->error);
}

// Its own, and the ready ones that its profiles and actors name.
static wits_status choose_from_scene(graph_job *job)
{
    const wits_data *scene = job->scene;
    wits_node own = wits_data_find(scene, WITS_ROOT, "behaviors");
    for (wits_node node = wits_data_first(scene, own); node; node = wits_data_next(scene, node))
        choose(job, wits_data_key(scene, node));
    const char *holders[] = {"profiles", "actors"}, *keys[] = {"behavior", "profile", "extends"};
    for (int i = 0; i < 6; i++) {
        wits_node holder = wits_data_find(scene, WITS_ROOT, holders[i / 3]);
        for (wits_node node = wits_data_first(scene, holder); node; node = wits_data_next(scene, node))
            choose(job, wits_data_text(scene, wits_data_find(scene, node, keys[i % 3])));
    }
    if (wits_data_count(job->chosen, job->behaviors) > 0)
        return wits_data_status(job->chosen, &job->error);
    job->error =
        (wits_error){.status = WITS_NOT_FOUND, .message = "the scene has no behaviour, and uses none"};
    return WITS_NOT_FOUND;
}

static wits_status gather(graph_job *job, const char *operand)
{
    const char *name = cli_text(job->call, "--behavior");
    wits_status status = wits_world_create(&job->call->services, WITS_DEFAULT_SEED, &job->world, &job->error);
    if (status == WITS_OK)
        status = wits_data_create(NULL, &job->chosen, &job->error);
    if (status != WITS_OK)
        return status;
    job->behaviors = wits_data_add_map(job->chosen, WITS_ROOT, "behaviors");
    if (!wits_is_scene_file(operand))
        return choose(job, operand);
    status = wits_yaml_read(operand, &job->scene, &job->error);
    if (status == WITS_OK)
        status = wits_world_read_profiles(job->world, job->scene, &job->error);
    if (status != WITS_OK)
        return status;
    const char *lists[] = {"conditions", "actions"};
    for (int i = 0; i < 2; i++) {
        wits_node list = wits_data_find(job->scene, WITS_ROOT, lists[i]);
        if (list)
            wits_data_add_copy(job->chosen, WITS_ROOT, lists[i], job->scene, list);
    }
    return name ? choose(job, name) : choose_from_scene(job);
}

// The graphs one after another, for the caller to free; null when memory ran out.
static char *graphs_as_text(const graph_job *job)
{
    char *text = NULL;
    size_t length = 0;
    for (wits_node node = wits_data_first(job->chosen, job->behaviors); node;
         node = wits_data_next(job->chosen, node)) {
        const char *name = wits_data_key(job->chosen, node);
        uint64_t size = 1;
        wits_world_graph_behavior(job->world, name, NULL, 0, &size, NULL);
        char *longer = realloc(text, length + size);
        if (!longer) {
            free(text);
            return NULL;
        }
        text = longer;
        wits_world_graph_behavior(job->world, name, text + length, size, &size, NULL);
        length += size - 1;
    }
    return text;
}

static int deliver(graph_job *job, const char *text)
{
    const char *path = cli_text(job->call, "-o");
    if (!text)
        return cli_fail(NULL, &(wits_error){.status = WITS_OUT_OF_MEMORY, .message = "out of memory"});
    if (path && wits_file_write(path, text, strlen(text), &job->error) != WITS_OK)
        return cli_fail(path, &job->error);
    if (job->call->json)
        return cli_print_json(
            json_pack("{so}", cli_has(job->call, "--yaml") ? "yaml" : "graph", cli_json_text(text)));
    if (!path)
        fputs(text, stdout);
    return CLI_SUCCESS;
}

static int run(const cli_call *call)
{
    const char *operand = call->operands[0], *path = cli_text(call, "-o");
    bool is_file = wits_is_scene_file(operand);
    if (!is_file && cli_has(call, "--behavior"))
        return cli_wrong_call(call, "--behavior picks one from a scene, and \"%s\" is none",
                              cli_printable(operand));
    if (path && wits_path_same_file(path, operand))
        return cli_wrong_call(call, "-o would write over the scene");
    graph_job job = {.call = call};
    int code;
    if (gather(&job, operand) != WITS_OK) {
        code = cli_fail(is_file ? operand : NULL, &job.error);
    } else if (cli_has(call, "--yaml")) {
        char *text = wits_data_to_yaml(job.chosen, WITS_ROOT);
        code = deliver(&job, text);
        wits_text_free(text);
    } else {
        char *text = graphs_as_text(&job);
        code = deliver(&job, text);
        free(text);
    }
    wits_data_destroy(job.chosen);
    wits_data_destroy(job.scene);
    wits_world_destroy(job.world);
    return code;
}

static const cli_option options[] = {
    {"--behavior", CLI_TEXT, "NAME", "Only this one of the scene's behaviours.", 0, 0},
    {"--yaml", CLI_FLAG, NULL, "Print it as YAML, to paste into a scene and change.", 0, 0},
    {"-o", CLI_TEXT, "FILE", "Write it to this file.", 0, 0},
    {0},
};

const cli_command cli_graph = {
    .name = "graph",
    .usage = "CHARACTER|SCENE",
    .summary = "Print a ready character, or a scene's behaviours, for Graphviz or as YAML.",
    .example = "wits graph guard | dot -Tsvg > guard.svg",
    .operand_count = 1,
    .options = options,
    .run = run,
};
