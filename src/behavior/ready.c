// The ready characters. They are documents like any user's: `wits graph guard --yaml` prints one.
#include "behavior/acting.h"

// clang-format off
#define DIES "{if: dead, to: dead, why: it has no health left}"
#define DEAD_STATE(next) "dead: {enter: give_up, transitions: [{if: not dead, to: " next ", why: it was revived}]}"
#define NIMBLE "angular_speed: 360, acceleration: 12"
#define ROUTE_TUNING "wait_min: 0, wait_max: 3, arrive_within: 1, look_chance: 0.3, look_angle: 60"
#define WALK_THE_ROUTE \
    "{patrol: {within: arrive_within, wait: wait_min..wait_max, look_chance: look_chance, look_angle: look_angle}}"
#define RUN_TO_THE_LEAD(speed) "{succeed: {go: {to: target, speed: " speed ", within: 1}}}"
// `sees_enemy` outlasts the sight, and the place where a target vanished is not worth a blow.
#define WITHIN_REACH "sees_enemy and since_seen < 0.6 and distance(target) <= attack_range * attack_scale"
#define LOSES_ITS_TARGET(gone) \
    "{if: not has_target, to: " gone ", why: its target is gone}," \
    "{if: not sees_enemy, to: search, why: it lost sight of its target}"
#define FOLLOWS_LEADS(from, to) \
    "{if: news, from: [" from "], to: " to ", why: it has news of an enemy}," \
    "{if: heard, from: [" from "], to: " to ", why: it heard something}"

static const char ready_patrol[] =
    "{help: Walks its route.,"
    " settings: {speed: 2},"
    " tuning: {" ROUTE_TUNING "},"
    " machine: {"
    "  any: [" DIES "],"
    "  states: {patrol: {do: " WALK_THE_ROUTE "}, " DEAD_STATE("patrol") "}}}";

// It is checked before each update of `duty`, which it does not disturb.
#define HEALS_WHEN_QUIET(duty) \
    "{reactive_sequence: [" \
    "{succeed: {if: health < 1 and since_hit > heal_after and distance(home) <= heal_range, do: recover}}," \
    duty "]}"

static const char ready_guard[] =
    "{help: 'Keeps a post or a route, chases and strikes intruders, and goes home when they get away.',"
    " settings: {speed: 2, decide_interval: 0.3, " NIMBLE ", sight: {range: 15, lose_range: 25, fov: 120, peripheral: 1}},"
    " tuning: {idle_min: 2, idle_max: 5, " ROUTE_TUNING ", chase_speed: 5, attack_range: 2.5, damage: 10,"
    "  attack_interval: 2, knockback: 3, search_time: 5, search_radius: 15, search_speed: 3.5,"
    "  flee_health: {value: 0.2, min: 0, max: 1}, flee_speed: 6, flee_distance: 15, hide_time: 6, leash: 30,"
    "  return_speed: 4, heal_range: 2, heal_after: 5},"
    " blackboard: {safe: 0, scares: 0, gap: 0, recalled: 0},"
    " machine: {"
    "  any: [" DIES ","
    "   {if: health <= flee_health, except: [return, dead], to: flee, why: it is badly hurt},"
    "   {if: distance(home) > leash, from: [chase, attack], to: return, why: it is too far from home},"
    "   {if: sees_enemy and distance(home) > leash, from: search, to: return, why: it is too far from home},"
    "   {if: 'sees_enemy and (not recalled or distance(target, home) <= leash)', from: [idle, patrol, search],"
    "    to: chase, why: it saw an enemy},"
    "   {if: hit and news, from: [idle, patrol, search], to: chase, why: it was hit},"
    "   " FOLLOWS_LEADS("idle, patrol, search", "search") "],"
    "  states: {"
    "   idle: {"
    "    do: " HEALS_WHEN_QUIET(
        "{reactive_selector: [{if: has_route, do: {wait: idle_min..idle_max}}, keep_post]}") ","
    "    transitions: [{to: patrol, why: it has rested}]},"
    "   patrol: {do: " HEALS_WHEN_QUIET(WALK_THE_ROUTE) "},"
    "   chase: {"
    "    do: {follow: {to: target, speed: chase_speed, within: attack_range * attack_scale, leash: leash}},"
    "    transitions: ["
    "     {if: not has_target, to: return, why: its target is gone},"
    "     {if: not sees_enemy and since_hit > 2, to: search, why: it lost sight of its target},"
    "     {if: " WITHIN_REACH ", to: attack, why: its target is within reach}]},"
    "   attack: {"
    "    do: {parallel: ["
    "     {follow: {to: target, speed: chase_speed, within: attack_range * attack_scale}},"
    "     {repeat: forever, do: {strike: {damage: damage, reach: attack_range, every: attack_interval,"
    "      knockback: knockback}}}]},"
    "    transitions: [" LOSES_ITS_TARGET("return") ","
    "     {if: distance(target) > attack_range * attack_scale + 1.5 + 3 * (time < 2), to: chase,"
    "      why: its target got away}]},"
    "   search: {"
    "    enter: heed,"
    "    do: [" RUN_TO_THE_LEAD("chase_speed") ","
    "     {timeout: search_time, do: {search: {radius: search_radius, speed: search_speed}}}],"
    "    transitions: [{to: return, why: it found nobody}]},";

static const char ready_guard_rest[] =
    "   flee: {"
    "    enter: {add: {scares: 1}},"
    "    do: {repeat: forever, do: ["
    "     {succeed: ["
    "      {find_spot: {radius: 1.6 * flee_distance, score: '4 * min(spot_distance, flee_distance + 2)"
                " + 3 * min(spot_clearance, 4) + 0.4 * spot_room - 0.5 * spot_walk'}},"
    "      {go: {to: spot, speed: flee_speed}}]},"
    "     {set: {safe: 1, gap: distance(target)}},"
    "     {succeed: {timeout: 1, do: watch}},"
    "     {until: 'hit or sees_enemy and distance(target) < min(0.6 * flee_distance, gap - 1)', do: watch},"
    "     {set: {safe: 0}}]},"
    "    exit: {set: {safe: 0}},"
    "    transitions: [{if: 'safe and min(time, min(since_seen, since_hit)) > hide_time * scares * scares', to: return,"
    "     why: it has got away}]},"
    "   return: {"
    "    enter: {set: {recalled: distance(home) > leash}},"
    "    do: [{reactive_selector: ["
    "      {while: 'health <= flee_health and sees_enemy and distance(target, home) < 0.6 * flee_distance',"
    "       do: watch},"
    "      {succeed: {go: {to: home, speed: return_speed, within: heal_range}}}]},"
    "     {succeed: {if: since_hit > heal_after or not has_target, do: recover}}, {set: {scares: 0}}, give_up],"
    "    transitions: [{if: done, to: idle, why: it is home},"
    "     {if: health <= flee_health and (hit or sees_enemy and distance(target) < 0.6 * flee_distance),"
    "      to: flee, why: the enemy is back},"
    "     {if: 'health > flee_health and (sees_enemy or hit and news) and distance(home) < leash - 5"
                " and distance(target, home) < leash - 5', to: chase, why: it saw an enemy}]},"
    "   " DEAD_STATE("return") "}}}";

static const char ready_shooter[] =
    "{help: 'Patrols, and stands to shoot at what it sees.',"
    " settings: {speed: 2, " NIMBLE ", sight: {fov: 120, peripheral: 1}},"
    " tuning: {wait: 1, damage: 10, attack_interval: 2, aim_within: 2, projectile_speed: 30, run_speed: 5,"
    "  search_time: 5},"
    " machine: {"
    "  any: [" DIES ","
    "   {if: sees_enemy, except: dead, to: attack, why: it saw an enemy},"
    "   " FOLLOWS_LEADS("patrol, search, return", "search") "],"
    "  states: {"
    "   patrol: {do: {patrol: {wait: wait}}},"
    "   attack: {"
    "    do: {shoot: {damage: damage, every: attack_interval, within: aim_within, speed: projectile_speed}},"
    "    transitions: [" LOSES_ITS_TARGET("return") ", {to: attack}]},"
    "   search: {"
    "    enter: heed,"
    "    do: [" RUN_TO_THE_LEAD("run_speed") ", {timeout: search_time, do: look_around}],"
    "    transitions: [{to: return, why: it found nobody}]},"
    "   return: {enter: give_up, do: {go: {to: home, within: 1}}, transitions: [{to: patrol, why: it is back}]},"
    "   " DEAD_STATE("return") "}}}";

#define SOLDIER_FIRE "{shoot: {damage: damage, every: attack_interval, speed: projectile_speed}}"

static const char ready_soldier[] =
    "{help: 'Has every sense. Investigates, fights at a distance, takes cover, and collects items.',"
    " settings: {speed: 5, " NIMBLE ", sight: true, hearing: true, touch: true, items: true},"
    " tuning: {ring: 10, wait: 3, hurry_volume: 0.5, hurry_speed: 7, look_time: 5, min_distance: 5,"
    "  max_distance: 10, strafe: 2.5, damage: 10, attack_interval: 1, projectile_speed: 30, search_time: 8,"
    "  search_radius: 20, retreat_health: {value: 0.3, min: 0, max: 1}, retreat_time: 6, cover_radius: 15,"
    "  collect_importance: 0.7, collect_range: 1.5, pack_health: 50},"
    " blackboard: {scares: 0},"
    " machine: {"
    "  any: [" DIES ","
    "   {if: heard(explosion), from: [patrol, investigate, combat, search, retreat, collect], to: retreat,"
    "    why: it heard an explosion},"
    "   {if: health <= retreat_health and (sees_enemy or hit), except: dead, to: retreat, why: it is badly hurt},"
    "   {if: sees_enemy, except: [retreat, dead], to: combat, why: it saw an enemy},"
    "   {if: hit, from: [patrol, investigate, search, collect], to: investigate, why: it was hit},"
    "   {if: heard, from: [patrol, investigate, search], to: investigate, why: it heard something},"
    "   {if: news, from: [patrol, investigate, search], to: investigate, why: it has news of an enemy}],"
    "  states: {"
    "   patrol: {"
    "    enter: give_up,"
    "    do: {patrol: {wait: wait, ring: ring}},"
    "    transitions: [{if: item_importance > collect_importance, to: collect, why: it knows of an item}]},"
    "   investigate: {"
    "    enter: heed,"
    "    do: [" RUN_TO_THE_LEAD("(heeded(gunshot) > hurry_volume) * hurry_speed") ","
    "     {timeout: look_time, do: {look_around: 120}}],"
    "    transitions: [{if: done and remembers_enemy, to: search, why: it remembers an enemy},"
    "     {to: patrol, why: it found nothing}]},"
    "   combat: {"
    "    do: {parallel: [{keep_distance: {min: min_distance, max: max_distance, strafe: strafe}},"
    "     " SOLDIER_FIRE "]},"
    "    transitions: [" LOSES_ITS_TARGET("patrol") ", {to: combat}]},";

static const char ready_soldier_rest[] =
    "   search: {"
    "    enter: heed,"
    "    do: {timeout: search_time, do: [" RUN_TO_THE_LEAD("0") ", {search: search_radius}]},"
    "    transitions: [{to: patrol, why: it found nobody}]},"
    "   retreat: {"
    "    enter: [heed, {set: {scares: 1 + scares * (health <= retreat_health)}}],"
    "    do: {repeat: forever, do: ["
    "     {succeed: ["
    "      {find_spot: {radius: cover_radius, samples: 128, score: '30 * spot_hidden + min(spot_distance, 12)"
                " + 2 * min(spot_clearance, 4) - spot_walk'}},"
    "      {go: {to: spot, speed: hurry_speed, within: 0.3}}]},"
    "     {until: sees_enemy or hit, do: watch},"
    "     {succeed: {timeout: 2, do: " SOLDIER_FIRE "}}]},"
    "    transitions: ["
    "     {if: sees_enemy and health > retreat_health and time > retreat_time / 2, to: combat,"
    "      why: it can fight again},"
    "     {if: 'min(time, min(since_seen, since_hit)) > retreat_time * scares * scares', to: patrol,"
    "      why: all is quiet}]},"
    "   collect: {"
    "    do: {collect: {importance: collect_importance, within: collect_range, heal: pack_health}},"
    "    transitions: [{if: succeeded, to: patrol, why: it has the item},"
    "     {to: patrol, why: the item was not to be had}]},"
    "   " DEAD_STATE("patrol") "}}}";

#define SEARCH_STATE(speed) \
    "search: {" \
    " enter: heed," \
    " do: [" RUN_TO_THE_LEAD(speed) ", {timeout: search_time, do: {search: {speed: " speed "}}}]," \
    " transitions: [{to: patrol, why: it found nobody}]}"

static const char ready_melee[] =
    "{help: 'Closes in, and picks its blow by what its target does.',"
    " settings: {speed: 2, " NIMBLE ", sight: {fov: 120, lose_range: 25}},"
    " tuning: {wait: 1, chase_speed: 5, attack_range: 2, quick_damage: 8, heavy_damage: 25, lunge_damage: 12,"
    "  lunge_speed: 8, search_time: 5},"
    " machine: {"
    "  any: [" DIES ","
    "   {if: sees_enemy, from: [patrol, search], to: chase, why: it saw an enemy},"
    "   " FOLLOWS_LEADS("patrol, search", "search") "],"
    "  states: {"
    "   patrol: {enter: give_up, do: {patrol: {wait: wait}}},"
    "   chase: {"
    "    do: {follow: {to: target, speed: chase_speed, within: attack_range * attack_scale}},"
    "    transitions: [" LOSES_ITS_TARGET("patrol") ","
    "     {if: " WITHIN_REACH ", to: attack, why: its target is within reach}]},"
    "   attack: {"
    "    do: {parallel: [{machine: {"
    "     any: ["
    "      {if: done and can_attack and (target_approach < -1 or distance(target) > attack_range + 0.5),"
    "       from: [quick, heavy, lunge], to: lunge, why: its target backs away},"
    "      {if: done and can_attack and target_facing < 0, from: [quick, heavy, lunge], to: heavy,"
    "       why: its target has its back turned},"
    "      {if: done and can_attack, from: [quick, heavy, lunge], to: quick, why: its target stands its ground},"
    "      {if: time > 1 and can_attack and distance(target) > attack_range, from: [quick, heavy], to: lunge,"
    "       why: its target backs away}],"
    "     states: {"
    "      quick: {do: {strike: {attack: quick, damage: quick_damage, reach: attack_range + 0.5, every: 1}}},"
    "      heavy: {do: {strike: {attack: heavy, damage: heavy_damage, reach: attack_range + 0.5, every: 2,"
    "       wind_up: 0.7, knockback: 4}}},"
    "      lunge: {do: {need: first, parallel: ["
    "       {follow: {to: target, speed: lunge_speed, within: 0.9 * attack_range}},"
    "       {strike: {attack: lunge, damage: lunge_damage, reach: attack_range, every: 1.2}}]}}}}},"
    "     watch]},"
    "    transitions: [" LOSES_ITS_TARGET("patrol") ","
    "     {if: distance(target) > attack_range * attack_scale + 5, to: chase, why: its target got away}]},"
    "   " SEARCH_STATE("chase_speed") ","
    "   " DEAD_STATE("patrol") "}}}";

static const char ready_archer[] =
    "{help: Keeps its distance and shoots.,"
    " settings: {speed: 2, " NIMBLE ", sight: {fov: 120, lose_range: 25}},"
    " tuning: {wait: 1, min_distance: 10, max_distance: 15, run_speed: 4, damage: 10, attack_interval: 2,"
    "  projectile_speed: 30, search_time: 5},"
    " machine: {"
    "  any: [" DIES ","
    "   {if: sees_enemy, except: dead, to: attack, why: it saw an enemy},"
    "   " FOLLOWS_LEADS("patrol, search", "search") "],"
    "  states: {"
    "   patrol: {enter: give_up, do: {patrol: {wait: wait}}},"
    "   attack: {"
    "    do: {parallel: [{keep_distance: {min: min_distance, max: max_distance, speed: run_speed}},"
    "     {shoot: {attack: arrow, damage: damage, every: attack_interval, speed: projectile_speed, loudness: 0}}]},"
    "    transitions: [" LOSES_ITS_TARGET("patrol") ", {to: attack}]},"
    "   " SEARCH_STATE("run_speed") ","
    "   " DEAD_STATE("patrol") "}}}";

static const char ready_healer[] =
    "{help: Follows and heals the ally with the least health.,"
    " settings: {speed: 4, " NIMBLE ", poll: {range: 30, allies: true, enemies: false, neutrals: false}},"
    " tuning: {follow_distance: 2.5, heal_range: 3, heal_amount: 10, heal_interval: 1, linger: 3},"
    " blackboard: {needed: 0},"
    " machine: {"
    "  any: [" DIES ","
    "   {if: not has_ally and time > 2, except: dead, to: idle, why: no ally is near}],"
    "  states: {"
    "   idle: {do: keep_post, transitions: [{if: has_ally, to: follow, why: an ally is near}]},"
    "   follow: {"
    "    do: {follow: {to: ally, within: follow_distance}},"
    "    transitions: [{if: ally_health < 1 and distance(ally) <= heal_range, to: heal, why: an ally is hurt}]},"
    "   heal: {"
    "    enter: {set: {needed: 0}},"
    "    do: {parallel: [{follow: {to: ally, within: 0.8 * heal_range}}, {watch: ally},"
    "     {repeat: forever, do: [{until: ally_health < 1}, {set: {needed: time}}, {wait: 0.25}]},"
    "     {repeat: forever, do: [{wait: heal_interval},"
    "      {succeed: {if: ally_health < 1, do: {heal_ally: {amount: heal_amount, reach: heal_range + 1}}}}]}]},"
    "    transitions: [{if: ally_health >= 1 and time > needed + linger, to: follow, why: its allies are well},"
    "     {if: time > 2 and distance(ally) > 2 * heal_range, to: follow, why: its patient is elsewhere}]},"
    "   " DEAD_STATE("idle") "}}}";

static const char ready_wanderer[] =
    "{help: 'Roams between the points of its route, and chases an enemy that comes near.',"
    " settings: {speed: 5, " NIMBLE ", poll: {range: 18, enemies: true, allies: false, neutrals: false}},"
    " tuning: {arrive_within: 2.5, near: 8, shift: 5, chase_range: 15},"
    " machine: {"
    "  any: [" DIES "],"
    "  states: {"
    "   wander: {"
    "    do: {wander: {within: arrive_within, near: near, shift: shift}},"
    "    transitions: [{if: sees_enemy and distance(target) <= chase_range, to: chase, why: an enemy is near}]},"
    "   chase: {"
    "    do: {follow: {to: target, within: 1.5}},"
    "    exit: give_up,"
    "    transitions: [{if: not sees_enemy, to: wander, why: its target got away}]},"
    "   " DEAD_STATE("wander") "}}}";

static const char ready_turret[] =
    "{help: 'Stands, aims and fires.',"
    " settings: {sight: {fov: 360, peripheral: 1}, aim: {lock_on: 0.5}},"
    " tuning: {damage: 10, attack_interval: 1, aim_within: 2, projectile_speed: 30},"
    " machine: {"
    "  any: [" DIES "],"
    "  states: {"
    "   idle: {enter: give_up, do: rest_aim, transitions: [{if: sees_enemy, to: attack, why: it saw an enemy}]},"
    "   attack: {"
    "    do: {shoot: {damage: damage, every: attack_interval, within: aim_within, speed: projectile_speed}},"
    "    transitions: [{if: not sees_enemy and since_seen > 1.5, to: idle, why: it lost its target},"
    "     {if: done and sees_enemy, to: attack}]},"
    "   " DEAD_STATE("idle") "}}}";
// clang-format on

// A C string may be no longer than 4095 bytes, so the larger ones come in two pieces.
static const struct {
    const char *name, *text, *rest;
} ready_behaviors[] = {
    {"patrol", ready_patrol, ""},   {"guard", ready_guard, ready_guard_rest},
    {"shooter", ready_shooter, ""}, {"soldier", ready_soldier, ready_soldier_rest},
    {"melee", ready_melee, ""},     {"archer", ready_archer, ""},
    {"healer", ready_healer, ""},   {"wanderer", ready_wanderer, ""},
    {"turret", ready_turret, ""},
};

// They stand on no line of the user's file.
static void forget_lines(wits_data *data, wits_node node)
{
    wits_data_set_source(data, node, 0, 0, NULL);
    WT_EACH_CHILD (child, data, node)
        forget_lines(data, child);
}

wits_status wt_add_ready_behaviors(wits_data *data, wits_node behaviors, wits_error *error)
{
    for (uint32_t i = 0; i < WT_COUNT(ready_behaviors); i++) {
        const char *name = ready_behaviors[i].name;
        char text[2 * 4096];
        if (wits_data_find(data, behaviors, name))
            continue;
        wt_copy_text(text, sizeof text, ready_behaviors[i].text);
        wt_copy_text(text + strlen(text), sizeof text / 2, ready_behaviors[i].rest);
        WT_TRY(wits_data_add_flow(data, behaviors, name, text, error));
        forget_lines(data, wits_data_find(data, behaviors, name));
    }
    return WITS_OK;
}
