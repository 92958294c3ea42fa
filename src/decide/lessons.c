// What teams have learnt. Lessons are keyed by names, so they outlast both the learner and a reload.
#include "decide/run.h"

#include "base/sort.h"

// The mean forgets: no try counts for less than one in this many, so a rival who changes is noticed.
#define LESSON_MEMORY 20

uint64_t wt_name_key(const char *name)
{
    return wt_hash_bytes(0, name, strlen(name));
}

uint64_t wt_lesson_key(const wt_minds *minds, uint32_t slot, uint32_t tactic, uint64_t opponent)
{
    const wt_mind *mind = &minds->minds[slot];
    uint64_t parts[] = {mind->team, opponent,
                        wt_name_key(wt_names_text(&minds->library->names, mind->program - 1)),
                        wt_name_key(wt_program_text(wt_mind_program(minds, slot), tactic))};
    return wt_hash_bytes(0, parts, sizeof parts);
}

static uint32_t lesson_place(const wt_minds *minds, uint64_t key)
{
    uint32_t low = 0, high = minds->lessons.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (minds->lessons.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

wits_lesson wt_lesson_find(const wt_minds *minds, uint64_t key)
{
    uint32_t place = lesson_place(minds, key);
    bool found = place < minds->lessons.count && minds->lessons.items[place].key == key;
    return found ? minds->lessons.items[place].known : (wits_lesson){0};
}

bool wt_lesson_learn(wt_minds *minds, uint64_t key, float reward)
{
    uint32_t place = lesson_place(minds, key), count = minds->lessons.count;
    if (place == count || minds->lessons.items[place].key != key) {
        if (!wt_array_resize(minds->env, &minds->lessons, count + 1))
            return false;
        wt_lesson *lesson = &minds->lessons.items[place];
        memmove(lesson + 1, lesson, (count - place) * sizeof *lesson);
        *lesson = (wt_lesson){.key = key};
    }
    wits_lesson *known = &minds->lessons.items[place].known;
    known->tries += known->tries < UINT32_MAX;
    known->reward += (reward - known->reward) / (float)wt_min_uint(known->tries, LESSON_MEMORY);
    return true;
}

wits_status wt_mind_lesson(const wt_minds *minds, uint32_t slot, const char *tactic, const char *opponent,
                           wits_lesson *lesson, wits_error *error)
{
    uint32_t name;
    WT_REQUIRE(error, tactic && opponent && lesson, "tactic, opponent or lesson is null");
    WT_TRY(wt_program_state(wt_mind_program(minds, slot), tactic, &name, error));
    *lesson = wt_lesson_find(minds, wt_lesson_key(minds, slot, name, wt_name_key(opponent)));
    return WITS_OK;
}
