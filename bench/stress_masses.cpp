// Scenes in which one event falls on hundreds at once.
#include "stress.h"

#include "support/levels.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace
{

using Actors = std::vector<wits_actor>;

// Round the hub of a town, or anywhere in a real level.
Actors spawn_many(Stress &stress, const char *profile, int count)
{
    Actors actors;
    float reach = 1.6f * std::sqrt(float(count));
    wits_vec3 at = stress.hub;
    for (int i = 0; i < count; i++) {
        wits_vec3 place = stress.indoor_points.empty()
                              ? stress.free_point(at.x - reach, at.z - reach, at.x + reach, at.z + reach)
                              : stress.indoor_points[size_t(i) % stress.indoor_points.size()];
        actors.push_back(*profile ? stress.spawn(profile, "red", place) : stress.add_walker(place));
    }
    return actors;
}

void bake_town(Stress &stress, float side)
{
    stress.add_town(side);
    stress.bake();
}

bool build_groups(Stress &stress, int count)
{
    bake_town(stress, 1000);
    Actors members = spawn_many(stress, "", 500);
    std::vector<wits_group_order_def> orders(count, wits_default_group_order_def());
    for (wits_group_order_def &order : orders)
        order.to = stress.free_point(50, 50, 950, 150);
    stress.play = [=](wits_world *world, int step) {
        size_t each = members.size() / orders.size();
        for (size_t i = 0; step == 0 && i < orders.size(); i++)
            bench_must(wits_agent_go_group(world, &members[i * each], each, &orders[i], &bench_error));
    };
    stress.waits = {wait_for_paths(members, 0)};
    return true;
}

bool build_house(Stress &stress, int count)
{
    bake_town(stress, 300);
    spawn_many(stress, "", count);
    wits_vec3 at = stress.hub;
    stress.play = [=](wits_world *world, int step) {
        if (step == 0)
            add_crate(wits_world_level(world), at, {60, 20, 60}, true);
    };
    return true;
}

bool build_crates(Stress &stress, int count)
{
    if (!stress.add_real_level("institute"))
        return false;
    stress.bake();
    std::vector<wits_vec3> points = stress.indoor_points;
    stress.play = [=](wits_world *world, int step) {
        for (int i = 0; step == 0 && i < count; i++)
            add_crate(wits_world_level(world), points[size_t(i) % points.size()], {1, 2, 1}, true);
    };
    return true;
}

bool build_ambush(Stress &stress, int count)
{
    bake_town(stress, 300);
    stress.read_profiles(
        "behaviors: {hider: {settings: {hearing: {range: 1000, falloff: 0.01}}, machine: {states: {\n"
        "  idle: {do: {wait: 100}, transitions: [{if: heard, to: hide}]},\n"
        "  hide: {enter: [heed, {find_spot: {require: spot_hidden, score: -spot_walk}}], do: go}}}}}\n"
        "profiles: {private: {behavior: hider}}");
    spawn_many(stress, "private", count);
    wits_actor bomber = stress.spawn("", "blue", {stress.hub.x, stress.hub.y + 30, stress.hub.z});
    stress.play = [=](wits_world *world, int step) {
        if (step == 0)
            bench_must(wits_actor_make_noise(world, bomber, WITS_SOUND_EXPLOSION, 100, &bench_error));
    };
    return true;
}

bool build_massacre(Stress &stress, int count)
{
    bake_town(stress, 300);
    Actors guards = spawn_many(stress, "guard", count);
    wits_actor killer = stress.spawn("", "blue", {stress.hub.x, stress.hub.y + 30, stress.hub.z});
    stress.play = [=](wits_world *world, int step) {
        for (size_t i = 0; step == 0 && i < guards.size(); i++)
            bench_must(wits_actor_damage(world, guards[i], i % 2 ? 1e6f : 1, killer, &bench_error));
    };
    return true;
}

bool build_panic(Stress &stress, int count)
{
    bake_town(stress, 300);
    spawn_many(stress, "civilian", count);
    wits_actor gunman = stress.spawn("", "blue", {stress.hub.x, stress.hub.y + 5, stress.hub.z});
    stress.play = [=](wits_world *world, int step) {
        if (step == 0)
            bench_must(wits_actor_make_noise(world, gunman, WITS_SOUND_GUNSHOT, 100, &bench_error));
    };
    return true;
}

bool build_ferry(Stress &stress, int side)
{
    bake_town(stress, 300);
    stress.add_walker(stress.hub);
    stress.play = [=](wits_world *world, int step) {
        if (step != 0)
            return;
        test_mesh deck = {};
        mesh_town(&deck, float(side));
        wits_object_def def = wits_default_object_def();
        def.platform = 1;
        def.at = {-float(side) - 1, 0, 0};
        mesh_into_level(&deck, wits_world_level(world), &def);
    };
    return true;
}

bool build_repricing(Stress &stress, int count)
{
    stress.add_town(1000);
    bench_must(wits_level_set_area(stress.level(), "road", 1, nullptr, &bench_error));
    for (float at : {250.0f, 500.0f, 750.0f})
        add_area(stress, "road", {at, 0, 500}, {6, 100, 1000});
    stress.bake();
    for (wits_actor walker : spawn_many(stress, "", count))
        bench_must(wits_agent_go(stress.world, walker, stress.free_point(0, 0, 1000, 1000), &bench_error));
    stress.event_step = 2 * STRESS_HZ;
    stress.play = [=](wits_world *world, int step) {
        if (step == 0)
            bench_must(wits_level_set_area(wits_world_level(world), "road", 0.5f, nullptr, &bench_error));
    };
    return true;
}

} // namespace

const std::vector<StressScene> mass_scenes = {
    {"groups", "500 are sent across a 1 km town in N groups", {10, 1}, build_groups},
    {"house", "a house of 60 m is put down on N", {500, 50}, build_house},
    {"crates", "N crates are put down in a real level", {200, 20}, build_crates},
    {"ambush", "N look for cover as they enter a state", {200, 2000}, build_ambush},
    {"massacre", "of N guards, half are killed and half hurt", {500, 5000}, build_massacre},
    {"panic", "a shot has N civilians raise the alarm", {500, 5000}, build_panic},
    {"ferry", "a platform of N by N m is added", {40, 120}, build_ferry},
    {"repricing", "roads become cheap under N walkers", {500, 50}, build_repricing},
};
