// What parallel loops ask of the senses, and carrying it out in an order that no thread affects.
#include "sense/state.h"

#include "base/sort.h"

void wt_senses_request(wt_senses *senses, uint32_t worker, wt_request request)
{
    if (!senses)
        return;
    wt_sense_worker *own = &senses->workers[worker == WT_NONE ? 0 : worker];
    if (!wt_array_push(senses->env, &own->requests, request))
        own->failed = true;
}

void wt_senses_tell(wt_senses *senses, uint32_t worker, uint32_t slot, wits_actor target, float range)
{
    wt_senses_request(senses, worker, (wt_request){slot, WT_REQUEST_TELL, target, range});
}

void wt_senses_noise(wt_senses *senses, uint32_t worker, uint32_t slot, wits_sound_kind kind, float loudness)
{
    wt_senses_request(senses, worker, (wt_request){slot, WT_REQUEST_NOISE, (uint64_t)kind, loudness});
}

void wt_senses_collect(wt_senses *senses, uint32_t worker, uint32_t slot, wits_item item)
{
    wt_senses_request(senses, worker, (wt_request){slot, WT_REQUEST_COLLECT, item, 0});
}

void wt_senses_forget(wt_senses *senses, uint32_t worker, uint32_t slot, wits_actor target)
{
    wt_senses_request(senses, worker, (wt_request){slot, WT_REQUEST_FORGET, target, 0});
}

static bool request_before(const void *a, const void *b, void *context)
{
    const wt_request *one = a, *other = b;
    (void)context;
    if (one->slot != other->slot)
        return one->slot < other->slot;
    if (one->kind != other->kind)
        return one->kind < other->kind;
    return one->target != other->target ? one->target < other->target : one->amount < other->amount;
}

static bool carry_out_request(wt_senses *senses, const wt_request *request)
{
    const wt_actors *actors = senses->actors;
    uint32_t slot = request->slot, team = actors->bodies[slot].team;
    const wits_team_def *def = wt_team_def_of(senses, team);
    switch (request->kind) {
    case WT_REQUEST_HABIT:
        return wt_team_note_habit(senses, team, actors->positions[(uint32_t)request->target]);
    case WT_REQUEST_SHARE:
        return wt_team_report(senses, slot, request->target, def->range, def->delay);
    case WT_REQUEST_TELL:
        return wt_team_report(senses, slot, request->target, request->amount, 0);
    case WT_REQUEST_NOISE:
        return wt_make_noise(senses, (wits_noise){.source = wt_actor_handle(actors, slot),
                                                  .at = actors->positions[slot],
                                                  .kind = (wits_sound_kind)request->target,
                                                  .loudness = wt_clamp(request->amount, 0, WT_MAX_LOUDNESS)});
    case WT_REQUEST_COLLECT:
        wt_item_collect(senses, slot, request->target);
        return true;
    default: {
        const wits_memory *memory = wt_senses_recall(senses, slot, request->target);
        if (memory)
            wt_memory_drop(senses, WT_NONE, slot, memory);
        wt_mind_trim(senses, slot);
        return true;
    }
    }
}

bool wt_senses_gather(wt_senses *senses)
{
    if (!senses)
        return true;
    bool ok = true;
    wt_request_list *all = &senses->requests;
    all->count = 0;
    for (wt_sense_worker *worker = senses->workers; worker < senses->workers + senses->env->workers;
         worker++) {
        for (uint32_t i = 0; i < worker->requests.count; i++)
            ok &= wt_array_push(senses->env, all, worker->requests.items[i]);
        ok &= !worker->failed;
        worker->failed = false;
        worker->requests.count = 0;
    }
    for (uint32_t worker = 0; worker < senses->env->workers; worker++)
        ok &= wt_array_reserve(senses->env, &senses->workers[worker].requests, all->count);
    wt_sort(all->items, all->count, sizeof *all->items, request_before, NULL);
    for (uint32_t i = 0; i < all->count; i++) {
        if (wt_actor_exists(senses->actors, all->items[i].slot))
            ok &= carry_out_request(senses, &all->items[i]);
    }
    return ok;
}
