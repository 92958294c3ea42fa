// The command `wits path`.
#include "support/check.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

static const char *const rooms =
    "bake: [{name: man, radius: 0.5}, {name: ogre, radius: 1.5}]\n"
    "areas: {mud: 4}\n"
    "objects:\n"
    "  - {floor: [0, 0, 30, 20]}\n"
    "  - {wall: [10, 0, 10, 9]}\n"
    "  - {wall: [10, 11, 10, 20]}\n"
    "  - {floor: [33, 0, 40, 20]}\n"
    "volumes: [{area: mud, at: [20, 0, 10], size: [2, 2, 30]}]\n"
    "links: [{name: plank, from: [29, 0, 10], to: [34, 0, 10], two_way: false}]\n";

static run_result expect_run(run_result result, int exit_code, const char *words)
{
    assert_int_equal(result.exit_code, exit_code);
    if (!strstr(exit_code == 0 ? result.out : result.err, words))
        fail_msg("no \"%s\" in:\n%s%s", words, result.out, result.err);
    return result;
}

#define run_path(file, from, to, ...) run_wits("path", file, "--from", from, "--to", to, __VA_ARGS__)

TEST(a_scene_brings_its_areas_links_and_types)
{
    const char *scene = write_temp("rooms.yaml", rooms);
    run_result run = expect_run(run_path(scene, "5,0,10", "36,0,10", "--json"), 0, "\"complete\"");
    assert_near(json_number_in(run.out, "length"), 31, 0.01);
    assert_near(json_number_in(run.out, "cost"), 31 + 3 * 2 + 5, 0.1);
    assert_null(strstr(run.out, "why"));
    run = run_path(scene, "5,0,10", "25,0,10", "--json", "--costs", "mud=2,jump=1");
    assert_near(json_number_in(run.out, "cost"), 22, 0.1);
    expect_run(run_path(scene, "5,0,10", "36,0,10", "--exact"), 0, "by link plank");
    expect_run(run_path(scene, "36,0,10", "5,0,10", "--json"), 0, "\"one_way_link\"");
    expect_run(run_path(scene, "5,0,10", "25,0,10", "--avoid", "mud"), 0, "the area \"mud\"");
    expect_run(run_path(scene, "5,0,10", "25,0,10", "--agent-type", "ogre"), 0, "too narrow");
    expect_run(run_path(scene, "5,0,10", "25,9,10", "--json"), 0, "\"invalid\"");
    expect_run(run_path(scene, "5,0,10", "25,9,10", "--snap", "10"), 0, "complete");
}

TEST(a_table_of_queries_gives_a_line_each_and_a_picture)
{
    const char *scene = write_temp("rooms.yaml", rooms), *picture = temp_path("paths.svg");
    const char *queries = write_temp("queries.csv", "x0,y0,z0,x1,y1,z1\r\n2,0,2,5,0,6\r\n2,0,2,2,0,9\r\n");
    run_result run =
        expect_run(run_wits("path", scene, "--queries", queries, "--json", "--picture", picture), 0, "}\n{");
    assert_near(json_number_in(run.out, "length"), 7, 0.001);
    char *svg = read_whole(picture, NULL);
    assert_non_null(strstr(svg, "<svg"));
    free(svg);
}

TEST(the_marsh_is_crossed_by_its_road)
{
    run_result run = run_path(source_path("scenes/marsh.yaml"), "4,0,6", "76,0,10", "--json");
    assert_at_least(json_number_in(run.out, "length"), 90);
    assert_at_most(json_number_in(run.out, "cost"), 60);
}

TEST(bad_input_is_named)
{
    const char *scene = write_temp("rooms.yaml", rooms);
    expect_run(run_wits("path", scene, "--from", "1,0,1"), 2, "--to");
    expect_run(run_path(scene, "1,0,1", "2,0,2", "--costs", "mud"), 2, "AREA=COST");
    expect_run(run_path(scene, "1,0,1", "2,0,2", "--avoid", "mudd"), 1, "mudd");
    expect_run(run_path(scene, "1,0,1", "2,0,2", "--agent-type", "elf"), 1, "elf");
    expect_run(run_path(write_temp("bad.nav", "no navmesh"), "1,0,1", "2,0,2", "--json"), 1, "bad.nav");
    const char *shuffled = write_temp("d.csv", "x0,z0,y0,x1,z1,y1\n1,1,0,2,2,0\n");
    expect_run(run_wits("path", scene, "--queries", shuffled), 1, "column 2 is \"z0\"");
    expect_run(run_path("level.obj", "1,0,1", "2,0,2", "--json"), 1, "wits bake");
    expect_run(run_wits("path", scene, "--queries", write_temp("a.csv", "1,0,1,2,0\n")), 1, "six numbers");
    expect_run(run_wits("path", scene, "--queries", write_temp("b.csv", "1,0,1,2,0,2\n1,0,x,2,0,2\n")), 1,
               "b.csv:2:5");
    expect_run(run_wits("path", scene, "--queries", write_temp("c.csv", "1,0,1,2,0,1e30\n")), 1,
               "c.csv:1:11");
}

TEST_MAIN(RUN(a_scene_brings_its_areas_links_and_types),
          RUN(a_table_of_queries_gives_a_line_each_and_a_picture), RUN(the_marsh_is_crossed_by_its_road),
          RUN(bad_input_is_named))
