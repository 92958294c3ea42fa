// What must hold for every scene in scenes/: saves, rollbacks, threads and checks.
#include "support/check.h"
#include "support/files.h"
#include "support/services.h"
#include "support/worlds.h"

#include <wits/random.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static wits_random chance;

// Gives each scene the count of steps to run it for: its own length, or less if it is crowded.
static void for_each_scene(void (*test)(const char *path, wits_world *world, int steps))
{
    glob_t found;
    assert_int_equal(glob(source_path("scenes/*.yaml"), 0, NULL, &found), 0);
    assert_int_equal(glob(source_path("scenes/*/*.yaml"), GLOB_APPEND, NULL, &found), 0);
    wits_random_seed(&chance, 9, 0);
    for (char **path = found.gl_pathv; *path; path++) {
        wits_data *scene;
        wits_world *world;
        uint32_t actors;
        assert_ok(wits_yaml_read(*path, &scene, &test_error));
        assert_ok(wits_scene_build(NULL, *path, scene, WITS_DEFAULT_SEED, &world, &test_error));
        wits_world_actors(world, NULL, 0, &actors);
        int steps = (int)(30 * wits_data_number(scene, wits_data_find(scene, WITS_ROOT, "seconds")));
        int most = CASES(60000, 6000) / (int)(actors + 1);
        assert_at_least(steps, 30);
        test(*path, world, steps < most ? steps : most);
        wits_world_destroy(world);
        wits_data_destroy(scene);
    }
    globfree(&found);
}

static void assert_same(const char *path, uint64_t hash, const wits_world *world)
{
    if (wits_world_hash(world) != hash)
        fail_msg("%s has gone another way by %.2f s", path, wits_world_time(world));
}

static void resume_in_a_new_process(const char *path, wits_world *world, int steps)
{
    int before = wits_random_int(&chance, 1, steps - 1);
    char seconds[32], hash[32];
    run_for(world, before / 30.0);
    assert_ok(wits_world_write(world, temp_path("half.wits"), &test_error));
    run_for(world, (steps - before) / 30.0);
    snprintf(seconds, sizeof seconds, "%.9f", (steps - before) / 30.0);
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)wits_world_hash(world));
    run_result result =
        run_wits("run", temp_path("half.wits"), "--seconds", seconds, "--threads", "2", "--json");
    if (!strstr(result.out, hash))
        fail_msg("%s, saved at step %d, ends as %s%s", path, before, result.out, result.err);
}

TEST(a_save_at_any_step_resumes_exactly_on_two_threads)
{
    for_each_scene(resume_in_a_new_process);
}

// A rebake cannot be rolled back over, and says so.
static void roll_back_again_and_again(const char *path, wits_world *world, int steps)
{
    wits_world *unbroken = world_copy(NULL, world);
    for (int done = 0, ahead; done < steps; done += ahead) {
        uint64_t size, hash = wits_world_hash(world);
        void *snapshot = snapshot_of(world, &size);
        ahead = wits_random_int(&chance, 1, 40);
        run_for(world, ahead / 30.0);
        wits_status status = wits_world_restore(world, snapshot, size, &test_error);
        if (status != WITS_WRONG_STATE) {
            assert_ok(status);
            assert_same(path, hash, world);
            run_for(world, ahead / 30.0);
        }
        run_for(unbroken, ahead / 30.0);
        assert_same(path, wits_world_hash(unbroken), world);
        free(snapshot);
    }
    wits_world_destroy(unbroken);
}

TEST(rollbacks_leave_no_trace)
{
    for_each_scene(roll_back_again_and_again);
}

static void look_without_touching(const char *path, wits_world *world, int steps)
{
    wits_drawing *drawing;
    wits_world *unwatched = world_copy(NULL, world);
    assert_ok(wits_drawing_create(NULL, &drawing, &test_error));
    for (int look = 0; look < 4; look++) {
        run_for(world, steps / 240.0);
        run_for(unwatched, steps / 240.0);
        wits_drawing_clear(drawing, WITS_ALL_LAYERS);
        wits_world_draw(world, 0, drawing);
    }
    assert_same(path, wits_world_hash(unwatched), world);
    wits_drawing_destroy(drawing);
    wits_world_destroy(unwatched);
    run_result result = run_wits("check", path);
    if (result.exit_code != 0)
        fail_msg("%s", result.err);
}

TEST(each_is_free_of_problems_and_drawing_it_changes_nothing)
{
    for_each_scene(look_without_touching);
}

TEST_MAIN(RUN(a_save_at_any_step_resumes_exactly_on_two_threads), RUN(rollbacks_leave_no_trace),
          RUN(each_is_free_of_problems_and_drawing_it_changes_nothing))
