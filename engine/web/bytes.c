/* How TypeScript makes and reads the engine's bytes. */
#include "base/memory.h"
#include "base/text.h"
#include "page.h"

/* A zero byte follows its bytes, so that it can hold a string. */
EXPORTED(Packet *, web_packet_new, size_t size) {
    Packet *packet = packet_new(size + 1);
    if (packet) packet->bytes[packet->size = size] = '\0';
    return packet;
}

EXPORTED(const char *, web_packet_bytes, const Packet *packet) { return packet->bytes; }
EXPORTED(const char *, web_failure, void) { return status_message(); }

/* A file as UTF-8, valid until the next call; or NULL, and web_failure says what the file is instead. */
EXPORTED(const char *, web_decode, Packet *name, Packet *file) {
    static Text text;
    memory_free(text.bytes);
    text = (Text){0};
    Status status = text_decode(name->bytes, file->bytes, file->size, &text);
    packet_free(name);
    packet_free(file);
    return status == STATUS_OK ? text.bytes : NULL;
}
