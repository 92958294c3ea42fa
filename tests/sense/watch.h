// What the tests of the senses share: a log of events, and short ways to ask what an actor knows.
#pragma once

#include "support/check.h"
#include "support/services.h"
#include "support/worlds.h"

#include <wits/wits.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0f / 30)
#define DEGREES (180 / 3.14159265358979323846)

/// The world under test, and the events of its last `watch`.
extern wits_world *world;
extern wits_event logged[4096];
extern uint32_t logged_count;

/// Destroys the last world, and builds this one.
void stage(const char *yaml);
/// Steps at 30 Hz with a fresh log.
void watch(double seconds);
void command(const char *yaml);
wits_actor who(const char *name);

/// Of that type, in the log.
uint32_t tally(wits_event_type type);
/// The only one of that type.
wits_event sole(wits_event_type type);

uint32_t percept_count(const char *actor, wits_sense sense);
/// The only percept of that sense.
wits_percept percept_of(const char *actor, wits_sense sense);
/// Its confidence is -1 if there is none.
wits_memory memory_of(const char *actor, const char *target);

#define assert_at(point, x_, y_, z_)                                                                         \
    do {                                                                                                     \
        wits_vec3 point_ = (point);                                                                          \
        assert_near(point_.x, x_, 1e-4);                                                                     \
        assert_near(point_.y, y_, 1e-4);                                                                     \
        assert_near(point_.z, z_, 1e-4);                                                                     \
    } while (0)
