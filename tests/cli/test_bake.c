// wits bake, info and export.
#include "support/check.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

// A floor of 20 by 10 m, at a height of 1.
#define FLOOR "v 0 1 0\nv 0 1 10\nv 20 1 10\nv 20 1 0\nusemtl road\nf 1 2 3 4\n"

static double figure(run_result result, const char *key)
{
    assert_string_equal(result.err, "");
    assert_int_equal(result.exit_code, 0);
    return json_number_in(result.out, key);
}

static void assert_refusal(run_result result, int exit_code, const char *words)
{
    assert_int_equal(result.exit_code, exit_code);
    if (!strstr(result.err, words))
        fail_msg("\"%s\" is not in: %s", words, result.err);
}

TEST(a_level_is_baked_described_and_exported)
{
    const char *level = write_temp("floor.obj", FLOOR), *nav = temp_path("floor.nav"),
               *obj = temp_path("ground.obj");
    assert_near(figure(run_wits("info", level, "--json"), "triangles"), 2, 0);
    assert_non_null(
        strstr(run_wits("info", level, "--scale", "2", "--up", "z").out, "to (40.00, 20.00, -2.00)"));

    run_result baked =
        run_wits("bake", level, "-o", nav, "--radius", "1", "--json", "--picture", temp_path("floor.svg"));
    double area = figure(baked, "area");
    size_t size;
    free(read_whole(nav, &size));
    assert_near(area, 18 * 8, 8);
    assert_near(figure(baked, "islands"), 1, 0);
    assert_near(figure(baked, "bytes"), size, 0);
    assert_near(figure(run_wits("info", nav, "--json"), "area"), area, 0);

    assert_at_least(figure(run_wits("export", nav, "-o", obj, "--json"), "triangles"), 2);
    assert_non_null(strstr(run_wits("info", obj).out, ", 1.00, "));
    assert_near(figure(run_wits("bake", obj, "-o", nav, "--walkable", "--json"), "area"), area, 0.1);
}

TEST(a_scene_gives_its_settings_and_holes_and_options_replace_them)
{
    write_temp("floor.obj", FLOOR);
    const char *nav = temp_path("yard.nav"), *obj = temp_path("yard.obj");
    const char *scene =
        write_temp("yard.yaml", "level: floor.obj\nareas: {road: 0.5}\n"
                                "bake: [{name: rat, radius: 0}, {name: ox, radius: 1}]\n"
                                "obstacles: [{at: [10, 2, 5], size: [2, 2, 12], carve: true}]\n");
    run_result baked = run_wits("bake", scene, "-o", nav, "--json");
    assert_near(figure(baked, "area"), 180, 6);
    assert_near(figure(baked, "islands"), 2, 0);
    assert_near(figure(run_wits("info", nav, "--json"), "islands"), 2, 0);
    assert_near(figure(run_wits("bake", scene, "-o", nav, "--agent-type", "ox", "--json"), "area"), 14 * 8,
                8);
    assert_near(figure(run_wits("bake", scene, "-o", nav, "--radius", "1", "--json"), "area"), 14 * 8, 8);
    assert_near(figure(run_wits("bake", scene, "-o", nav, "--scale", "0.4", "--json"), "area"), 32, 3);
    assert_near(figure(run_wits("info", scene, "--agent-type", "2", "--json"), "radius"), 1, 0);
    assert_refusal(run_wits("bake", scene, "-o", nav, "--agent-type", "cat"), 1, "no type of agent \"cat\"");

    assert_int_equal(run_wits("export", scene, "-o", obj).exit_code, 0);
    assert_non_null(strstr(run_wits("info", obj).out, "materials: road"));
}

TEST(bad_input_names_its_place_and_leaves_the_output_alone)
{
    const char *nav = write_temp("old.nav", "old");
    assert_refusal(run_wits("bake", temp_path("absent.obj"), "-o", nav), 1, "absent.obj: no such file");
    assert_refusal(run_wits("bake", write_temp("a.obj", ""), "-o", nav), 1, "empty");
    assert_refusal(run_wits("bake", write_temp("a.obj", "v 0 0 0\nv 0 nan 1\n"), "-o", nav), 1,
                   "a.obj:2:5: ");
    assert_refusal(run_wits("bake", write_temp("a.obj", FLOOR), "-o", nav, "--scale", "0.01"), 1, "scale");
    assert_refusal(run_wits("bake", write_temp("a.yaml", "level: a.obj\nbake: {radios: 1}\n"), "-o", nav), 1,
                   "a.yaml:2:8: ");
    assert_refusal(run_wits("bake", write_temp("a.yaml", "level: a.obj\nlnks: []\n"), "-o", nav), 1,
                   "a.yaml:2:1: ");
    assert_refusal(run_wits("info", nav), 1, "old.nav: ");
    char *kept = read_whole(nav, NULL);
    assert_string_equal(kept, "old");
    free(kept);
}

TEST(wrong_calls_exit_with_two)
{
    const char *level = write_temp("floor.obj", FLOOR), *nav = temp_path("floor.nav"),
               *png = temp_path("floor.png");
    assert_refusal(run_wits("bake", level), 2, "-o OUT.nav");
    assert_refusal(run_wits("bake", level, "-o", level), 2, "names a level");
    assert_refusal(run_wits("bake", level, "-o", nav, "--picture", "floor.jpg"), 2, ".png or .svg");
    assert_refusal(run_wits("info", level, "--picture", png, "--storey", "3,1"), 2, "--storey");
    assert_refusal(run_wits("info", level, "--picture", png, "--layers", "navmash"), 2, "navmesh");
    assert_refusal(run_wits("export", nav, "-o", nav), 2, "OUT.obj");
}

TEST_MAIN(RUN(a_level_is_baked_described_and_exported),
          RUN(a_scene_gives_its_settings_and_holes_and_options_replace_them),
          RUN(bad_input_names_its_place_and_leaves_the_output_alone), RUN(wrong_calls_exit_with_two))
