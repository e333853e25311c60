/* The window on the screen: shows a canvas, and reports what the user does. Positions are in the canvas's pixels. */
#pragma once
#include "gfx/raster/canvas.h"

typedef enum {
    INPUT_MOVE,
    INPUT_PRESS,
    INPUT_RELEASE,
    INPUT_WHEEL,
    INPUT_KEY,
    INPUT_TEXT,
    INPUT_DROP,
    INPUT_QUIT,
    INPUT_REFRESH, /* the window must be drawn again, or display_wake was called */
} InputKind;

typedef struct {
    InputKind kind;
    Point at;                 /* the mouse; for the wheel, how far it turned */
    int button, clicks;       /* a key that is held down repeats with two clicks */
    bool shift, control, alt; /* a Mac's command key counts as control */
    const char *text;         /* a key's name, what was typed or a file's path; valid until the next input */
} Input;

typedef struct Display Display;

/* Fails with advice when there is no screen to show a window on. On failure the display must still be closed. */
Status display_open(Display **display);
void display_close(Display *display);

/* Waits up to `seconds` for an input. */
bool display_input(Display *display, double seconds, Input *input);

/* Ends a wait for input. Any thread may call it. */
void display_wake(void);

/* Sizes the canvas to the window. */
Status display_fit(Display *display, Canvas *canvas);
Status display_show(Display *display, const Canvas *canvas);

/* Seconds that the latest display_show worked, without any wait for the screen. */
double display_latest_cost(const Display *display);

/* Pixels to a point: 2 on most dense screens. */
double display_density(const Display *display);

/* Seconds between the screen's own refreshes. */
double display_interval(const Display *display);

void display_set_title(Display *display, const char *title);
void display_set_full_screen(Display *display, bool full);

void display_copy(const char *text);

/* The clipboard's text, valid until the next call. */
const char *display_paste(Display *display);
