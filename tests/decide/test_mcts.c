// Tree search on Nim, whose answer is known, and on solved positions of Connect Four.
#include "support/check.h"
#include "support/files.h"
#include "support/services.h"

#include <wits/mcts.h>

#include <stdlib.h>
#include <string.h>

// Each takes 1 to 3 stones in turn, and whoever takes the last wins.
typedef struct nim {
    int32_t stones;
    uint32_t turn, players;
} nim;

static uint32_t nim_moves(void *context, const void *state, int32_t *moves)
{
    (void)context;
    uint32_t count = 0;
    for (int32_t take = 1; take <= 3 && take <= ((const nim *)state)->stones; take++)
        moves[count++] = take;
    return count;
}

static void nim_play(void *context, void *state, int32_t take)
{
    (void)context;
    nim *game = state;
    game->stones -= take;
    game->turn = (game->turn + 1) % game->players;
}

static uint32_t nim_player(void *context, const void *state)
{
    (void)context;
    return ((const nim *)state)->turn;
}

static void nim_scores(void *context, const void *state, float *scores)
{
    (void)context;
    const nim *game = state;
    for (uint32_t player = 0; player < game->players; player++)
        scores[player] = (float)((player + 1) % game->players == game->turn);
}

static wits_status start_nim(const wits_services *services, const wits_mcts_def *def, nim game,
                             wits_mcts **search)
{
    const wits_game rules = {sizeof rules, sizeof game, game.players, 3,          NULL,
                             nim_moves,    nim_play,    nim_player,   nim_scores, NULL};
    return wits_mcts_create(services, &rules, def, &game, search, &test_error);
}

static wits_mcts_move best_after(wits_mcts *search, uint32_t playouts)
{
    wits_mcts_move best;
    assert_ok(wits_mcts_search(search, playouts, &test_error));
    assert_ok(wits_mcts_best(search, &best, &test_error));
    return best;
}

TEST(it_proves_wins_and_losses)
{
    for (int32_t stones = 1; stones <= 17; stones++) {
        wits_mcts *search;
        assert_ok(start_nim(NULL, NULL, (nim){stones, 0, 2}, &search));
        wits_mcts_move best = best_after(search, 1000000);
        assert_true(best.proven);
        assert_near(best.score, stones % 4 != 0, 0);
        assert_true(stones % 4 == 0 || best.move == stones % 4);
        wits_mcts_destroy(search);
    }
}

TEST(each_of_three_players_plays_for_itself)
{
    wits_mcts *search;
    assert_ok(start_nim(NULL, NULL, (nim){3, 2, 3}, &search));
    assert_int_equal(best_after(search, 1000).move, 3);
    assert_ok(wits_mcts_reset(search, &(nim){4, 1, 3}, &test_error));
    assert_near(best_after(search, 1000).score, 0, 0); // the next one always takes the rest
    assert_ok(wits_mcts_reset(search, &(nim){0, 1, 3}, &test_error));
    assert_ok(wits_mcts_search(search, 5, &test_error));
    assert_fails(wits_mcts_best(search, &(wits_mcts_move){0}, &test_error), WITS_WRONG_STATE, "over");
    wits_mcts_destroy(search);
}

TEST(slices_equal_one_search_and_a_move_keeps_its_subtree)
{
    wits_mcts *whole, *sliced;
    assert_ok(start_nim(NULL, NULL, (nim){60, 0, 2}, &whole));
    assert_ok(start_nim(NULL, NULL, (nim){60, 0, 2}, &sliced));
    wits_mcts_move wanted = best_after(whole, 3000), got, replies[3];
    for (int slice = 0; slice < 100; slice++)
        got = best_after(sliced, 30);
    assert_memory_equal(&got, &wanted, sizeof got);
    assert_ok(wits_mcts_play(whole, wanted.move, &test_error));
    wits_mcts_moves(whole, replies, 3, NULL);
    assert_int_equal(replies[0].playouts + replies[1].playouts + replies[2].playouts, wanted.playouts - 1);
    wits_mcts_destroy(whole);
    wits_mcts_destroy(sliced);
}

static wits_status search_small_tree(const wits_services *services, void *context)
{
    (void)context;
    wits_mcts_def def = wits_default_mcts_def();
    def.max_nodes = 50;
    wits_mcts *search = NULL;
    wits_status status = start_nim(services, &def, (nim){40, 0, 2}, &search);
    status = status ? status : wits_mcts_search(search, 5000, NULL);
    status = status ? status : wits_mcts_play(search, 1, NULL);
    wits_mcts_destroy(search);
    return status;
}

TEST(memory_is_bounded_and_may_run_out)
{
    memory_count count = {0};
    wits_services services = counted_services(&count);
    assert_ok(search_small_tree(&services, NULL));
    assert_at_most(count.peak, 6000);
    fail_each_allocation(search_small_tree, NULL, 1);
}

// The share of positions not yet lost in which the example's move keeps the win or the draw.
static double share_kept(const char *file, int positions)
{
    char *text = read_whole(data_path(file), NULL), *rest = text;
    for (int i = 0; i < positions; i++)
        rest = strchr(rest, '\n') + 1;
    *rest = 0;
    const char *answer = run_program("examples/connect4", text, (const char *const[]){NULL}).out;
    int open = 0, kept = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"), answer += 2) {
        long best = -99, chosen = -99;
        for (int column = 1; column <= 7; column++) {
            line = strchr(line, ' ') + 1;
            long score = *line == 'x' ? -99 : strtol(line, NULL, 10);
            best = score > best ? score : best;
            chosen = column == *answer - '0' ? score : chosen;
        }
        open += best >= 0;
        kept += best >= 0 && chosen >= (best > 0);
    }
    free(text);
    return (double)kept / open;
}

TEST(connect_four_keeps_solved_outcomes)
{
    assert_near(share_kept("games/connect4_L3_R1.moves-derived.txt", CASES(500, 100)), 1, 0);
    assert_at_least(share_kept("games/connect4_L2_R1.moves-derived.txt", CASES(500, 20)), 0.99);
    if (CASES(1, 0))
        assert_at_least(share_kept("games/connect4_L2_R2.moves-derived.txt", 500), 0.95);
}

TEST(connect_four_blocks_and_names_a_bad_line)
{
    run_result result = run_program("examples/connect4", "11223\r\n1111111\n",
                                    (const char *const[]){"--playouts", "100", NULL});
    assert_string_equal(result.out, "4\n-\n");
    assert_non_null(strstr(result.err, "line 2"));
    assert_int_equal(result.exit_code, 1);
    result = run_program("examples/connect4", "1\n9\n1\n1\n7\n7\n7\n1\n7\n2\n",
                         (const char *const[]){"--play", "--playouts", "2000", NULL});
    assert_non_null(strstr(result.out, "I win"));
}

TEST_MAIN(RUN(it_proves_wins_and_losses), RUN(each_of_three_players_plays_for_itself),
          RUN(slices_equal_one_search_and_a_move_keeps_its_subtree), RUN(memory_is_bounded_and_may_run_out),
          RUN(connect_four_keeps_solved_outcomes), RUN(connect_four_blocks_and_names_a_bad_line))
