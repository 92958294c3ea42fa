// A guard walks its round, spots an intruder and gives chase. This program links libwits alone.
#include <wits/wits.h>

#include <stdio.h>
#include <stdlib.h>

static wits_error error;

static void check(wits_status status)
{
    if (status != WITS_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

int main(void)
{
    wits_world *world;
    check(wits_world_create(NULL, 1, &world, &error));

    // A yard with a barn in it. A game would hand over its triangles, with wits_level_add_mesh.
    wits_level *level = wits_world_level(world);
    check(wits_level_add_box(level, NULL, (wits_vec3){0, -0.5f, 0}, (wits_vec3){40, 1, 30}, NULL, &error));
    check(wits_level_add_box(level, NULL, (wits_vec3){0, 2, 0}, (wits_vec3){12, 4, 8}, NULL, &error));
    check(wits_world_bake(world, NULL, &error));

    const wits_vec3 round[] = {{-10, 0, -8}, {10, 0, -8}, {10, 0, 8}, {-10, 0, 8}};
    wits_actor guard, thief;
    check(wits_actor_spawn(world, "guard", "keep", round[0], &guard, &error));
    check(wits_actor_spawn(world, NULL, "thieves", (wits_vec3){-18, 0, 12}, &thief, &error));
    check(wits_character_set_route(world, guard, round, 4, &error));
    check(wits_agent_go(world, thief, (wits_vec3){12, 0, 11}, &error));

    // The game's loop: step, and then read what happened.
    while (wits_world_time(world) < 45) {
        check(wits_world_step(world, 1.0f / 30, &error));
        uint32_t count;
        for (const wits_event *event = wits_world_events(world, &count); count-- > 0; event++) {
            if (event->type == WITS_EVENT_STATE)
                printf("%4.1f s  %-7s %s\n", event->time, wits_world_word(world, event->name),
                       wits_world_word(world, event->why));
        }
    }

    printf("The thief has %g health left. On every platform the hash is %016llx.\n",
           wits_actor_health(world, thief), (unsigned long long)wits_world_hash(world));
    wits_world_destroy(world);
    return 0;
}
