/* The border between the engine and the TypeScript in web/src/engine, where module.d.ts describes the other side.
 * Bytes come in as packets, which the engine then owns, and go out as an address and a size. */
#pragma once
#include "wire/packet.h"

#include <emscripten.h>

#define EXPORTED(Result, name, ...)                                                                                    \
    Result name(__VA_ARGS__);                                                                                          \
    EMSCRIPTEN_KEEPALIVE Result name(__VA_ARGS__)

/* What a scene may use: half of the module's most, which leaves room for the gaps between blocks. */
enum { WORKER_MEMORY = 512 << 20 };

void page_renew(void);
void page_send(const char *bytes, size_t size);
Packet *page_receive(void);
Packet *page_exchange(const char *news, size_t size);
void page_show(const void *rgba, int width, int height);
double page_density(void);
void page_set_title(const char *text, size_t size);
void page_set_full_screen(bool full);
void page_copy(const char *text, size_t size);
Packet *page_paste(void);
