// Rays beside Embree, on one thread and one at a time: `bench_rays [town|pieces|LEVEL FILE]`.
//
// The rays are lines of sight, 5 to 30 m long, from eye height to eye height. Embree has its defaults, and
// the two take turns so that a busy machine slows both.
#include "measure.h"

#include "support/levels.h"

#include <wits/host/import.h>
#include <wits/random.h>

#include <embree3/rtcore.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RAYS = 200000,
    ROUNDS = 9,
};

#define EYE_HEIGHT 1.7f

typedef struct contest {
    wits_level *level;
    RTCScene scene;
    wits_ray rays[RAYS];
    float ours[RAYS], theirs[RAYS]; // the share of each ray at its hit, or 2
} contest;

static void add_to_embree(RTCDevice device, RTCScene scene, const wits_level *level, wits_object object)
{
    const wits_vec3 *vertices;
    const uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    wits_level_object_mesh(level, object, &vertices, &vertex_count, &indices, &triangle_count, NULL);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, vertex_count),
           vertices, 12 * (size_t)vertex_count);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangle_count),
           indices, 12 * (size_t)triangle_count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
}

static struct RTCRay embree_ray(wits_ray ray)
{
    return (struct RTCRay){.org_x = ray.from.x,
                           .org_y = ray.from.y,
                           .org_z = ray.from.z,
                           .dir_x = ray.to.x - ray.from.x,
                           .dir_y = ray.to.y - ray.from.y,
                           .dir_z = ray.to.z - ray.from.z,
                           .tfar = 1,
                           .mask = ~0u};
}

static void embree_occlusion(contest *race)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (uint32_t i = 0; i < RAYS; i++) {
        struct RTCRay ray = embree_ray(race->rays[i]);
        rtcOccluded1(race->scene, &context, &ray);
        race->theirs[i] = ray.tfar < 0 ? 0 : 2;
    }
}

static void embree_nearest(contest *race)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (uint32_t i = 0; i < RAYS; i++) {
        struct RTCRayHit cast = {embree_ray(race->rays[i]), {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(race->scene, &context, &cast);
        race->theirs[i] = cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? 2 : cast.ray.tfar;
    }
}

static void wits_occlusion(contest *race)
{
    for (uint32_t i = 0; i < RAYS; i++) {
        wits_bool blocked = 0;
        wits_level_is_blocked(race->level, race->rays[i], &blocked, NULL);
        race->ours[i] = blocked ? 0 : 2;
    }
}

static void wits_occlusion_batch(contest *race)
{
    static wits_bool blocked[RAYS];
    wits_level_are_blocked(race->level, race->rays, RAYS, blocked, NULL);
    for (uint32_t i = 0; i < RAYS; i++)
        race->ours[i] = blocked[i] ? 0 : 2;
}

static void wits_nearest(contest *race)
{
    for (uint32_t i = 0; i < RAYS; i++) {
        wits_hit hit;
        wits_ray ray = race->rays[i];
        wits_level_cast_ray(race->level, ray, &hit, NULL);
        float x = ray.to.x - ray.from.x, y = ray.to.y - ray.from.y, z = ray.to.z - ray.from.z;
        race->ours[i] = hit.hit ? hit.distance / sqrtf(x * x + y * y + z * z) : 2;
    }
}

static void compare(contest *race, const char *name, void (*ours)(contest *), void (*theirs)(contest *))
{
    double our_times[ROUNDS], their_times[ROUNDS], ratios[ROUNDS];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        double start = thread_seconds();
        ours(race);
        double middle = thread_seconds();
        theirs(race);
        our_times[round] = middle - start;
        their_times[round] = thread_seconds() - middle;
        ratios[round] = their_times[round] / our_times[round];
    }
    uint32_t hits = 0, different = 0;
    for (uint32_t i = 0; i < RAYS; i++) {
        hits += race->ours[i] <= 1;
        different += fabsf(race->ours[i] - race->theirs[i]) > 1e-3f;
    }
    printf("  %-18s wits %5.2f M/s   Embree %5.2f M/s   ratio %.2f   (%.0f%% hit, %u differ)\n", name,
           RAYS / summarize(our_times, ROUNDS).median / 1e6,
           RAYS / summarize(their_times, ROUNDS).median / 1e6, summarize(ratios, ROUNDS).median,
           100.0 * hits / RAYS, different);
}

// Without `height`, eyes are anywhere in the level's box.
static void draw_rays(contest *race, wits_bounds box, float (*height)(float x, float z))
{
    wits_random random;
    wits_random_seed(&random, 5, 0);
    for (uint32_t i = 0; i < RAYS; i++) {
        float x = wits_random_float(&random, box.min.x, box.max.x);
        float z = wits_random_float(&random, box.min.z, box.max.z);
        float y = wits_random_float(&random, box.min.y, box.max.y);
        float angle = wits_random_float(&random, 0, 6.2831853f);
        float length = wits_random_float(&random, 5, 30);
        float to_x = x + length * cosf(angle), to_z = z + length * sinf(angle);
        race->rays[i] = (wits_ray){{x, height ? height(x, z) + EYE_HEIGHT : y, z},
                                   {to_x, height ? height(to_x, to_z) + EYE_HEIGHT : y, to_z},
                                   WITS_HIT_ALL};
    }
}

// Destroys the level.
static void measure(const char *name, wits_level *level, float (*height)(float x, float z))
{
    static contest race;
    wits_level_info info = {.size = sizeof info};
    wits_level_get_info(level, &info, NULL);
    wits_object *objects = calloc(info.objects, sizeof *objects);
    wits_level_objects(level, objects, info.objects, NULL);
    RTCDevice device = rtcNewDevice("threads=1");
    race.level = level;
    race.scene = rtcNewScene(device);
    for (uint32_t i = 0; objects && i < info.objects; i++)
        add_to_embree(device, race.scene, level, objects[i]);
    double start = thread_seconds();
    wits_level_prepare_rays(level, NULL);
    double middle = thread_seconds();
    rtcCommitScene(race.scene);
    printf("%s: %.0f triangles in %u objects; built in %.1f ms, and by Embree in %.1f ms\n", name,
           (double)info.triangles, info.objects, 1e3 * (middle - start), 1e3 * (thread_seconds() - middle));
    draw_rays(&race, info.bounds, height);
    compare(&race, "occlusion", wits_occlusion, embree_occlusion);
    compare(&race, "occlusion, batch", wits_occlusion_batch, embree_occlusion);
    compare(&race, "nearest hit", wits_nearest, embree_nearest);
    rtcReleaseScene(race.scene);
    rtcReleaseDevice(device);
    wits_level_destroy(level);
    free(objects);
}

// The town as a game would hand it over, with each building an object of its own.
static wits_level *town_in_pieces(void)
{
    test_mesh town = {0};
    mesh_town(&town, 1000);
    const uint32_t buildings = 2000, ground = town.triangle_count - 12 * buildings;
    wits_level *level = mesh_to_level(&(test_mesh){0}, NULL);
    for (uint32_t b = 0; b < buildings; b++) {
        wits_vec3 corners[36];
        for (uint32_t i = 0; i < 36; i++)
            corners[i] = town.vertices[town.indices[3 * (ground + 12 * b) + i]];
        wits_level_add_mesh(level, NULL, corners, 36, NULL, 12, NULL, NULL, NULL);
    }
    town.triangle_count = ground;
    mesh_into_level(&town, level, NULL);
    return level;
}

int main(int count, char **arguments)
{
    const char *picked = count > 1 ? arguments[1] : "";
    if (wits_is_level_file(picked)) {
        wits_level *level = mesh_to_level(&(test_mesh){0}, NULL);
        wits_error error;
        if (wits_level_import(level, picked, NULL, &error) != WITS_OK)
            return fprintf(stderr, "%s: %s\n", picked, error.message), 1;
        measure(picked, level, NULL);
        return 0;
    }
    if (!*picked || strcmp(picked, "town") == 0) {
        test_mesh town = {0};
        mesh_town(&town, 1000);
        measure("town", mesh_to_level(&town, NULL), town_height);
    }
    if (!*picked || strcmp(picked, "pieces") == 0)
        measure("town in pieces", town_in_pieces(), town_height);
    return 0;
}
