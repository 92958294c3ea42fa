// The window, the keys and the loop. `sneak SECONDS PICTURE.bmp` plays by itself and saves its last frame.
#include "view.h"

#include <stdio.h>
#include <stdlib.h>

#define STEP (1.0f / 60)

static const char *const titles[] = {
    [PLAYING] = "Bring the crown home. Arrows walk, shift runs, a click throws a stone, tab reads minds",
    [ESCAPED] = "You got away. R plays again",
    [CAUGHT] = "Caught. R plays again",
};

static void need(bool done)
{
    if (!done) {
        fprintf(stderr, "sneak: %s\n", SDL_GetError());
        exit(1);
    }
}

// False once the window is closed.
static bool read_input(game *game, input *input)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            return false;
        if (event.type == SDL_MOUSEBUTTONDOWN) {
            input->throws = true;
            input->stone = (wits_vec3){(float)event.button.x / SCALE, 0, (float)event.button.y / SCALE};
        }
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_r) {
            wits_world_destroy(game->world);
            *game = game_start();
        }
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    input->direction.x = (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
    input->direction.z = (float)(keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP]);
    input->runs = (SDL_GetModState() & KMOD_SHIFT) != 0;
    return true;
}

static void play(game *game, SDL_Window *window, SDL_Renderer *renderer, wits_drawing *drawing)
{
    input input = {0};
    float behind = 0;
    for (Uint64 then = SDL_GetTicks64(); read_input(game, &input); SDL_Delay(1)) {
        Uint64 now = SDL_GetTicks64();
        behind = SDL_min(behind + (float)(now - then) / 1000, 0.25f);
        then = now;
        while (behind >= STEP) {
            game_step(game, input, STEP);
            input.throws = false;
            behind -= STEP;
        }
        SDL_SetWindowTitle(window, titles[game->result]);
        view_draw(renderer, drawing, game, SDL_GetKeyboardState(NULL)[SDL_SCANCODE_TAB]);
        SDL_RenderPresent(renderer);
    }
}

static void play_alone(game *game, double seconds)
{
    wits_pathfinder *finder;
    check(wits_pathfinder_create(NULL, &finder, &last_error));
    while (game->result == PLAYING && wits_world_time(game->world) < seconds)
        game_step(game, game_autopilot(game, finder), STEP);
    wits_pathfinder_destroy(finder);
    puts(titles[game->result]);
}

static void save_picture(SDL_Renderer *renderer, int width, int height, const char *file)
{
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    need(picture &&
         SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch) == 0);
    need(SDL_SaveBMP(picture, file) == 0);
    SDL_FreeSurface(picture);
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3) {
        fputs("usage: sneak [SECONDS PICTURE.bmp]\n", stderr);
        return 2;
    }
    const int width = COLUMNS * CELL * SCALE, height = ROWS * CELL * SCALE;
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    need(SDL_Init(SDL_INIT_VIDEO) == 0 &&
         SDL_CreateWindowAndRenderer(width, height, 0, &window, &renderer) == 0);
    wits_drawing *drawing;
    check(wits_drawing_create(NULL, &drawing, &last_error));

    game game = game_start();
    if (argc == 1) {
        play(&game, window, renderer, drawing);
    } else {
        play_alone(&game, strtod(argv[1], NULL));
        view_draw(renderer, drawing, &game, false);
        save_picture(renderer, width, height, argv[2]);
    }

    wits_world_destroy(game.world);
    wits_drawing_destroy(drawing);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
