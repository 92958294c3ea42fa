// A decider whose actions and conditions write down what is asked of them.
#pragma once

#include "support/check.h"

#include <wits/decide.h>

/// It has the actions `a` to `f`, which run for as many updates as their first argument says (for ever if
/// that is negative) and then succeed, or fail if their second is not zero. Its condition `flag(n)` reads
/// `flags[n]`.
typedef struct rig {
    wits_decider *decider;
    wits_mind mind;
    float flags[4];
    char log[4096]; // "+a" for a start, "-a" for a halt and "=a" for an end; ">state" for a state
    char why[WITS_NAME_SIZE];
    struct rig_action {
        struct rig *owner;
        char name[2];
        int starts, halts, ends, updates;
    } actions[6];
} rig;

/// `behavior` is in flow style, and is called "test". `services` may be null.
void rig_start(rig *r, const wits_services *services, const char *behavior);
/// Reads a whole document of YAML.
wits_status rig_read(wits_decider *decider, const char *yaml);
wits_mind rig_add_mind(wits_decider *decider, const char *behavior, uint32_t team);
/// Takes steps of 0.25 s, and returns the log of them.
const char *rig_run(rig *r, int steps);
float rig_value(const rig *r, const char *name);
