// The opponent. It thinks of itself as the left player: the right one sees the table turned half round.
#pragma once

#include "hockey/walls.h"

#include <wits/random.h>

#define WT_GLIMPSES 16

typedef enum wt_hockey_intent {
    WT_DEFENDING,
    WT_LINING_UP,
    WT_FEINTING,
    WT_STRIKING,
    WT_CLEARING,
    WT_HOCKEY_INTENTS,
} wt_hockey_intent;

typedef struct wt_glimpse {
    wt_puck puck;
    float age;
} wt_glimpse;

/// All floats.
typedef struct wt_hockey_mind {
    wt_glimpse glimpses[WT_GLIMPSES]; // the newest first
    wt_puck puck;                     // as it believes it to be now
    wt_vec2 mallet, rival;
    float level;
    float wait;     // seconds before it thinks again
    float slip;     // how far off it stands for this shot
    wt_vec2 aim;    // the way that the puck should leave
    wt_vec2 stroke; // the mallet's velocity while it strikes
    struct {
        float mean, variance, shots; // of where the rival's shots have crossed its line
    } habit;
} wt_hockey_mind;

struct wits_opponent {
    wt_env env;
    wits_rink_def rink;
    wits_opponent_def def;
    wits_random random;
    wt_hockey_mind mind;
    uint32_t intent;
    uint32_t goals[2]; // its own and the rival's, as last seen
    bool started;      // it has seen the table since the last serve
    bool on_target;    // the aim is a shot, and no mere clearing
    bool sees_bounces; // in this exchange
};

/// Where it expects the puck, by its level.
wt_puck wt_opponent_predict(const wits_opponent *opponent, wt_puck puck, float seconds);
/// The x at which it guards its goal.
float wt_guard_line(const wits_rink_def *rink);
/// Chooses what to do, and returns the mallet's velocity.
wt_vec2 wt_opponent_move(wits_opponent *opponent, float dt);
