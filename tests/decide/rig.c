#include "decide/rig.h"

#include <wits/host/scene.h>

#include <stdio.h>
#include <string.h>

static void write_down(rig *r, char sign, const char *name)
{
    size_t used = strlen(r->log);
    snprintf(r->log + used, sizeof r->log - used, "%s%c%s", used ? " " : "", sign, name);
}

static wits_outcome act(void *context, const wits_call *call)
{
    struct rig_action *action = context;
    if (call->moment != WITS_UPDATE) {
        ++*(call->moment == WITS_START ? &action->starts : &action->halts);
        action->updates = 0;
        write_down(action->owner, call->moment == WITS_START ? '+' : '-', action->name);
    }
    if (call->moment == WITS_HALT || call->arguments[0] < 0 || action->updates++ < (int)call->arguments[0])
        return WITS_OUTCOME_RUNNING;
    action->ends++;
    write_down(action->owner, '=', action->name);
    return call->arguments[1] != 0 ? WITS_OUTCOME_FAILURE : WITS_OUTCOME_SUCCESS;
}

static float read_flag(void *context, const wits_call *call)
{
    return ((rig *)context)->flags[(int)call->arguments[0]];
}

wits_status rig_read(wits_decider *decider, const char *yaml)
{
    wits_data *data;
    assert_ok(wits_yaml_parse(yaml, &data, &test_error));
    wits_status status = wits_decider_read(decider, data, &test_error);
    wits_data_destroy(data);
    return status;
}

wits_mind rig_add_mind(wits_decider *decider, const char *behavior, uint32_t team)
{
    wits_mind_def def = wits_default_mind_def();
    wits_mind mind = 0;
    snprintf(def.behavior, sizeof def.behavior, "%s", behavior);
    def.team = team;
    assert_ok(wits_mind_create(decider, &def, &mind, &test_error));
    return mind;
}

void rig_start(rig *r, const wits_services *services, const char *behavior)
{
    *r = (rig){0};
    assert_ok(wits_decider_create(services, 1, &r->decider, &test_error));
    for (int i = 0; i < 6; i++) {
        r->actions[i] = (struct rig_action){.owner = r, .name = {(char)('a' + i)}};
        assert_ok(wits_decider_bind_action(r->decider, r->actions[i].name, act, &r->actions[i], &test_error));
    }
    assert_ok(wits_decider_bind_condition(r->decider, "flag", read_flag, r, &test_error));
    wits_data *data;
    assert_ok(wits_data_create(NULL, &data, &test_error));
    assert_ok(wits_data_add_flow(data, WITS_ROOT, NULL, "{actions: [door]}", &test_error));
    assert_ok(wits_data_add_flow(data, wits_data_add_map(data, WITS_ROOT, "behaviors"), "test", behavior,
                                 &test_error));
    assert_ok(wits_decider_read(r->decider, data, &test_error));
    wits_data_destroy(data);
    r->mind = rig_add_mind(r->decider, "test", 0);
}

const char *rig_run(rig *r, int steps)
{
    r->log[0] = 0;
    for (int step = 0; step < steps; step++) {
        uint32_t count;
        assert_ok(wits_decider_step(r->decider, 0.25f, &test_error));
        const wits_event *events = wits_decider_events(r->decider, &count);
        for (uint32_t i = 0; i < count; i++) {
            if (events[i].type == WITS_EVENT_STATE)
                write_down(r, '>', wits_decider_word(r->decider, events[i].name));
            if (events[i].why)
                snprintf(r->why, sizeof r->why, "%s", wits_decider_word(r->decider, events[i].why));
        }
    }
    return r->log;
}

float rig_value(const rig *r, const char *name)
{
    float value = 0;
    assert_ok(wits_mind_get_value(r->decider, r->mind, name, &value, &test_error));
    return value;
}
