// Sneak: take the crown and bring it home, unseen. The rules know nothing of SDL.
#pragma once

#include <wits/wits.h>

#include <stdbool.h>

enum {
    COLUMNS = 24,
    ROWS = 14,
    CELL = 2,
    GUARDS = 3
};

/// '#' is a wall and ':' is shadow. The thief starts at 'T', and the crown lies at 'C'.
extern const char *const castle[ROWS];

typedef enum {
    PLAYING,
    ESCAPED,
    CAUGHT
} result;

typedef struct game {
    wits_world *world;
    wits_actor thief, guards[GUARDS];
    wits_vec3 home, crown;
    bool has_crown;
    result result;
} game;

/// What the player asks for in one step.
typedef struct input {
    wits_vec3 direction;
    bool runs;   ///< Which is loud.
    bool throws; ///< A stone, which guards go to look at.
    wits_vec3 stone;
} input;

/// Ends the program if a call failed, with the message in `last_error`.
void check(wits_status status);
extern wits_error last_error;

game game_start(void);
void game_step(game *game, input input, float dt);
/// Plays by itself: it walks the shortest way to the crown and runs back, whoever is looking.
input game_autopilot(const game *game, wits_pathfinder *finder);

wits_vec3 position_of(const game *game, wits_actor actor);
