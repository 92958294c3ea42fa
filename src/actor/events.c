#include "actor/events.h"

#include "base/sort.h"

const char *wits_event_name(wits_event_type type)
{
    static const char *const names[] = {
        "state",        "arrived",   "unreachable",    "stuck",         "link_entered",    "link_left",
        "spotted",      "lost",      "forgot",         "heard",         "attacked",        "damaged",
        "healed",       "collected", "died",           "touched",       "trigger_entered", "trigger_stayed",
        "trigger_left", "alerted",   "action_started", "action_halted", "signal",          "learned"};
    return (uint32_t)type < WT_COUNT(names) ? names[type] : NULL;
}

bool wt_events_init(wt_events *events, const wt_actors *actors)
{
    *events = (wt_events){.actors = actors};
    events->workers = WT_NEW(actors->env, wt_worker_events, actors->env->workers);
    return events->workers != NULL;
}

void wt_events_free(wt_events *events)
{
    if (!events->workers)
        return;
    wt_env *env = events->actors->env;
    for (uint32_t worker = 0; worker < env->workers; worker++)
        wt_array_free(env, &events->workers[worker].list);
    wt_free(env, events->workers);
    wt_array_free(env, &events->pending);
    wt_array_free(env, &events->published);
    wt_array_free(env, &events->order);
    wt_names_free(env, &events->words);
}

static bool push_event(const wt_events *events, wt_event_list *list, uint32_t slot, wits_event event)
{
    event.time = events->now;
    event.actor = wt_actor_handle(events->actors, slot);
    event.user_data = slot == WT_NONE ? 0 : events->actors->user_data[slot];
    return wt_array_push(events->actors->env, list, event);
}

void wt_emit(wt_events *events, uint32_t slot, wits_event event)
{
    events->failed |= !push_event(events, &events->pending, slot, event);
}

void wt_emit_from(wt_events *events, uint32_t worker, uint32_t slot, wits_event event)
{
    wt_worker_events *own = &events->workers[worker];
    own->failed |= !push_event(events, &own->list, slot, event);
}

// Moves every worker's events to the end of the first worker's. Each gets room for all of them, since any one
// may meet them all next time, and a step must not allocate for the way its work happened to be shared out.
static bool pool_worker_events(wt_events *events)
{
    wt_env *env = events->actors->env;
    uint64_t total = 0;
    for (uint32_t worker = 0; worker < env->workers; worker++)
        total += events->workers[worker].list.count;
    bool room = wt_array_reserve(env, &events->order, total) &&
                wt_array_reserve(env, &events->pending, events->pending.count + total);
    wt_event_list *all = &events->workers[0].list;
    for (uint32_t worker = 0; worker < env->workers; worker++) {
        wt_worker_events *own = &events->workers[worker];
        room = room && wt_array_reserve(env, &own->list, total);
        events->failed |= own->failed;
        own->failed = false;
        for (uint32_t i = 0; room && worker > 0 && i < own->list.count; i++)
            all->items[all->count++] = own->list.items[i];
        own->list.count = worker == 0 ? all->count : 0;
    }
    return room;
}

void wt_events_gather(wt_events *events)
{
    wt_event_list *all = &events->workers[0].list;
    if (pool_worker_events(events)) {
        uint64_t *order = events->order.items;
        for (uint32_t i = 0; i < all->count; i++)
            order[i] = all->items[i].actor << 32 | i; // the low half of a handle is its slot
        wt_sort_keys(order, all->count);
        for (uint32_t i = 0; i < all->count; i++)
            events->pending.items[events->pending.count++] = all->items[(uint32_t)order[i]];
    } else {
        events->failed = true;
    }
    all->count = 0;
}

void wt_events_publish(wt_events *events)
{
    // Both lists keep the same room, or a peak would cost an allocation again when it met the other.
    wt_event_list old = events->published;
    events->published = events->pending;
    events->pending = old;
    events->pending.count = 0;
    (void)wt_array_reserve(events->actors->env, &events->pending, events->published.capacity);
}

wits_status wt_word(wt_events *events, const char *text, wits_word *word, wits_error *error)
{
    uint32_t index = WT_NONE;
    if (*text)
        WT_TRY(wt_names_add(events->actors->env, &events->words, text, &index, error));
    *word = index + 1;
    return WITS_OK;
}

void wt_events_archive(wt_archive *archive, wt_events *events)
{
    wt_env *env = events->actors->env;
    wt_archive_double(archive, &events->now);
    wt_archive_check(archive, events->now >= 0 && events->now < 1e15, "the clock");
    wt_names_archive(archive, env, &events->words);
    wt_archive_ints(archive, env, &events->pending);
    if (!wt_loading(archive))
        return;
    events->published.count = 0;
    for (uint32_t i = 0; i < events->pending.count; i++) {
        const wits_event *event = &events->pending.items[i];
        wt_archive_check(archive,
                         wits_event_name(event->type) && wt_finite(event->time) && wt_finite3(event->at) &&
                             wt_finite3(event->via) && wt_finite(event->amount),
                         "an event");
    }
}
