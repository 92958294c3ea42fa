// runner [--threads] [--flush] NAME...: bakes and runs prepared scenes in the present folder, and prints
// their hashes. --flush first sets the flush-to-zero mode, as some engines do.
#include "runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__linux__)
#include <threads.h>
#endif
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum {
    THREADS = 3,
    ACTOR_STEPS = 30000, // bounds the work on a crowded scene, since an emulator is slow
};

wits_error error;
wits_services services;

void check(wits_status status)
{
    if (status == WITS_OK)
        return;
    fprintf(stderr, "line %u: %s\n", error.line, error.message);
    exit(1);
}

void report(const char *name, const char *moment, uint64_t hash)
{
    printf("%s %s %08x%08x\n", name, moment, (uint32_t)(hash >> 32), (uint32_t)hash);
}

uint64_t hash_of_bytes(const void *bytes, uint64_t size)
{
    uint64_t hash = 0xcbf29ce484222325u; // FNV-1a
    for (uint64_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

static FILE *open_file(const char *name, const char *extension, const char *mode)
{
    char path[200];
    snprintf(path, sizeof path, "%s.%s", name, extension);
    return fopen(path, mode);
}

// Null if there is no such file.
static void *read_file(const char *name, const char *extension, uint64_t *size)
{
    FILE *file = open_file(name, extension, "rb");
    *size = 0;
    if (!file)
        return NULL;
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    void *bytes = malloc(length);
    rewind(file);
    *size = fread(bytes, 1, length, file);
    fclose(file);
    return bytes;
}

void *exchange_save(const char *name, void *bytes, uint64_t *size)
{
    report(name, "saved", hash_of_bytes(bytes, *size));
    uint64_t foreign_size;
    void *foreign = read_file(name, "save", &foreign_size);
    if (foreign) {
        free(bytes);
        *size = foreign_size;
        return foreign;
    }
    FILE *file = open_file(name, "save", "wb");
    if (!file || fwrite(bytes, 1, (size_t)*size, file) != *size || fclose(file) != 0)
        exit(1);
    return bytes;
}

static wits_world *resumed(const char *name, const wits_world *world)
{
    uint64_t size;
    check(wits_world_save(world, NULL, 0, &size, &error));
    void *bytes = malloc((size_t)size);
    check(wits_world_save(world, bytes, size, &size, &error));
    bytes = exchange_save(name, bytes, &size);
    wits_world *copy;
    check(wits_world_load(&services, bytes, size, &copy, &error));
    free(bytes);
    return copy;
}

static void run_steps(wits_world *world, uint32_t steps)
{
    while (steps-- > 0)
        check(wits_world_step(world, 1.0f / 30, &error));
}

static void run_scene(const char *name)
{
    uint64_t level_size, scene_size;
    void *level = read_file(name, "level", &level_size), *packed = read_file(name, "scene", &scene_size);
    wits_world *world;
    wits_data *scene;
    check(wits_world_load(&services, level, level_size, &world, &error));
    check(wits_data_load(NULL, packed, scene_size, &scene, &error));
    check(wits_world_read_scene(world, scene, &error));
    report(name, "baked", wits_world_hash(world));

    uint32_t actors,
        steps = (uint32_t)(30 * wits_data_number(scene, wits_data_find(scene, WITS_ROOT, "seconds")));
    wits_world_actors(world, NULL, 0, &actors);
    if (steps == 0 || steps > ACTOR_STEPS / (actors + 1))
        steps = steps == 0 ? 300 : ACTOR_STEPS / (actors + 1);
    run_steps(world, steps / 2);
    wits_world *copy = resumed(name, world);
    run_steps(world, steps - steps / 2);
    run_steps(copy, steps - steps / 2);
    report(name, "ended", wits_world_hash(world));
    if (wits_world_hash(copy) != wits_world_hash(world)) {
        fprintf(stderr, "%s goes another way after a save\n", name);
        exit(1);
    }
    wits_world_destroy(copy);
    wits_world_destroy(world);
    wits_data_destroy(scene);
    free(level);
    free(packed);
}

typedef struct share {
    wits_task *task;
    void *job;
    uint32_t index;
} share;

static int run_share(void *argument)
{
    const share *own = argument;
    own->task(own->job, own->index);
    return 0;
}

// Where C has no threads, the last worker does all the work.
static void run_tasks(void *context, wits_task *task, void *job, uint32_t count)
{
    (void)context;
    share shares[THREADS];
    for (uint32_t i = 0; i < count; i++)
        shares[i] = (share){task, job, count - 1 - i};
#if defined(__linux__)
    thrd_t threads[THREADS];
    for (uint32_t i = 0; i < count; i++)
        thrd_create(&threads[i], run_share, &shares[i]);
    for (uint32_t i = 0; i < count; i++)
        thrd_join(threads[i], NULL);
#else
    for (uint32_t i = 0; i < count; i++)
        run_share(&shares[i]);
#endif
}

static void flush_to_zero(void)
{
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(1ul << 24));
#endif
}

int main(int argc, char **argv)
{
    services = wits_default_services();
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--threads") == 0) {
            services.thread_count = THREADS;
            services.run_tasks = run_tasks;
        } else if (strcmp(argv[i], "--flush") == 0) {
            flush_to_zero();
        } else {
            run_scene(argv[i]);
        }
    }
    run_games();
    return 0;
}
