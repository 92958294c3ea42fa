// All of wits. Each header below can also be included by itself.
#pragma once

#include <wits/actor.h>
#include <wits/agent.h>
#include <wits/bake.h>
#include <wits/base.h>
#include <wits/data.h>
#include <wits/decide.h>
#include <wits/draw.h>
#include <wits/environment.h>
#include <wits/event.h>
#include <wits/fields.h>
#include <wits/item.h>
#include <wits/learn.h>
#include <wits/level.h>
#include <wits/mcts.h>
#include <wits/memory.h>
#include <wits/navmesh.h>
#include <wits/path.h>
#include <wits/random.h>
#include <wits/reinforce.h>
#include <wits/scene.h>
#include <wits/sense.h>
#include <wits/signal.h>
#include <wits/steering.h>
#include <wits/trigger.h>
#include <wits/world.h>
