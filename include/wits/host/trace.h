// What happened in a world, for programs as JSON Lines and for people as sentences.
#pragma once

#include <wits/actor.h>

typedef struct wits_trace wits_trace;

/// Poses are written `pose_interval` seconds apart, or with 0 at each call. docs/scenes.md has the fields.
WITS_API wits_status wits_trace_open(const char *path, double pose_interval, wits_trace **trace,
                                     wits_error *error);
/// Call it before the first step and after each. A failure is remembered for wits_trace_finish.
WITS_API void wits_trace_record(wits_trace *trace, const wits_world *world);
/// Puts the file in place, and frees the trace whether or not that works.
WITS_API wits_status wits_trace_finish(wits_trace *trace, wits_error *error);
/// Frees the trace, which may be null, and leaves an older file as it was.
WITS_API void wits_trace_abandon(wits_trace *trace);

/// Writes what the event's actor did, such as "spots thief at (3, 0, 8)". It may hold users' names.
WITS_API void wits_event_describe(const wits_world *world, const wits_event *event, char *text,
                                  uint32_t size);
/// The actor's name, or else "#" and a number. `text` has room for WITS_NAME_SIZE bytes, and is returned.
WITS_API const char *wits_actor_label(const wits_world *world, wits_actor actor, char *text);
