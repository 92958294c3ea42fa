// Connect Four by Monte Carlo tree search.
//
//     connect4 [--playouts N]          reads positions, one a line as the columns played ("4453"), and
//                                      prints its column for each
//     connect4 [--playouts N] --play   plays against you
#include <wits/mcts.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A column takes seven bits, from the bottom up; the seventh stays empty, so that no line wraps round.
#define BOTTOM_ROW 0x0040810204081u
#define BOARD (BOTTOM_ROW * 63)
#define COLUMN(c) ((uint64_t)63 << 7 * (c))

typedef struct board {
    uint64_t mine, all; // the stones of the player to move, and everyone's
    uint32_t turn;
    bool lost; // the last move made four in a row
} board;

static uint64_t playable(const board *b)
{
    return (b->all + BOTTOM_ROW) & BOARD;
}

// The cells that would give these stones four in a row, taken or not.
static uint64_t completing(uint64_t stones)
{
    uint64_t cells = stones << 1 & stones << 2 & stones << 3;
    for (int step = 6; step <= 8; step++) {
        uint64_t before = stones << step & stones << 2 * step, after = stones >> step & stones >> 2 * step;
        cells |= (before & (stones << 3 * step | stones >> step)) |
                 (after & (stones >> 3 * step | stones << step));
    }
    return cells;
}

// A win if there is one, or else a block, or else whatever does not hand the opponent a win.
static uint64_t sensible(const board *b)
{
    uint64_t open = b->lost ? 0 : playable(b), threats = completing(b->all ^ b->mine) & BOARD & ~b->all;
    uint64_t wins = open & completing(b->mine), blocks = open & threats, safe = open & ~(threats >> 1);
    return wins ? wins : blocks ? blocks : safe ? safe : open;
}

static uint32_t list_moves(void *context, const void *state, int32_t *moves)
{
    (void)context;
    static const int32_t from_the_middle[] = {3, 2, 4, 1, 5, 0, 6};
    uint64_t cells = sensible(state);
    uint32_t count = 0;
    for (int i = 0; i < 7; i++) {
        moves[count] = from_the_middle[i];
        count += (cells & COLUMN(from_the_middle[i])) != 0;
    }
    return count;
}

static void play(void *context, void *state, int32_t column)
{
    (void)context;
    board *b = state;
    uint64_t cell = playable(b) & COLUMN(column);
    *b = (board){b->all ^ b->mine, b->all | cell, b->turn ^ 1, (completing(b->mine) & cell) != 0};
}

static uint32_t player(void *context, const void *state)
{
    (void)context;
    return ((const board *)state)->turn;
}

static void scores(void *context, const void *state, float *out)
{
    (void)context;
    const board *b = state;
    out[b->turn] = b->lost ? 0 : 0.5f;
    out[b->turn ^ 1] = 1 - out[b->turn];
}

static const wits_game rules = {sizeof rules, sizeof(board), 2,      7,      NULL,
                                list_moves,   play,          player, scores, NULL};

static void check(wits_status status)
{
    if (status == WITS_OK)
        return;
    fprintf(stderr, "connect4: %s\n", wits_status_text(status));
    exit(1);
}

static int32_t think(wits_mcts *search, uint32_t playouts)
{
    wits_mcts_move best;
    check(wits_mcts_search(search, playouts, NULL));
    check(wits_mcts_best(search, &best, NULL));
    return best.move;
}

static bool is_legal(const board *b, int letter)
{
    return letter >= '1' && letter <= '7' && !b->lost && (playable(b) & COLUMN(letter - '1'));
}

// What follows a space, such as a score, is passed over.
static const char *read_position(const char *line, board *b)
{
    line += strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (line += strspn(line, " \t"); !strchr(" \t\r\n", *line); line++) {
        if (!is_legal(b, *line))
            return b->lost ? "a move follows the end of the game"
                           : "a move is not a column from 1 to 7 with room in it";
        play(NULL, b, *line - '1');
    }
    return sensible(b) ? NULL : "the game is over";
}

static int answer_positions(wits_mcts *search, uint32_t playouts)
{
    int code = 0;
    double done = 0;
    char line[4096];
    for (int number = 1; fgets(line, sizeof line, stdin); number++) {
        board b = {0};
        const char *fault = read_position(line, &b);
        if (fault) {
            fprintf(stderr, "connect4: line %d: %s\n", number, fault);
            puts("-");
            code = 1;
            continue;
        }
        check(wits_mcts_reset(search, &b, NULL));
        printf("%d\n", think(search, playouts) + 1);
        fflush(stdout);
        wits_mcts_move moves[7];
        uint32_t count;
        for (wits_mcts_moves(search, moves, 7, &count); count-- > 0;)
            done += moves[count].playouts;
    }
    fprintf(stderr, "%.0f playouts, %.0f a second\n", done, done * CLOCKS_PER_SEC / (double)(clock() + 1));
    return code;
}

static void show(const board *b)
{
    uint64_t yours = b->turn == 0 ? b->mine : b->all ^ b->mine;
    for (int row = 5; row >= 0; row--) {
        for (int bit = row; bit < 49; bit += 7)
            printf(" %c", yours >> bit & 1 ? 'X' : b->all >> bit & 1 ? 'O' : '.');
        puts("");
    }
    puts(" 1 2 3 4 5 6 7");
}

static int play_a_person(wits_mcts *search, uint32_t playouts)
{
    board b = {0};
    while (sensible(&b)) {
        char line[64] = "";
        if (b.turn == 0)
            show(&b);
        while (b.turn == 0 && !is_legal(&b, *line)) {
            printf("Your column: ");
            fflush(stdout);
            if (!fgets(line, sizeof line, stdin))
                return 0;
        }
        int32_t column = b.turn == 0 ? *line - '1' : think(search, playouts);
        if (b.turn == 1)
            printf("I play %d.\n", column + 1);
        play(NULL, &b, column);
        check(wits_mcts_play(search, column, NULL));
    }
    show(&b);
    puts(!b.lost ? "A draw." : b.turn == 0 ? "I win." : "You win.");
    return 0;
}

int main(int argc, char **argv)
{
    bool against_you = false;
    long playouts = 20000;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--play") == 0)
            against_you = true;
        else
            playouts = strcmp(argv[i], "--playouts") == 0 && ++i < argc ? strtol(argv[i], NULL, 10) : 0;
        if (playouts < 1 || playouts > 2000000000) {
            fputs("usage: connect4 [--playouts N] [--play]\n", stderr);
            return 2;
        }
    }
    wits_mcts *search;
    check(wits_mcts_create(NULL, &rules, NULL, &(board){0}, &search, NULL));
    int code = (against_you ? play_a_person : answer_positions)(search, (uint32_t)playouts);
    wits_mcts_destroy(search);
    return code;
}
