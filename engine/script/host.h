/* Answers the rule compiler's questions about this Lua state. */
#pragma once
#include "script/state.h"

Host host_of(Scene *scene);
