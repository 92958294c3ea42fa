// What the files of the crowd's part of the world share.
#pragma once

#include "crowd/crowd.h"
#include "world/world.h"

/// Makes `world->crowd` if need be.
wits_status wt_world_need_crowd(wits_world *world, wits_error *error);
/// The slot of an actor that is about to be given an order, and now has an agent. Check all else first.
wits_status wt_world_ordered_slot(wits_world *world, wits_actor actor, uint32_t *slot, wits_error *error);

extern const wt_key_def wt_agent_keys[];
extern const wt_command wt_agent_commands[];

bool wt_agent_supersedes(const wits_data *data, wits_node map, const char *key);
wits_status wt_read_agent(wits_world *world, uint32_t slot, const wits_data *data, wits_node map,
                          wits_error *error);
wits_status wt_write_agent(const wits_world *world, uint32_t slot, wits_data *data, wits_node map,
                           wits_error *error);
