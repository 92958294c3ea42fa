#include "world/world.h"

wits_status wt_world_plan(wits_world *world, float dt, wits_error *error)
{
    (void)world, (void)dt, (void)error;
    return WITS_OK;
}

wits_status wt_world_move(wits_world *world, float dt, wits_error *error)
{
    (void)world, (void)dt, (void)error;
    return WITS_OK;
}

const wt_part wt_crowd_part = {.tag = "CRWD"};
