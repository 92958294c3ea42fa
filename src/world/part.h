// How a part plugs into the world. Each has one wt_part, in which any member may be null. Every hook runs on
// the caller's thread, and is called whether or not the part has made its state yet.
#pragma once

#include "base/data.h"

#include <wits/scene.h>

/// What a key of a document holds.
typedef enum wt_key_form {
    WT_KEY_FIELDS,   // no key of its own: the table's fields stand directly in the map
    WT_KEY_DEF,      // a map of the table's fields and `more`; or true for the defaults, and false for none
    WT_KEY_DEF_LIST, // a list of such maps
    WT_KEY_DEF_MAP,  // such maps by name
    WT_KEY_NUMBER,
    WT_KEY_BOOL,
    WT_KEY_NAME,
    WT_KEY_POINT,
    WT_KEY_ANY, // the part checks it
} wt_key_form;

/// Unknown keys are refused by these, and the JSON Schema and the reference are made from them. A list of
/// them ends with a zeroed one.
typedef struct wt_key_def {
    const char *name; // for WT_KEY_FIELDS, only a title
    wt_key_form form;
    bool once; // an actor's key that is an order and no setting, such as `goal`: reloads leave it out
    const char *help;
    const wits_table *table;       // may be null where `more` has all the keys
    const struct wt_key_def *more; // further keys beside the table's fields, or null
} wt_key_def;

/// A command as its hook gets it: {time: 4, actor: thief, go: [5, 0, 5]}.
typedef struct wt_command_call {
    const wits_data *data;
    wits_node map;
    wits_node value; // of the verb
    uint32_t slot;   // of `actor`, or WT_NONE
    bool trial;      // the scene is being read: check all that can be checked, and change nothing
} wt_command_call;

/// A list of them ends with a zeroed one.
typedef struct wt_command {
    wt_key_def verb; // its `more` has the other keys of the command
    bool needs_actor;
    wits_status (*run)(wits_world *world, const wt_command_call *call, wits_error *error);
} wt_command;

/// Where wits_world_check_scene collects.
typedef struct wt_problems {
    const wits_data *scene;
    wits_error *items;
    uint32_t capacity, count;
} wt_problems;

void wt_add_problem(wt_problems *problems, wits_node node, const char *format, ...) WT_FORMAT(3, 4);

typedef struct wt_part {
    const char *tag; // of its chunks: four letters

    /// Frees its state, and leaves the world as if the part had never been used.
    void (*destroy)(wits_world *world);
    /// Drops all that `archive` loads, even half loaded, and keeps its callbacks and what `archive_static`
    /// loads. Null where `destroy` does just that.
    void (*clear)(wits_world *world);
    /// Makes room for actors in slots below `capacity`, zeroed. False when memory ran out. State that is made
    /// later takes its size from `world->actors.capacity`.
    bool (*reserve)(wits_world *world, uint32_t capacity);

    // What befalls an actor. None of these is called during a parallel loop.

    /// It is about to go: clear its slot. Never called while a phase is under way.
    void (*remove)(wits_world *world, uint32_t slot);
    /// Its body, team or tags have been set.
    void (*changed)(wits_world *world, uint32_t slot);
    /// The game has set its pose, or has warped it. `from` is where it was.
    void (*placed)(wits_world *world, uint32_t slot, wits_vec3 from, bool warped);
    /// Its health has been lowered, and it may be dead. `by` may be WT_NONE.
    void (*damaged)(wits_world *world, uint32_t slot, float amount, uint32_t by);

    /// What steps never change, such as compiled machines, and a hash of it in constant time. It is loaded
    /// into a new world, after the level and the navmeshes and before any actor.
    void (*archive_static)(wt_archive *archive, wits_world *world);
    uint64_t (*static_stamp)(const wits_world *world);
    /// All the rest. It is loaded after the actors and `reserve`: into a new world, or for a rollback over
    /// one in use, whose memory it should use again and whose callbacks it keeps. After a failure `clear`
    /// follows.
    void (*archive)(wt_archive *archive, wits_world *world);

    /// `selected` is a slot, or WT_NONE for everyone.
    void (*draw)(wits_world *world, uint32_t selected, wits_drawing *drawing);

    // Documents. Every key is checked against the lists before a hook is called.

    /// The keys of an actor or a profile.
    const wt_key_def *actor_keys;
    /// Gives the actor exactly the settings in `map`, in which its profiles have been merged: what it leaves
    /// out takes its default. It comes again on each reload, and then running state stays. All the scene's
    /// actors exist by now. With a `slot` of WT_NONE it only checks. Equal settings should share their
    /// memory.
    wits_status (*read_actor)(wits_world *world, uint32_t slot, const wits_data *data, wits_node map,
                              wits_error *error);
    /// Whether a map makes void the value that a map below it has for a key, as a preset does a speed.
    bool (*supersedes)(const wits_data *data, wits_node map, const char *key);
    /// Adds the settings in force, as read_actor takes them, without the `once` keys.
    wits_status (*write_actor)(const wits_world *world, uint32_t slot, wits_data *data, wits_node map,
                               wits_error *error);

    /// Its keys at the top of a scene. They are read when the navmeshes are baked and the actors exist with
    /// their bodies, but before read_actor; what needs the actors' agents or senses goes in finish_scene.
    const wt_key_def *scene_keys;
    wits_status (*read_scene)(wits_world *world, const wits_data *scene, wits_error *error);
    wits_status (*finish_scene)(wits_world *world, const wits_data *scene, wits_error *error);
    void (*check_scene)(wits_world *world, wt_problems *problems);

    const wt_command *commands;
} wt_part;

extern const wt_part wt_ground_part, wt_actor_part, wt_crowd_part, wt_sense_part, wt_behavior_part;

#define WT_PART_COUNT 5
/// In that order.
extern const wt_part *const wt_parts[WT_PART_COUNT];

#define WT_EACH_PART(part)                                                                                   \
    for (const wt_part *const *each_ = wt_parts, *part; each_ < wt_parts + WT_PART_COUNT && (part = *each_); \
         each_++)
