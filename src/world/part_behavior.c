#include "world/world.h"

wits_status wt_world_decide(wits_world *world, float dt, wits_error *error)
{
    (void)world, (void)dt, (void)error;
    return WITS_OK;
}

wits_status wt_behaviors_stage(wits_world *world, const wits_data *data, wits_error *error)
{
    (void)world, (void)data, (void)error;
    return WITS_OK;
}

void wt_behaviors_settle(wits_world *world, bool keep)
{
    (void)world, (void)keep;
}

bool wt_behavior_settings(wits_world *world, const char *behavior, wits_data *data, wits_node map,
                          wt_suggestion *suggestion)
{
    (void)world, (void)behavior, (void)data, (void)map, (void)suggestion;
    return false;
}

const wt_part wt_behavior_part = {.tag = "BHVR"};
