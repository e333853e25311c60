/* The hash of a run. It depends on what scenes can observe, and not on rows, slots or the numbers given to objects. */
#pragma once
#include "script/state.h"

uint64_t hash_agents(Scene *scene, uint64_t hash);
uint64_t hash_fields(Scene *scene, uint64_t hash);
