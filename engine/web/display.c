/* The parts of gfx/display.h that the interface uses, with the page as the window. */
#include "gfx/display.h"

#include "base/memory.h"
#include "base/os/system.h"
#include "page.h"

#include <string.h>

struct Display {
    ARRAY(uint32_t) rgba;
    Packet *pasted;
    double latest_cost;
};

Status display_open(Display **display) {
    *display = memory_new(1, sizeof **display);
    return *display ? STATUS_OK : FAIL_NO_MEMORY();
}

Status display_show(Display *display, const Canvas *canvas) {
    double began = system_seconds();
    size_t count = (size_t)canvas->width * canvas->height;
    TRY(ARRAY_RESERVE(display->rgba, count));
    const Pixel *pixels = canvas->pixels;
    uint32_t *rgba = display->rgba.items;
    for (size_t i = 0; i < count; i++)
        rgba[i] = 0xff000000 | pixels[i] << 16 | (pixels[i] & 0xff00) | (pixels[i] >> 16 & 0xff);
    page_show(rgba, canvas->width, canvas->height);
    display->latest_cost = system_seconds() - began;
    return STATUS_OK;
}

double display_latest_cost(const Display *display) { return display->latest_cost; }
double display_density(const Display *display) { return page_density(); }
void display_set_title(Display *display, const char *title) { page_set_title(title, strlen(title)); }
void display_set_full_screen(Display *display, bool full) { page_set_full_screen(full); }
void display_copy(const char *text) { page_copy(text, strlen(text)); }

const char *display_paste(Display *display) {
    packet_free(display->pasted);
    display->pasted = page_paste();
    return display->pasted ? display->pasted->bytes : "";
}
