/* Hands commands to the scene's own code, through scripts/scene/session/messages.lua. */
#pragma once
#include "script/state.h"
#include "wire/command.h"

/* All that a command's effect depends on besides the run, so that the timeline can repeat it. */
typedef struct {
    Command command; /* a PARAM, a MESSAGE or a RELOAD */
    Agent inspected; /* by its sender; the console calls it `it` */
    void (*answer)(void *context, char tone, const char *line, size_t size); /* may be NULL */
    void *context;
    bool only_looked; /* set if it did not change the run */
} Delivery;

Status messages_deliver(Scene *scene, Delivery *delivery);
