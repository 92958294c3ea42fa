#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// clang-format off
const char *const castle[ROWS] = {
    "########################",
    "#::....#.........#.....#",
    "#:T....#.........#...C.#",
    "#......#...###...#.....#",
    "#..........###.........#",
    "#......#...###...#.....#",
    "#......#::.....::###.###",
    "###.####::.....::#.....#",
    "#......#####.#####.....#",
    "#..##..............##..#",
    "#..##..::......::..##..#",
    "#......::..##..::......#",
    "#::........##........::#",
    "########################",
};
// clang-format on

static const char rules[] = "{profiles: {"
                            "  sentry: {extends: guard, hearing: true, sight: {range: 10, fov: 80,"
                            "           peripheral: 1, notice: 0.5}, tuning: {damage: 100}},"
                            "  thief: {player: true, footsteps: true, speed: 6, acceleration: 30}}}";

static const wits_vec3 routes[GUARDS][4] = {
    {{31, 0, 13}, {19, 0, 13}, {19, 0, 3}, {31, 0, 3}},
    {{3, 0, 19}, {13, 0, 19}, {29, 0, 19}, {13, 0, 25}},
    {{45, 0, 23}, {36, 0, 23}, {37, 0, 16}, {45, 0, 16}},
};

wits_error last_error;

void check(wits_status status)
{
    if (status != WITS_OK) {
        fprintf(stderr, "sneak: %s\n", last_error.message);
        exit(1);
    }
}

wits_vec3 position_of(const game *game, wits_actor actor)
{
    wits_pose pose;
    check(wits_actor_get_pose(game->world, actor, &pose, &last_error));
    return pose.at;
}

static float distance(wits_vec3 a, wits_vec3 b)
{
    return hypotf(a.x - b.x, a.z - b.z);
}

static void add_shadow(wits_world *world, wits_vec3 at)
{
    wits_zone_def zone = wits_default_zone_def();
    zone.at = (wits_vec3){at.x, 1.5f, at.z};
    zone.sides = (wits_vec3){CELL, 3, CELL};
    zone.light = 0.2f;
    check(wits_zone_create(world, &zone, NULL, &last_error));
}

static void build_castle(game *game)
{
    uint8_t cells[ROWS * COLUMNS];
    for (int z = 0; z < ROWS; z++) {
        for (int x = 0; x < COLUMNS; x++) {
            wits_vec3 middle = {((float)x + 0.5f) * CELL, 0, ((float)z + 0.5f) * CELL};
            char cell = castle[z][x];
            cells[z * COLUMNS + x] = cell == '#' ? WITS_NOT_WALKABLE : WITS_AREA_WALKABLE;
            if (cell == ':')
                add_shadow(game->world, middle);
            else if (cell == 'T')
                game->home = middle;
            else if (cell == 'C')
                game->crown = middle;
        }
    }
    wits_level *level = wits_world_level(game->world);
    check(wits_level_add_grid(level, NULL, cells, COLUMNS, ROWS, CELL, 3, NULL, &last_error));
    check(wits_world_bake(game->world, NULL, &last_error));
}

static void read_rules(wits_world *world)
{
    wits_data *data;
    check(wits_data_create(NULL, &data, &last_error));
    check(wits_data_add_flow(data, WITS_ROOT, NULL, rules, &last_error));
    check(wits_world_read_profiles(world, data, &last_error));
    wits_data_destroy(data);
}

game game_start(void)
{
    game game = {0};
    check(wits_world_create(NULL, 1, &game.world, &last_error));
    build_castle(&game);
    read_rules(game.world);
    check(wits_actor_spawn(game.world, "thief", "thieves", game.home, &game.thief, &last_error));
    for (int i = 0; i < GUARDS; i++) {
        check(wits_actor_spawn(game.world, "sentry", "castle", routes[i][0], &game.guards[i], &last_error));
        check(wits_character_set_route(game.world, game.guards[i], routes[i], 4, &last_error));
    }
    return game;
}

static void obey(game *game, input input)
{
    float length = hypotf(input.direction.x, input.direction.z);
    float scale = length > 0 ? (input.runs ? 6.0f : 2.0f) / length : 0;
    wits_vec3 velocity = {input.direction.x * scale, 0, input.direction.z * scale};
    check(wits_agent_drive(game->world, game->thief, velocity, &last_error));
    if (input.throws) {
        wits_noise stone = {.at = input.stone, .kind = WITS_SOUND_OTHER, .loudness = 0.8f};
        check(wits_world_make_noise(game->world, stone, &last_error));
    }
}

void game_step(game *game, input input, float dt)
{
    if (game->result != PLAYING)
        return;
    obey(game, input);
    check(wits_world_step(game->world, dt, &last_error));

    uint32_t count;
    for (const wits_event *event = wits_world_events(game->world, &count); count-- > 0; event++) {
        if (event->type == WITS_EVENT_STATE)
            printf("%5.1f s  a guard: %-7s %s\n", event->time, wits_world_word(game->world, event->name),
                   wits_world_word(game->world, event->why));
        if (event->type == WITS_EVENT_DIED && event->actor == game->thief)
            game->result = CAUGHT;
    }
    wits_vec3 at = position_of(game, game->thief);
    game->has_crown = game->has_crown || distance(at, game->crown) < 1;
    if (game->result == PLAYING && game->has_crown && distance(at, game->home) < 1)
        game->result = ESCAPED;
}

input game_autopilot(const game *game, wits_pathfinder *finder)
{
    wits_path_def def = wits_default_path_def();
    def.from = position_of(game, game->thief);
    def.to = game->has_crown ? game->home : game->crown;
    check(wits_path_find(finder, wits_world_navmesh(game->world, 0), NULL, &def, NULL, &last_error));

    wits_corner corners[4];
    uint32_t count;
    wits_path_corners(finder, corners, 4, &count);
    for (uint32_t i = 1; i < count && i < 4; i++) {
        if (distance(corners[i].at, def.from) > 0.3f)
            return (input){.direction = {corners[i].at.x - def.from.x, 0, corners[i].at.z - def.from.z},
                           .runs = game->has_crown};
    }
    return (input){0};
}
