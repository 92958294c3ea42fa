#include "base/jobs.h"
#include "support/check.h"

#include <wits/random.h>

enum {
    OWNERS = 600,
    FIRST_SLICE = 2000,
};

typedef struct shop {
    wt_env env;
    wt_jobs jobs;
    uint64_t needs[WT_JOB_KINDS][OWNERS], done[WT_JOB_KINDS][OWNERS];
    uint32_t under_way[WT_JOB_KINDS];
} shop;

static void open_shop(shop *s)
{
    memset(s, 0, sizeof *s);
    assert_ok(wt_env_init(&s->env, NULL, &test_error));
    wt_jobs_init(&s->jobs, &s->env);
    memset(s->under_way, 0xff, sizeof s->under_way);
}

static void order(shop *s, wt_job_kind kind, uint32_t owner, uint64_t work, uint32_t delay)
{
    s->needs[kind][owner] = work;
    s->done[kind][owner] = 0;
    assert_true(wt_job_add(&s->jobs, kind, owner, delay));
}

static bool is_done(const shop *s, wt_job_kind kind, uint32_t owner)
{
    return wt_job_stage_of(&s->jobs, kind, owner) == WT_JOB_NONE;
}

// Works as the parts do: a first slice is thrown away, and there is room for one long job.
static uint64_t work_a_step(shop *s)
{
    wt_jobs_begin_step(&s->jobs, 0);
    for (wt_job_kind kind = 0; kind < WT_JOB_KINDS; kind++) {
        wt_turn turn = wt_turn_begin(&s->jobs, kind, FIRST_SLICE);
        for (wt_slice slice; wt_turn_next(&turn, &slice);) {
            uint64_t left = s->needs[kind][slice.owner] - s->done[kind][slice.owner];
            uint64_t spent = left < slice.work ? left : slice.work;
            if (slice.stage == WT_JOB_LONG) {
                assert_true(s->under_way[kind] == WT_NONE || s->under_way[kind] == slice.owner);
                s->under_way[kind] = spent == left ? WT_NONE : slice.owner;
                s->done[kind][slice.owner] += spent;
            }
            wt_turn_report(&turn, slice, spent, spent == left);
        }
        wt_turn_end(&turn);
    }
    return s->jobs.spent;
}

TEST(a_short_job_waits_for_no_backlog)
{
    static shop s;
    open_shop(&s);
    for (uint32_t owner = 1; owner < OWNERS; owner++)
        order(&s, WT_JOB_PATH, owner, 1000000, 0);
    order(&s, WT_JOB_REBAKE, 0, 100000000, 0);
    for (int step = 0; step < 50; step++) {
        assert_between(work_a_step(&s), 95000, 105000);
        assert_true(is_done(&s, WT_JOB_PATH, 0));
        order(&s, WT_JOB_PATH, 0, 500, 10);
    }
    wt_jobs_free(&s.jobs);
}

TEST(what_cannot_wait_takes_up_to_half_of_the_budget)
{
    static shop s;
    open_shop(&s);
    order(&s, WT_JOB_PATH, 0, 100000000, 0);
    s.jobs.bustle = 30000;
    assert_int_equal(work_a_step(&s), 70000);
    s.jobs.bustle = UINT32_MAX;
    assert_int_equal(work_a_step(&s), 50000);
    wt_jobs_free(&s.jobs);
}

TEST(jobs_near_a_player_go_first)
{
    static shop s;
    open_shop(&s);
    for (uint32_t owner = 0; owner < OWNERS; owner++)
        order(&s, WT_JOB_PATH, owner, 1500, wt_job_delay(owner >= OWNERS - 20 ? 3 : 200, 0));
    work_a_step(&s);
    for (uint32_t owner = OWNERS - 20; owner < OWNERS; owner++)
        assert_true(is_done(&s, WT_JOB_PATH, owner));
    assert_at_least(wt_jobs_backlog(&s.jobs, WT_JOB_PATH), 500);
    wt_jobs_free(&s.jobs);
}

TEST(no_job_starves_under_a_flood_of_urgent_ones)
{
    static const uint32_t budgets[] = {1000, 100000};
    for (uint32_t i = 0; i < WT_COUNT(budgets); i++) {
        static shop s;
        open_shop(&s);
        s.jobs.def.work = budgets[i];
        order(&s, WT_JOB_PATH, OWNERS - 1, 3 * budgets[i], 60);
        order(&s, WT_JOB_LANDMARKS, 0, 3 * budgets[i], 60);
        uint32_t steps = 0;
        for (; !is_done(&s, WT_JOB_PATH, OWNERS - 1) || !is_done(&s, WT_JOB_LANDMARKS, 0); steps++) {
            for (uint32_t owner = 0; owner < 100; owner++)
                order(&s, WT_JOB_PATH, owner, FIRST_SLICE, 0);
            work_a_step(&s);
            assert_at_most(steps, 600);
        }
        wt_jobs_free(&s.jobs);
    }
}

static uint64_t hash_of_jobs(wt_jobs *jobs)
{
    wt_archive archive = wt_hash_begin();
    wt_jobs_archive(&archive, jobs);
    return archive.hash;
}

TEST(loaded_jobs_go_on_as_the_saved_ones)
{
    static shop kept, reloaded;
    static uint8_t bytes[1 << 16];
    open_shop(&kept);
    open_shop(&reloaded);
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (int step = 0; step < 300; step++) {
        for (int i = 0; i < 20; i++) {
            uint32_t bits = wits_random_bits(&random), owner = (bits >> 8) % OWNERS;
            wt_job_kind kind = bits % WT_JOB_KINDS;
            for (shop *s = &kept; s; s = s == &kept ? &reloaded : NULL) {
                if (is_done(s, kind, owner))
                    order(s, kind, owner, bits >> 17, bits % 40);
                else if (s->under_way[kind] != owner)
                    wt_job_cancel(&s->jobs, kind, owner);
            }
        }
        uint64_t size;
        wt_archive archive = wt_save_begin("TEST", bytes, sizeof bytes, &test_error);
        wt_jobs_archive(&archive, &reloaded.jobs);
        assert_ok(wt_save_end(&archive, &size));
        archive = wt_load_begin("TEST", bytes, size, &test_error);
        wt_jobs_archive(&archive, &reloaded.jobs);
        assert_ok(archive.status);
        assert_int_equal(work_a_step(&kept), work_a_step(&reloaded));
        assert_int_equal(hash_of_jobs(&kept.jobs), hash_of_jobs(&reloaded.jobs));
    }
    wt_jobs_free(&kept.jobs);
    wt_jobs_free(&reloaded.jobs);
}

TEST_MAIN(RUN(a_short_job_waits_for_no_backlog), RUN(what_cannot_wait_takes_up_to_half_of_the_budget),
          RUN(jobs_near_a_player_go_first), RUN(no_job_starves_under_a_flood_of_urgent_ones),
          RUN(loaded_jobs_go_on_as_the_saved_ones))
