// The command's files: a full disk, a kill while writing, and names as people give them.
#include "support/check.h"
#include "support/files.h"

#include <wits/host/file.h>

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char floor_obj[] = "o floor\nv 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 4 3 2\n";
static const char old_text[] = "the old file";

static void assert_old(const char *path)
{
    char *text = read_whole(path, NULL);
    assert_string_equal(text, old_text);
    free(text);
}

static int count_drafts(void)
{
    int drafts = 0;
    DIR *folder = opendir(temp_path(""));
    for (const struct dirent *entry; (entry = readdir(folder));)
        drafts += strstr(entry->d_name, ".tmp") != NULL;
    closedir(folder);
    return drafts;
}

// The command inherits the limit, and that the signal is ignored, so its writes fail as on a full disk.
static run_result run_with_little_room(const char *const *arguments)
{
    struct rlimit usual;
    fflush(NULL);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){400, usual.rlim_max}), 0);
    run_result result = run_program("wits", "", arguments);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    return result;
}

TEST(a_full_disk_leaves_the_old_file_whole)
{
    static const char *const jobs[][3] = {{"bake", "-o", "old.nav"},       {"pack", "-o", "old.wits"},
                                          {"run", "--save", "old.wits"},   {"run", "--trace", "old.jsonl"},
                                          {"run", "--picture", "old.svg"}, {"export", "-o", "old.obj"}};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        const char *path = write_temp(jobs[i][2], old_text);
        run_result result = run_with_little_room(
            (const char *const[]){jobs[i][0], source_path("scenes/doors.yaml"), jobs[i][1], path, NULL});
        if (result.exit_code == 0 || !strstr(result.err, jobs[i][2]) || !strstr(result.err, "cannot write"))
            fail_msg("wits %s %s said: %s", jobs[i][0], jobs[i][1], result.err);
        assert_old(path);
        assert_int_equal(count_drafts(), 0);
    }
}

TEST(a_kill_while_writing_leaves_the_old_file_whole)
{
    static const char much[1 << 16];
    const char *path = write_temp("killed.wits", old_text);
    pid_t child = fork();
    if (child == 0) {
        wits_writer *writer;
        if (wits_writer_open(path, &writer, NULL) == WITS_OK)
            wits_writer_write(writer, much, sizeof much);
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(count_drafts(), 1);
    assert_old(path);
    assert_ok(wits_file_write(path, "new", 3, &test_error));
}

static void assert_ran(run_result result)
{
    if (result.exit_code != 0)
        fail_msg("%s", result.err);
}

// Bakes, runs, saves and resumes, and keeps the hash at the end.
static void play_through(const char *const names[4], char hash[17])
{
    char scene[256];
    snprintf(scene, sizeof scene, "level: %s\nactors: [{at: [1, 0, 1], goal: [8, 0, 8]}]\n",
             strrchr(names[0], '/') + 1);
    write_temp(names[0], floor_obj);
    write_temp(names[1], scene);
    assert_ran(run_wits("bake", temp_path(names[0]), "-o", temp_path(names[2])));
    assert_ran(run_wits("info", temp_path(names[2])));
    assert_ran(run_wits("run", temp_path(names[1]), "--seconds", "1", "--save", temp_path(names[3])));
    run_result result = run_wits("run", temp_path(names[3]), "--seconds", "1", "--json");
    const char *member = strstr(result.out, "\"hash\"");
    assert_true(member && sscanf(member, "\"hash\"%*[: ]\"%16s", hash) == 1);
}

TEST(names_in_any_script_and_case_change_nothing)
{
    char plain[17], foreign[17];
    assert_int_equal(mkdir(temp_path("Уровни 関卡 مرحلة"), 0700), 0);
    play_through((const char *const[]){"./a.obj", "a.yaml", "a.nav", "a.wits"}, plain);
    play_through((const char *const[]){"Уровни 関卡 مرحلة/πάτωμα.OBJ", "Уровни 関卡 مرحلة/場面.YAML",
                                       "Уровни 関卡 مرحلة/сетка.NAV", "Уровни 関卡 مرحلة/שמירה.Wits"},
                 foreign);
    assert_string_equal(plain, foreign);
}

TEST_MAIN(RUN(a_full_disk_leaves_the_old_file_whole), RUN(a_kill_while_writing_leaves_the_old_file_whole),
          RUN(names_in_any_script_and_case_change_nothing))
