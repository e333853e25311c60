/* The interface: a Lua state that runs scripts/ui, with drawing, the camera and the wire bound into it.
 * It sees the simulation only as frames and commands. No Lua error escapes: each becomes a Status. */
#pragma once
#include "base/assets.h"
#include "gfx/display.h"
#include "wire/packet.h"

/* The way to the simulation. */
typedef struct {
    void *context;
    Status (*renew)(void *context); /* leaves the simulation, however busy, for a new one that waits for OPEN */
    void (*send)(void *context, Packet *command);
    Packet *(*receive)(void *context); /* NULL if no frame is waiting */
    /* These two are NULL where a scene cannot be interrupted. */
    void (*stop)(void *context);               /* ends the call into the scene, if that has lasted a while */
    const Diagnostic *(*stuck)(void *context); /* why, if that has failed, so that only renew is left; or NULL */
} Connection;

/* The way to run the program again beside the window, one copy at a time, as for a sweep. */
typedef struct {
    void *context;
    Status (*start)(void *context, const char *const *words); /* its command line, up to a NULL */
    bool (*listen)(void *context, char *said, size_t size);   /* what it has printed since; false once it has ended */
    void (*stop)(void *context);
} UiSubprocess;

typedef struct {
    Connection connection;
    Display *display;     /* may be NULL */
    const Assets *scenes; /* for the gallery */
    const char *scene;    /* a built-in name or a path to open at once, or NULL */
    int64_t seed;
    UiSubprocess subprocess; /* all zeros where there are no processes */
    /* In a browser: tells the page the news, and gives its next request or NULL. See scripts/ui/page.lua. */
    Packet *(*page)(const char *news, size_t size);
} UiOptions;

typedef struct {
    bool draw; /* what is shown is out of date */
    bool quit;
    double wait; /* if neither, seconds until ui_update is due again without any input */
} UiWish;

typedef struct Ui Ui;

/* On failure it must still be closed. */
Status ui_open(Ui **ui, const UiOptions *options);
void ui_close(Ui *ui);

/* A parameter's first value, for the scene that opens at once. Call before the first update. */
Status ui_set(Ui *ui, const char *name, const char *value);
Status ui_input(Ui *ui, const Input *input);

/* Takes new frames and watches the scene's file. STATUS_USAGE if the first scene refuses its settings. */
Status ui_update(Ui *ui, UiWish *wish);

/* Acts on the inputs so far while it draws. */
Status ui_draw(Ui *ui, Canvas *canvas);
