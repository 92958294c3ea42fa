// Draws the game from above.
#pragma once

#include "game.h"

#include <SDL2/SDL.h>

/// Pixels in a metre.
enum {
    SCALE = 20
};

/// `drawing` is scratch space. With `thoughts`, it also shows the guards' paths and memories.
void view_draw(SDL_Renderer *renderer, wits_drawing *drawing, const game *game, bool thoughts);
