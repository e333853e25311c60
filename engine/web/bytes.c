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
EXPORTED(const char *, web_failure_code, void) { return message_code(&status_diagnostic()->message); }
EXPORTED(const char *, web_failure_file, void) { return status_diagnostic()->place.file; }
EXPORTED(int, web_failure_line, void) { return status_diagnostic()->place.line; }

static char decoding_note[MESSAGE_SIZE];

/* What the user should know about the file that was last decoded, or "". */
EXPORTED(const char *, web_decoding_note, void) { return decoding_note; }

/* A file as UTF-8, valid until the next call; or NULL, and web_failure says what the file is instead. */
EXPORTED(const char *, web_decode, Packet *name, Packet *file) {
    static Text text;
    memory_free(text.bytes);
    text = (Text){0};
    Status status = text_decode(name->bytes, file->bytes, file->size, &text);
    Diagnostic note = {0};
    if (text.legacy_line) diagnostic_set_note(&note, name->bytes, text.legacy_line, MESSAGE("note/not-unicode"));
    diagnostic_words(&note, decoding_note);
    packet_free(name);
    packet_free(file);
    return status == STATUS_OK ? text.bytes : NULL;
}
