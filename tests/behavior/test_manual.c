// The samples in the manual are read from it, and must be accepted as they stand.
#include "support/check.h"
#include "support/files.h"
#include "support/worlds.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A sample is part of a scene, a list of actors, a node, or a map of nodes.
static void wrap_sample(char *scene, size_t room, const char *sample)
{
    bool actors = sample[0] == '-', nodes = strncmp(sample, "cover", 5) == 0;
    bool whole = strstr(sample, "behaviors:") || strstr(sample, "actors:") || strstr(sample, "profiles:");
    const char *head = whole    ? ""
                       : actors ? "actors:\n"
                       : nodes
                           ? "behaviors:\n"
                           : "actions: [a, b, c]\nbehaviors:\n x:\n  tuning: {aggression: 1, caution: 1}\n";
    size_t used = (size_t)snprintf(scene, room, "objects: [{floor: [0, 0, 30, 30]}]\n%s", head);
    for (const char *line = sample; *line; line += strcspn(line, "\n") + 1)
        used += (size_t)snprintf(scene + used, room - used, "%s%.*s\n", whole ? "" : "  ",
                                 (int)strcspn(line, "\n"), line);
}

TEST(every_sample_compiles)
{
    const char *pages[] = {"docs/decisions.md", "docs/characters.md"};
    int samples = 0;
    for (int page = 0; page < 2; page++) {
        char *text = read_whole(source_path(pages[page]), NULL), scene[4000];
        for (char *start = text, *end; (start = strstr(start, "```yaml\n")) != NULL;
             start = end + 1, samples++) {
            end = strstr(start + 8, "```");
            *end = 0;
            wrap_sample(scene, sizeof scene, start + 8);
            assert_ok(try_scene(scene));
        }
        free(text);
    }
    assert_at_least(samples, 9);
}

TEST_MAIN(RUN(every_sample_compiles))
