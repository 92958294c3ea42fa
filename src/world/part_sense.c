#include "world/world.h"

wits_status wt_world_sense(wits_world *world, float dt, wits_error *error)
{
    (void)world, (void)dt, (void)error;
    return WITS_OK;
}

const wt_part wt_sense_part = {.tag = "SENS"};
