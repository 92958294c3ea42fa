// Which of its allies a character looks after.
#include "behavior/acting.h"

// Another takes the place of its ally if it has this much less health than that one has had, or has now. The
// second is wider, or healing one would itself send the healer off to the other.
#define ALLY_LOYALTY 0.15f
#define ALLY_LOYALTY_WHILE_HEALING 0.5f
// One that it cannot get to comes after all others who are hurt, and before those who are well.
#define ALLY_OUT_OF_REACH 0.999f
#define ALLY_SNAP 3.0f // m

static bool is_polled_ally(const wt_tick *tick, const wits_percept *percept)
{
    return percept->sense == WITS_SENSE_POLL && (percept->flags & WITS_PERCEPT_FRIENDLY) &&
           percept->amount > 0 && wt_actors_find(wt_actors_of(tick), percept->target) != WT_NONE;
}

const wits_percept *wt_chosen_ally(const wt_tick *tick)
{
    wits_actor ally = wt_me(tick)->ally;
    uint32_t count = 0;
    const wits_percept *percepts = ally ? wt_senses_percepts(wt_senses_of(tick), tick->slot, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (percepts[i].target == ally && is_polled_ally(tick, &percepts[i]))
            return &percepts[i];
    }
    return NULL;
}

static bool can_get_to_ally(const wt_tick *tick, wits_vec3 at)
{
    if (wt_distance3(wt_here(tick), at) <= ALLY_SNAP)
        return true;
    wt_place here, there;
    uint32_t areas;
    const wits_navmesh *mesh = wt_agent_ground(wt_crowd_of(tick), tick->slot, &here, &areas);
    return !mesh || (wt_nav_footing(mesh, at, ALLY_SNAP, areas, false, &there) &&
                     wt_ground_leads(tick, mesh, here, there, areas));
}

// The lower, the more it needs looking after.
static float rank_of_ally(const wt_tick *tick, const wits_percept *ally)
{
    return ally->amount >= ALLY_OUT_OF_REACH || can_get_to_ally(tick, ally->at) ? ally->amount
                                                                                : ALLY_OUT_OF_REACH;
}

static const wits_percept *neediest_ally(const wt_tick *tick, float *rank)
{
    const wits_percept *neediest = wt_senses_weakest_ally(wt_senses_of(tick), tick->slot);
    *rank = neediest ? rank_of_ally(tick, neediest) : 0;
    if (!neediest || *rank == neediest->amount)
        return neediest;
    uint32_t count;
    const wits_percept *percepts = wt_senses_percepts(wt_senses_of(tick), tick->slot, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (percepts[i].amount < *rank && is_polled_ally(tick, &percepts[i]) &&
            can_get_to_ally(tick, percepts[i].at)) {
            neediest = &percepts[i];
            *rank = neediest->amount;
        }
    }
    return neediest;
}

void wt_choose_ally(wt_tick *tick)
{
    wt_character *me = wt_me(tick);
    float lowest;
    const wits_percept *neediest = neediest_ally(tick, &lowest), *present = wt_chosen_ally(tick);
    if (present) {
        float rank = present == neediest ? lowest : rank_of_ally(tick, present);
        bool tended = rank < ALLY_OUT_OF_REACH;
        me->ally_worst = tended ? wt_min(me->ally_worst, rank) : rank;
        float bar = wt_max(me->ally_worst - ALLY_LOYALTY, rank - ALLY_LOYALTY_WHILE_HEALING);
        if (lowest >= (tended ? bar : rank))
            return;
    }
    me->ally = neediest ? neediest->target : 0;
    me->ally_worst = lowest;
}
