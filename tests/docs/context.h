// What the manual's samples take for granted.
#pragma once

#include <wits/host/import.h>
#include <wits/host/scene.h>
#include <wits/host/system.h>
#include <wits/host/track.h>
#include <wits/wits.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern wits_error error;
extern wits_services services;
extern wits_world *world;
extern wits_level *level;
extern wits_navmesh *navmesh;
extern wits_track *track;
extern wits_drawing *drawing;
extern wits_actor actor, captain, guard, sentry, thief, player, *actors;
extern wits_pose pose, *poses;
extern wits_vec3 *vertices, goal, where;
extern uint32_t *indices, vertex_count, triangle_count, count;
extern float dt;
extern void *bytes, *game;
extern uint64_t size, capacity;

extern wits_game rules;
extern wits_rink_state state;
extern double row[3];
extern uint32_t what_happened, won, opponent, opponent_count, tactic_count;
