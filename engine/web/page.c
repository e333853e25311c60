/* Each of the engine's calls to the page goes to the TypeScript function of that name. */
#include "page.h"

#define FORWARD(Result, function, name, ...)                                                                           \
    EM_JS(Result, function, (__VA_ARGS__), { return Module.page.name.apply(null, arguments); })

FORWARD(void, page_renew, renew, void);
FORWARD(void, page_send, send, const char *bytes, size_t size);
FORWARD(Packet *, page_receive, receive, void);
FORWARD(Packet *, page_exchange, exchange, const char *news, size_t size);
FORWARD(void, page_show, show, const void *rgba, int width, int height);
FORWARD(double, page_density, density, void);
FORWARD(void, page_set_title, title, const char *text, size_t size);
FORWARD(void, page_set_full_screen, fullScreen, bool full);
FORWARD(void, page_copy, copy, const char *text, size_t size);
FORWARD(Packet *, page_paste, paste, void);
