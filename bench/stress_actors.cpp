// Scenes in which many actors sense, decide or crowd at once.
#include "stress.h"

#include "support/levels.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace
{

using Actors = std::vector<wits_actor>;

void add_field(Stress &stress, float side)
{
    test_mesh floor = {};
    mesh_floor(&floor, 0, 0, side, side, 0);
    mesh_into_level(&floor, stress.level(), nullptr);
    stress.hub = {side / 2, 0, side / 2};
    stress.bake();
}

bool build_loaded(Stress &stress, int side)
{
    stress.add_town(float(side));
    stress.bake();
    wits_vec3 at = stress.hub;
    stress.spawn("guard", "red", {at.x - 2, at.y, at.z + 2}, {1, 0, -1});
    stress.spawn("", "blue", {at.x + 2, at.y, at.z - 2});
    stress.event_step = 0;
    stress.seconds = 1;
    return true;
}

bool build_sighting(Stress &stress, int side)
{
    stress.as_baked = true;
    return build_loaded(stress, side);
}

bool build_explosion(Stress &stress, int count)
{
    float reach = 2.2f * std::sqrt(float(count));
    stress.add_town(2 * reach + 100);
    stress.bake();
    stress.read_profiles("profiles: {private: {extends: soldier, hearing: {range: 1000, falloff: 0.01}, "
                         "tuning: {wait: 100}}}");
    Actors soldiers;
    wits_vec3 at = stress.hub;
    for (int i = 0; i < count; i++)
        soldiers.push_back(stress.spawn(
            "private", "red", stress.free_point(at.x - reach, at.z - reach, at.x + reach, at.z + reach)));
    wits_actor bomber = stress.spawn("", "blue", {at.x, at.y + 30, at.z});
    auto calm = std::make_shared<std::vector<wits_vec3>>(); // where each was bound before
    stress.play = [=](wits_world *world, int step) {
        if (step != 0)
            return;
        for (wits_actor soldier : soldiers)
            calm->push_back(agent_state(world, soldier).destination);
        bench_must(wits_actor_make_noise(world, bomber, WITS_SOUND_EXPLOSION, 100, &bench_error));
    };
    auto settled = std::make_shared<std::vector<bool>>(soldiers.size());
    stress.waits = {{"all make for cover", count <= 200 ? 1.0 : 0, [=](wits_world *world) {
                         for (size_t i = 0; i < soldiers.size(); i++) {
                             wits_agent_state state = agent_state(world, soldiers[i]);
                             bool sent =
                                 state.destination.x != (*calm)[i].x || state.destination.z != (*calm)[i].z;
                             (*settled)[i] = (*settled)[i] || (sent && state.path != WITS_PATH_PENDING);
                         }
                         return std::count(settled->begin(), settled->end(), false) == 0;
                     }}};
    return true;
}

void add_armies(Stress &stress, const char *profile, int count)
{
    float depth = std::sqrt(float(count)) * 1.2f, side = 2 * depth + 60;
    add_field(stress, side);
    for (int i = 0; i < count; i++) {
        float near = i % 2 ? side / 2 + 4 : side / 2 - 4 - depth;
        wits_vec3 at = stress.free_point(near, side / 2 - depth, near + depth, side / 2 + depth);
        stress.spawn(profile, i % 2 ? "red" : "blue", at, {i % 2 ? -1.0f : 1.0f, 0, 0});
    }
    stress.event_step = 0;
    stress.seconds = 8;
}

bool build_melee(Stress &stress, int count)
{
    add_armies(stress, "melee", count);
    return true;
}

bool build_soldiers(Stress &stress, int count)
{
    add_armies(stress, "soldier", count);
    return true;
}

bool build_healers(Stress &stress, int count)
{
    float side = 2 * std::sqrt(float(count));
    add_field(stress, side + 20);
    Actors healers;
    for (int i = 0; i < count; i++)
        healers.push_back(stress.spawn("healer", "red", stress.free_point(10, 10, side + 10, side + 10)));
    stress.play = [=](wits_world *world, int step) {
        for (size_t i = 0; step == 0 && i < healers.size(); i += 2)
            bench_must(wits_actor_damage(world, healers[i], 60, 0, &bench_error));
    };
    return true;
}

bool build_pile(Stress &stress, int count)
{
    add_field(stress, 200);
    for (int i = 0; i < count; i++)
        stress.add_walker(stress.hub);
    stress.event_step = 0;
    return true;
}

bool build_standing(Stress &stress, int count)
{
    float side = std::sqrt(10.0f * float(count));
    stress.add_town(side);
    stress.bake();
    for (int i = 0; i < count; i++)
        stress.add_walker(stress.free_point(0, 0, side, side));
    stress.event_step = 0;
    return true;
}

// A fight of all the ready fighters, among doors that swing, boxes that are built, and explosions.
bool build_everything(Stress &stress, int level)
{
    static const char *const levels[] = {"institute", "alphacorp", "trespass"};
    static const char *const fighters[] = {"guard", "soldier", "melee", "shooter", "archer", "healer"};
    if (!stress.add_real_level(levels[level - 1]))
        return false;
    stress.bake();
    stress.read_profiles("profiles: {player: {player: true, immortal: true, speed: 6, footsteps: true}}");
    std::vector<wits_vec3> points = stress.indoor_points;
    Actors actors;
    std::vector<wits_obstacle> doors;
    for (size_t i = 0; i < std::min<size_t>(300, points.size()); i++)
        actors.push_back(stress.spawn(i < 4 ? "player" : fighters[i % 6],
                                      i < 4 || i % 5 == 0 ? "blue" : "red", points[i]));
    for (size_t i = 0; i < 20; i++)
        doors.push_back(add_crate(stress.level(), points[i * 13 % points.size()], {0.3f, 4, 2}, true, false));
    stress.seconds = 15;
    for (int step : {180, 450}) {
        wits_vec3 at = points[size_t(step) * 31 % points.size()];
        stress.waits.push_back({step == 180 ? "a box is in the navmesh" : "a later one", 1.5,
                                [=](wits_world *world) { return !has_ground(world, at); }, step});
    }
    stress.play = [=](wits_world *world, int step) {
        if (step < 0)
            return;
        wits_vec3 at = points[size_t(step) * 31 % points.size()];
        wits_level *ground = wits_world_level(world);
        if (step % 10 == 0)
            bench_must(
                wits_level_enable_obstacle(ground, doors[step / 10 % 20], step / 200 % 2 == 0, &bench_error));
        if (step % 90 == 0)
            bench_must(wits_level_add_box(ground, nullptr, {at.x, at.y + 1, at.z}, {2, 2, 2}, nullptr,
                                          &bench_error));
        if (step % 60 == 0)
            bench_must(wits_agent_go(world, actors[step / 60 % 4], at, &bench_error));
        if (step % 120 == 0)
            bench_must(
                wits_actor_make_noise(world, actors[step / 120 % 4], WITS_SOUND_EXPLOSION, 3, &bench_error));
    };
    return true;
}

} // namespace

const std::vector<StressScene> actor_scenes = {
    {"sighting", "the first sighting after baking N m of town", {1280, 400}, build_sighting},
    {"loaded", "the first step after loading N m of town", {1280, 400}, build_loaded},
    {"explosion", "an explosion sends N soldiers to cover", {200, 2000}, build_explosion},
    {"melee", "a battle of N melee", {400, 40}, build_melee},
    {"soldiers", "a battle of N soldiers", {2000, 200}, build_soldiers},
    {"healers", "N healers, half of them hurt", {500, 50}, build_healers},
    {"pile", "N agents on one spot", {1000, 10000}, build_pile},
    {"standing", "N agents stand still", {10000, 1000}, build_standing},
    {"everything", "a fight with doors, boxes and explosions in real level N", {1, 2, 3}, build_everything},
};
