// The sandbox's page is built by Node's tools, which this program must not need. So the page is a template,
// found at run time, and a world goes into it as base64, which no name in a scene can break out of.
#include "ground.h"

#include <wits/host/file.h>
#include <wits/host/import.h>
#include <wits/host/scene.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SLOT_OPENING "<script id=\"opened\" type=\"text/plain\">"
// Browsers take no longer text than about 512 MB, and base64 adds a third.
#define MOST_WORLD_BYTES (350u << 20)

typedef struct view_job {
    const cli_call *call;
    const char *path;
    wits_file page;
    wits_data *scene; // null unless it is one
    wits_world *world;
    void *save;
    uint64_t save_size;
} view_job;

static int fail_because(const char *file, const char *cause)
{
    wits_error error = {0};
    snprintf(error.message, sizeof error.message, "%s", cause);
    return cli_fail(file, &error);
}

static bool find_template(char *path, size_t size)
{
    static const char *const places[] = {"sandbox.html", WITS_SHARE_FROM_PROGRAM "/sandbox.html"};
    char folder[PATH_MAX];
    char *slash = realpath("/proc/self/exe", folder) ? strrchr(folder, '/') : NULL;
    for (size_t i = 0; slash && i < sizeof places / sizeof *places; i++) {
        int length = snprintf(path, size, "%.*s/%s", (int)(slash - folder), folder, places[i]);
        if ((size_t)length < size && access(path, F_OK) == 0)
            return true;
    }
    return false;
}

static int read_template(view_job *job)
{
    char found[PATH_MAX];
    const char *path = cli_text(job->call, "--template");
    if (!path && !find_template(found, sizeof found))
        return fail_because(NULL,
                            "the sandbox's page, sandbox.html, is not beside this program or in its share "
                            "folder. `./dev page` makes it, with Node, and the packages have it. If it is "
                            "elsewhere, name it with --template");
    path = path ? path : found;
    wits_error error;
    if (wits_file_read(path, &job->page, &error) != WITS_OK)
        return cli_fail(path, &error);
    const char *slot = strstr(job->page.bytes, SLOT_OPENING);
    return slot && strstr(slot, "</script>") ? CLI_SUCCESS
                                             : fail_because(path, "this is not the sandbox's page");
}

// A level is left for the page to bake, so that one with no ground at the default settings still opens.
static wits_status open_level(view_job *job, wits_error *error)
{
    const cli_call *call = job->call;
    wits_import_def def = cli_import_def(call);
    wits_status status = wits_world_create(&call->services, WITS_DEFAULT_SEED, &job->world, error);
    return status ? status : wits_level_import(wits_world_level(job->world), job->path, &def, error);
}

static wits_status open_world(view_job *job, wits_error *error)
{
    const wits_services *services = &job->call->services;
    uint64_t seed = (uint64_t)cli_number(job->call, "--seed", WITS_DEFAULT_SEED);
    if (wits_is_level_file(job->path))
        return open_level(job, error);
    if (!wits_is_scene_file(job->path))
        return wits_world_open(services, job->path, seed, &job->world, error);
    wits_status status = wits_yaml_read(job->path, &job->scene, error);
    return status ? status : wits_scene_build(services, job->path, job->scene, seed, &job->world, error);
}

static int save_world(view_job *job)
{
    wits_error error = {.message = "out of memory"};
    if (open_world(job, &error) != WITS_OK ||
        wits_world_save(job->world, NULL, 0, &job->save_size, &error) != WITS_OK)
        return cli_fail(job->path, &error);
    if (job->save_size > MOST_WORLD_BYTES)
        return fail_because(job->path, "its world is over 350 MB, which is more than a browser opens");
    job->save = malloc(job->save_size);
    if (!job->save ||
        wits_world_save(job->world, job->save, job->save_size, &job->save_size, &error) != WITS_OK)
        return cli_fail(job->path, &error);
    return CLI_SUCCESS;
}

static void write_base64(wits_writer *writer, const void *bytes, uint64_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (uint64_t done = 0; done < size; done += 3) {
        uint8_t group[3] = {0};
        size_t count = size - done < 3 ? (size_t)(size - done) : 3;
        memcpy(group, (const uint8_t *)bytes + done, count);
        uint32_t bits = (uint32_t)group[0] << 16 | (uint32_t)group[1] << 8 | group[2];
        char letters[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++)
            letters[i] = digits[bits >> (18 - 6 * i) & 63];
        wits_writer_write(writer, letters, sizeof letters);
    }
}

// The slot holds a title and a save, with a space between them.
static int write_page(const view_job *job, const char *output)
{
    const char *title = wits_data_text(job->scene, wits_data_find(job->scene, WITS_ROOT, "title"));
    const char *slash = strrchr(job->path, '/');
    title = *title ? title : slash ? slash + 1 : job->path;
    const char *slot = strstr(job->page.bytes, SLOT_OPENING) + strlen(SLOT_OPENING);
    wits_writer *writer;
    wits_error error;
    if (wits_writer_open(output, &writer, &error) != WITS_OK)
        return cli_fail(output, &error);
    wits_writer_write(writer, job->page.bytes, (uint64_t)(slot - job->page.bytes));
    write_base64(writer, title, strlen(title));
    wits_writer_text(writer, " ");
    write_base64(writer, job->save, job->save_size);
    wits_writer_text(writer, strstr(slot, "</script>"));
    if (wits_writer_finish(writer, &error) != WITS_OK)
        return cli_fail(output, &error);
    if (job->call->json)
        return cli_print_json(
            json_pack("{so sI}", "page", cli_json_text(output), "world_bytes", (json_int_t)job->save_size));
    printf("Wrote %s. Open it in a browser: it needs no server.\n", cli_printable(output));
    return CLI_SUCCESS;
}

static int run(const cli_call *call)
{
    view_job job = {.call = call, .path = call->operands[0]};
    const char *output = cli_text(call, "-o");
    if (!output)
        return cli_wrong_call(call, "say where to write the page, with -o");
    if (wits_path_same_file(job.path, output))
        return cli_wrong_call(call, "-o would write over the file that it shows");
    if (!wits_path_has_extension(output, ".html") && !wits_path_has_extension(output, ".htm"))
        return cli_wrong_call(call, "the page's name must end in .html, for a browser to open it");
    int code = read_template(&job);
    code = code ? code : save_world(&job);
    code = code ? code : write_page(&job, output);
    free(job.save);
    wits_world_destroy(job.world);
    wits_data_destroy(job.scene);
    wits_file_free(&job.page);
    return code;
}

// clang-format off
static const cli_option options[] = {
    {"-o", CLI_TEXT, "PAGE.html", "The file to write", 0, 0},
    {"--seed", CLI_WHOLE, "N", "Of a scene's random numbers; a save has its own", 0, 9e15},
    CLI_IMPORT_OPTIONS,
    {"--template", CLI_TEXT, "FILE", "The sandbox's page, if it is not where wits was built or installed", 0, 0},
    {0},
};
// clang-format on

const cli_command cli_view = {
    .name = "view",
    .usage = "SCENE|SAVE|LEVEL -o PAGE.html [options]",
    .summary = "Write the sandbox with a world in it, as one page that opens from disk",
    .example = "wits view scenes/heist.yaml -o heist.html",
    .operand_count = 1,
    .options = options,
    .run = run,
};
