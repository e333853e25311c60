#include "gfx/display.h"

#include "base/memory.h"
#include "base/os/clock.h"

#include <SDL.h>

enum { FIRST_WIDTH = 1280, FIRST_HEIGHT = 720, MIN_WIDTH = 360, MIN_HEIGHT = 360, DEFAULT_RATE = 60 };

struct Display {
    SDL_Window *window;
    SDL_Renderer *renderer; /* NULL where the window takes pixels directly */
    SDL_Texture *texture;
    int width, height; /* the texture's */
    SDL_Event event;   /* holds the latest input's text */
    char *pasted;
    double cost;
};

static Status sdl_failure(const char *action) { return FAIL(STATUS_ERROR, "cannot %s: %s", action, SDL_GetError()); }

static bool driver_is(const char *name) { return SDL_strcmp(SDL_GetCurrentVideoDriver(), name) == 0; }

Status display_open(Display **display) {
    Display *made = *display = memory_new(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* With no display, SDL reports success with a driver that shows nothing. */
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || driver_is("offscreen") || driver_is("dummy"))
        return FAIL(STATUS_ERROR, "there is no display to open a window on. "
                                  "To run without one, use 'throng run SCENE --steps 600 --png picture.png'.");

    /* X11 takes finished pixels directly. Going through OpenGL gains nothing there, and is slow where it is emulated.
     */
    bool direct = driver_is("x11");
    if (direct) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_Rect screen = {0, 0, FIRST_WIDTH, FIRST_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &screen);
    int times = screen.w >= 3 * FIRST_WIDTH ? 2 : 1;
    made->window =
        SDL_CreateWindow("Throng", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, MIN(screen.w, FIRST_WIDTH * times),
                         MIN(screen.h, FIRST_HEIGHT * times), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!made->window) return sdl_failure("open a window");
    SDL_SetWindowMinimumSize(made->window, MIN_WIDTH, MIN_HEIGHT);
    if (direct) return STATUS_OK;
    made->renderer = SDL_CreateRenderer(made->window, -1, SDL_RENDERER_PRESENTVSYNC);
    return made->renderer ? STATUS_OK : sdl_failure("draw in the window");
}

void display_close(Display *display) {
    if (!display) return;
    if (display->event.type == SDL_DROPFILE) SDL_free(display->event.drop.file);
    SDL_free(display->pasted);
    if (display->renderer) SDL_DestroyRenderer(display->renderer);
    if (display->window) SDL_DestroyWindow(display->window);
    SDL_Quit();
    memory_free(display);
}

/* How many of the canvas's pixels make one of the system's units. */
static double pixel_ratio(const Display *display) {
    int units, pixels;
    if (!display->renderer) return 1;
    SDL_GetWindowSize(display->window, &units, NULL);
    return SDL_GetRendererOutputSize(display->renderer, &pixels, NULL) == 0 && units > 0 ? (double)pixels / units : 1;
}

double display_density(const Display *display) {
    /* X11 counts in plain pixels, and its reports of a screen's size in inches cannot be trusted. */
    SDL_Rect screen = {0};
    SDL_GetDisplayBounds(SDL_GetWindowDisplayIndex(display->window), &screen);
    return driver_is("x11") && MIN(screen.w, screen.h) >= 1800 ? 2 : pixel_ratio(display);
}

double display_interval(const Display *display) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode);
    return 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : DEFAULT_RATE);
}

/* Where a layout has no Latin letters, a key goes by its place, so that shortcuts work. */
static const char *key_name(SDL_Keysym key) {
    enum { FIRST_GREEK = 0x370 };
    bool other_script = SDL_GetKeyFromScancode(SDL_SCANCODE_A) >= FIRST_GREEK;
    bool types = key.sym > ' ' && !(key.sym & SDLK_SCANCODE_MASK);
    return other_script && types ? SDL_GetScancodeName(key.scancode) : SDL_GetKeyName(key.sym);
}

static bool translate(const Display *display, Input *input) {
    const SDL_Event *event = &display->event;
    double ratio = pixel_ratio(display);
    SDL_Keymod held = event->type == SDL_KEYDOWN ? event->key.keysym.mod : SDL_GetModState();
    *input = (Input){INPUT_REFRESH, .shift = held & KMOD_SHIFT, .control = held & (KMOD_CTRL | KMOD_GUI),
                     .alt = held & KMOD_ALT, .text = ""};
    switch (event->type) {
    case SDL_MOUSEMOTION:
        input->kind = INPUT_MOVE;
        input->at = (Point){event->motion.x * ratio, event->motion.y * ratio};
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        input->kind = event->type == SDL_MOUSEBUTTONDOWN ? INPUT_PRESS : INPUT_RELEASE;
        input->at = (Point){event->button.x * ratio, event->button.y * ratio};
        input->button = event->button.button;
        input->clicks = event->button.clicks;
        return true;
    case SDL_MOUSEWHEEL:
        input->kind = INPUT_WHEEL;
        input->at = (Point){event->wheel.preciseX, event->wheel.preciseY};
        return true;
    case SDL_KEYDOWN:
        input->kind = INPUT_KEY;
        input->text = key_name(event->key.keysym);
        input->clicks = event->key.repeat ? 2 : 1;
        return true;
    case SDL_TEXTINPUT:
    case SDL_DROPFILE:
        input->kind = event->type == SDL_DROPFILE ? INPUT_DROP : INPUT_TEXT;
        input->text = event->type == SDL_DROPFILE ? event->drop.file : event->text.text;
        return true;
    case SDL_QUIT: input->kind = INPUT_QUIT; return true;
    default: return event->type == SDL_WINDOWEVENT || event->type == SDL_USEREVENT;
    }
}

bool display_input(Display *display, double seconds, Input *input) {
    int milliseconds = (int)clamp(seconds * 1000 + 0.5, 0, 60000);
    for (;; milliseconds = 0) {
        if (display->event.type == SDL_DROPFILE) SDL_free(display->event.drop.file);
        display->event.type = SDL_FIRSTEVENT;
        if (!SDL_WaitEventTimeout(&display->event, milliseconds)) return false;
        if (translate(display, input)) return true;
    }
}

void display_wake(void) { SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT}); }

Status display_fit(Display *display, Canvas *canvas) {
    int width, height;
    SDL_GetWindowSize(display->window, &width, &height);
    if (display->renderer && SDL_GetRendererOutputSize(display->renderer, &width, &height) != 0)
        return sdl_failure("measure the window");
    return canvas_resize(canvas, MAX(width, 1), MAX(height, 1));
}

static Status show_directly(Display *display, const Canvas *canvas) {
    SDL_Surface *screen = SDL_GetWindowSurface(display->window);
    if (!screen || SDL_ConvertPixels(MIN(canvas->width, screen->w), MIN(canvas->height, screen->h),
                                     SDL_PIXELFORMAT_RGB888, canvas->pixels, canvas->width * (int)sizeof(Pixel),
                                     screen->format->format, screen->pixels, screen->pitch) != 0)
        return sdl_failure("draw in the window");
    /* This fails only if the window has just changed size, and then another frame follows. */
    SDL_UpdateWindowSurface(display->window);
    return STATUS_OK;
}

static Status fill_texture(Display *display, const Canvas *canvas) {
    if (canvas->width != display->width || canvas->height != display->height) {
        if (display->texture) SDL_DestroyTexture(display->texture);
        display->width = canvas->width;
        display->height = canvas->height;
        display->texture = SDL_CreateTexture(display->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                             canvas->width, canvas->height);
    }
    if (!display->texture ||
        SDL_UpdateTexture(display->texture, NULL, canvas->pixels, canvas->width * (int)sizeof(Pixel)) != 0 ||
        SDL_RenderCopy(display->renderer, display->texture, NULL, NULL) != 0)
        return sdl_failure("draw in the window");
    return STATUS_OK;
}

Status display_show(Display *display, const Canvas *canvas) {
    double began = work_seconds();
    TRY(display->renderer ? fill_texture(display, canvas) : show_directly(display, canvas));
    display->cost = work_seconds() - began;
    if (display->renderer) SDL_RenderPresent(display->renderer);
    return STATUS_OK;
}

double display_latest_cost(const Display *display) { return display->cost; }

void display_set_title(Display *display, const char *title) { SDL_SetWindowTitle(display->window, title); }

void display_set_full_screen(Display *display, bool full) {
    SDL_SetWindowFullscreen(display->window, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void display_copy(const char *text) { SDL_SetClipboardText(text); }

const char *display_paste(Display *display) {
    SDL_free(display->pasted);
    display->pasted = SDL_GetClipboardText();
    return display->pasted ? display->pasted : "";
}
