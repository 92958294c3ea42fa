// `wits view` with a stand-in for the page. The real one is played in sandbox/test.
#include "support/check.h"
#include "support/files.h"
#include "support/worlds.h"

#include <stdlib.h>
#include <string.h>

#define BEFORE "<p>before</p><script id=\"opened\" type=\"text/plain\">"
#define AFTER "</script><script>after()</script>"

// Decodes in place, up to the first letter that is no digit, and gives the bytes.
static size_t from_base64(char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = 0;
    uint32_t bits = 0, count = 0;
    for (const char *letter = text, *digit; *letter && (digit = strchr(digits, *letter)); letter++) {
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((count += 6) >= 8)
            text[size++] = (char)(bits >> (count -= 8));
    }
    return size;
}

TEST(the_page_holds_the_world_and_no_name_as_markup)
{
    const char *yaml = "title: '</script><b>'\nobjects: [{floor: [0, 0, 9, 9]}]\n"
                       "actors: [{name: '</script>', at: [1, 0, 1]}]";
    const char *template = write_temp("template.html", BEFORE "old" AFTER), *out = temp_path("page.html");
    assert_int_equal(
        run_wits("view", write_temp("scene.yaml", yaml), "-o", out, "--template", template).exit_code, 0);

    char *page = read_whole(out, NULL), *title = page + strlen(BEFORE), *save = strchr(title, ' ') + 1;
    assert_memory_equal(page, BEFORE, strlen(BEFORE));
    assert_string_equal(strchr(title, '<'), AFTER);
    assert_int_equal(from_base64(title), 12);
    assert_memory_equal(title, "</script><b>", 12);
    wits_world *shown, *wanted = world_from_yaml(NULL, WITS_DEFAULT_SEED, yaml);
    assert_ok(wits_world_load(NULL, save, from_base64(save), &shown, &test_error));
    assert_true(wits_world_hash(shown) == wits_world_hash(wanted));
    wits_world_destroy(shown);
    wits_world_destroy(wanted);
    free(page);
}

TEST(a_failure_says_why_and_leaves_the_old_page)
{
    const char *template = write_temp("template.html", BEFORE AFTER), *out = write_temp("old.html", "old");
    const char *scene = write_temp("bad.yaml", "actrs: []"), *level = source_path("scenes/keep.obj");
    assert_non_null(strstr(run_wits("view", scene, "-o", out, "--template", template).err, "bad.yaml:1:1"));
    assert_non_null(strstr(run_wits("view", level, "-o", out, "--template", scene).err, "not the sandbox"));
    assert_int_equal(run_wits("view", level, "-o", scene, "--template", template).exit_code, 2);
    assert_int_equal(run_wits("view", level).exit_code, 2);
    char *page = read_whole(out, NULL);
    assert_string_equal(page, "old");
    free(page);
    assert_int_equal(run_wits("view", level, "-o", out, "--template", template).exit_code, 0);
}

TEST_MAIN(RUN(the_page_holds_the_world_and_no_name_as_markup),
          RUN(a_failure_says_why_and_leaves_the_old_page))
