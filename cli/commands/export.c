// wits export: a navmesh's ground as an OBJ file, with a group and a material for each area.
#include "ground.h"

#include <wits/host/file.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct surface {
    wits_ground_triangle *triangles;
    wits_vec3 *vertices; // each once, in order
    uint32_t triangle_count;
    size_t vertex_count;
} surface;

static int compare_points(const void *first, const void *second)
{
    const wits_vec3 *a = first, *b = second;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    if (a->z != b->z)
        return a->z < b->z ? -1 : 1;
    return (a->y > b->y) - (a->y < b->y);
}

static bool gather(const wits_navmesh *navmesh, surface *ground)
{
    uint32_t count = 0;
    wits_navmesh_triangles(navmesh, NULL, 0, &count);
    ground->triangles = calloc((size_t)count + 1, sizeof *ground->triangles);
    wits_vec3 *points = ground->vertices = calloc((size_t)count + 1, 3 * sizeof *points);
    if (!ground->triangles || !points)
        return false;
    wits_navmesh_triangles(navmesh, ground->triangles, count, &ground->triangle_count);
    for (size_t t = 0; t < count; t++) {
        points[3 * t] = ground->triangles[t].a;
        points[3 * t + 1] = ground->triangles[t].b;
        points[3 * t + 2] = ground->triangles[t].c;
    }
    qsort(points, 3 * (size_t)count, sizeof *points, compare_points);
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        if (i == 0 || compare_points(&points[i], &points[ground->vertex_count - 1]) != 0)
            points[ground->vertex_count++] = points[i];
    }
    return true;
}

static void write_numbers(wits_writer *writer, const char *keyword, const double numbers[3], uint32_t digits)
{
    wits_writer_text(writer, keyword);
    for (int i = 0; i < 3; i++) {
        wits_writer_text(writer, " ");
        wits_writer_number(writer, numbers[i], digits);
    }
    wits_writer_text(writer, "\n");
}

static double number_of(const surface *ground, wits_vec3 point)
{
    const wits_vec3 *found =
        bsearch(&point, ground->vertices, ground->vertex_count, sizeof point, compare_points);
    return (double)(found - ground->vertices + 1);
}

static void write_area(wits_writer *writer, const surface *ground, uint32_t area, const char *name)
{
    char heading[2 * WITS_NAME_SIZE + 16];
    // The space keeps a backslash at the end of a name from continuing the line.
    snprintf(heading, sizeof heading, "g %s \nusemtl %s \n", cli_printable(name), cli_printable(name));
    for (const wits_ground_triangle *t = ground->triangles; t < ground->triangles + ground->triangle_count;
         t++) {
        if (t->area != area)
            continue;
        wits_writer_text(writer, heading);
        heading[0] = 0;
        write_numbers(writer, "f",
                      (double[]){number_of(ground, t->a), number_of(ground, t->b), number_of(ground, t->c)},
                      12);
    }
}

static wits_status write_obj(const char *path, const wits_navmesh *navmesh, const surface *ground,
                             wits_error *error)
{
    wits_writer *writer;
    wits_status status = wits_writer_open(path, &writer, error);
    if (status != WITS_OK)
        return status;
    wits_writer_text(writer, "# Walkable ground from wits, in metres and with y up\n");
    for (const wits_vec3 *v = ground->vertices; v < ground->vertices + ground->vertex_count; v++)
        write_numbers(writer, "v", (double[]){v->x, v->y, v->z}, 9);
    for (uint32_t area = 0; wits_navmesh_area_name(navmesh, area); area++)
        write_area(writer, ground, area, wits_navmesh_area_name(navmesh, area));
    return wits_writer_finish(writer, error);
}

static int export_navmesh(const cli_call *call, const wits_navmesh *navmesh)
{
    if (!navmesh)
        return cli_fail(call->operands[0], &(wits_error){.message = "it has no navmesh"});
    const char *out = cli_text(call, "-o");
    surface ground = {0};
    wits_error error = {.message = "out of memory"};
    bool written = gather(navmesh, &ground) && write_obj(out, navmesh, &ground, &error) == WITS_OK;
    free(ground.triangles);
    free(ground.vertices);
    if (!written)
        return cli_fail(out, &error);
    if (call->json)
        return cli_print_json(json_pack("{sI sI}", "triangles", (json_int_t)ground.triangle_count, "vertices",
                                        (json_int_t)ground.vertex_count));
    printf("Wrote %u triangles to %s\n", ground.triangle_count, cli_printable(out));
    return CLI_SUCCESS;
}

static int run(const cli_call *call)
{
    const char *path = call->operands[0];
    if (!wits_path_has_extension(cli_text(call, "-o"), ".obj"))
        return cli_wrong_call(call, "name the file to write, as -o OUT.obj");
    if (wits_is_level_file(path))
        return cli_fail(
            path, &(wits_error){.message = "this is a level; make a navmesh of it with `wits bake` first"});
    cli_ground ground = {0};
    int code = cli_open_navmesh(call, path, &ground);
    if (code == CLI_SUCCESS)
        code = export_navmesh(call, ground.navmesh);
    cli_close_ground(&ground);
    return code;
}

static const cli_option options[] = {
    {"-o", CLI_TEXT, "OUT.obj", "The file to write.", 0, 0},
    CLI_AGENT_TYPE_OPTION,
    {0},
};

const cli_command cli_export = {
    .name = "export",
    .usage = "NAV|SCENE|SAVE -o OUT.obj",
    .summary = "Write the walkable ground, with its heights, as an OBJ file",
    .example = "wits export castle.nav -o ground.obj",
    .operand_count = 1,
    .options = options,
    .run = run,
};
