#include "support/files.h"

#include "support/check.h"

#include <fcntl.h>
#include <ftw.h>
#include <jansson.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    PATH_SIZE = 1024,
    MAX_ARGUMENTS = 40
};

static const char *join(const char *folder, const char *name)
{
    static char paths[16][PATH_SIZE];
    static unsigned turn;
    char *path = paths[turn++ % 16];
    snprintf(path, PATH_SIZE, "%.500s/%.500s", folder, name);
    return path;
}

const char *source_path(const char *relative)
{
    return join(SOURCE_DIR, relative);
}

const char *find_data(const char *relative)
{
    const char *folder = getenv("WITS_DATA");
    const char *path = join(folder ? folder : SOURCE_DIR "/../shared/data", relative);
    return access(path, R_OK) == 0 ? path : NULL;
}

const char *data_path(const char *relative)
{
    const char *path = find_data(relative);
    if (!path) {
        print_message("skipped: the data set %s is absent\n", relative);
        skip();
    }
    return path;
}

static char temp_folder[PATH_SIZE];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_temp_folder(void)
{
    nftw(temp_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *temp_path(const char *name)
{
    if (!temp_folder[0]) {
        const char *base = getenv("TMPDIR");
        snprintf(temp_folder, sizeof temp_folder, "%s/wits-test-XXXXXX", base ? base : "/tmp");
        assert_non_null(mkdtemp(temp_folder));
        atexit(remove_temp_folder);
    }
    return join(temp_folder, name);
}

static void write_whole(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

const char *write_temp_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = temp_path(name);
    write_whole(path, bytes, size);
    return path;
}

const char *write_temp(const char *name, const char *text)
{
    return write_temp_bytes(name, text, strlen(text));
}

char *read_whole(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

run_result run_program(const char *program, const char *input, const char *const *arguments)
{
    // These paths are kept apart from the sixteen that take turns, which the caller may still hold.
    static char streams[3][PATH_SIZE + 16], *texts[3];
    if (!temp_folder[0])
        temp_path("");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        snprintf(streams[i], sizeof streams[i], "%s/.stream%d", temp_folder, i);
        posix_spawn_file_actions_addopen(&actions, i, streams[i], i ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY,
                                         0600);
    }
    write_whole(streams[0], input, strlen(input));

    char path[PATH_SIZE], *words[MAX_ARGUMENTS + 2] = {path};
    snprintf(path, sizeof path, "%s/%s", BUILD_DIR, program);
    for (int i = 0; arguments[i] && i < MAX_ARGUMENTS; i++)
        words[i + 1] = (char *)arguments[i];
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, path, &actions, NULL, words, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);

    for (int i = 1; i < 3; i++) {
        free(texts[i]);
        texts[i] = read_whole(streams[i], NULL);
    }
    if (!WIFEXITED(status) || strstr(texts[2], "Sanitizer") || strstr(texts[2], "runtime error:"))
        fail_msg("%s crashed:\n%s", program, texts[2]);
    return (run_result){WEXITSTATUS(status), texts[1], texts[2]};
}

double json_number_in(const char *output, const char *key)
{
    const char *line = output;
    for (const char *end; (end = strchr(line, '\n')) && end[1];)
        line = end + 1;
    json_t *object = json_loads(line, 0, NULL), *member = json_object_get(object, key);
    if (!json_is_number(member))
        fail_msg("no number \"%s\" in: %s", key, line);
    double number = json_number_value(member);
    json_decref(object);
    return number;
}
