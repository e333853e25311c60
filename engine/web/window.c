/* The interface on the page. The browser owns the frame loop, so the window opens, returns, and is then called. */
#include "app/catalog.h"
#include "app/commands.h"
#include "base/os/system.h"
#include "page.h"
#include "ui/ui.h"

static Display *display;
static Ui *ui;
static Canvas canvas;

static Status renew(void *context) {
    page_renew();
    return STATUS_OK;
}

static void send(void *context, Packet *command) {
    page_send(command->bytes, command->size);
    packet_free(command);
}

/* The worker's clock is not the page's, so a frame counts as sent when it is taken. */
static Packet *receive(void *context) {
    Packet *frame = page_receive();
    if (frame) frame->sent_at = system_seconds();
    return frame;
}

Status command_window(const Arguments *arguments) {
    TRY(display_open(&display));
    return ui_open(&ui, &(UiOptions){.connection = {.renew = renew, .send = send, .receive = receive},
                                     .display = display,
                                     .scenes = &BUILT_IN_SCENES,
                                     .seed = arguments->options.seed,
                                     .page = page_exchange});
}

EXPORTED(Status, web_window_input, InputKind kind, double x, double y, int button, int clicks, bool shift, bool control,
         bool alt, Packet *text) {
    Status status = ui_input(ui, &(Input){kind, {x, y}, button, clicks, shift, control, alt, text->bytes});
    packet_free(text);
    return status;
}

static Status update_and_draw(int width, int height, UiWish *wish) {
    TRY(ui_update(ui, wish));
    if (!wish->draw) return STATUS_OK;
    TRY(canvas_resize(&canvas, width, height));
    TRY(ui_draw(ui, &canvas));
    return display_show(display, &canvas);
}

/* Gives the seconds until it is due again, or -1 if it failed. */
EXPORTED(double, web_window_advance, int width, int height) {
    UiWish wish;
    if (update_and_draw(width, height, &wish) != STATUS_OK) return -1;
    return wish.draw ? 0 : wish.wait;
}
