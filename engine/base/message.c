#include "base/message.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { ITEM_BEGIN = '(', ITEM_END = ')', ITEM_TEXT = 't', ITEM_NUMBER = 'n' };

static void add_item(Message *message, char tag, const char *text) {
    size_t room = sizeof message->items - message->size;
    if (room < 2) return;
    size_t size = MIN(strlen(text), room - 2);
    char *item = message->items + message->size;
    item[0] = tag;
    memcpy(item + 1, text, size);
    item[size + 1] = '\0';
    message->size += (uint32_t)size + 2;
}

static const char *end_of(const Message *message) { return message->items + message->size; }
static const char *next_item(const char *item) { return item + strlen(item) + 1; }

void message_begin(Message *message, const char *code) {
    assert(message_sentence(code));
    add_item(message, ITEM_BEGIN, code);
}

void message_end(Message *message) { add_item(message, ITEM_END, ""); }

void message_add(Message *message, MessageArgument argument) {
    char digits[32];
    switch (argument.kind) {
    case ARGUMENTS_END:
    case AS_NOTHING: break;
    case AS_TEXT: add_item(message, ITEM_TEXT, argument.text); break;
    case AS_NUMBER:
        snprintf(digits, sizeof digits, "%.15g", argument.number);
        add_item(message, ITEM_NUMBER, digits);
        break;
    case AS_PHRASE:
        message_begin(message, argument.code);
        if (argument.text) add_item(message, ITEM_TEXT, argument.text);
        message_end(message);
        break;
    case AS_MESSAGE:
        for (const char *item = argument.message->items; item < end_of(argument.message); item = next_item(item))
            add_item(message, item[0], item + 1);
        break;
    }
}

void message_set(Message *message, const MessageArgument *code_and_arguments) {
    Message made = {0};
    message_begin(&made, code_and_arguments[0].text);
    for (const MessageArgument *argument = code_and_arguments + 1; argument->kind != ARGUMENTS_END; argument++)
        message_add(&made, *argument);
    message_end(&made);
    *message = made;
}

void message_append(Message *message, MessageArgument sentence) {
    bool is_whole = message->size > 2 && !end_of(message)[-3] && end_of(message)[-2] == ITEM_END;
    if (!is_whole) return;
    message->size -= 2;
    message_add(message, sentence);
    message_end(message);
}

const char *message_code(const Message *message) { return message->size ? message->items + 1 : ""; }

/* The length of the {name} that starts here, or 0. Other braces are the sentence's own. */
static size_t placeholder_at(const char *text) {
    size_t letters = text[0] == '{' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    return letters && text[letters + 1] == '}' ? letters + 2 : 0;
}

static const char *first_like(const char *sentence, const char *placeholder, size_t length) {
    while (*sentence && strncmp(sentence, placeholder, length) != 0) sentence++;
    return sentence;
}

/* How many different names come before `stop`. */
static size_t names_before(const char *sentence, const char *stop) {
    size_t count = 0;
    for (const char *at = sentence; at < stop; at++)
        count += placeholder_at(at) && first_like(sentence, at, placeholder_at(at)) == at;
    return count;
}

/* An argument of the sentence that `begin` begins, or NULL if it has no more. */
static const char *argument_at(const char *begin, const char *end, size_t position) {
    int depth = 0;
    for (const char *item = next_item(begin); item < end; item = next_item(item)) {
        if (depth == 0 && item[0] == ITEM_END) break;
        if (depth == 0 && position-- == 0) return item;
        depth += (item[0] == ITEM_BEGIN) - (item[0] == ITEM_END);
    }
    return NULL;
}

/* A code from another version stands for itself. */
static const char *sentence_of(const char *begin) {
    const char *sentence = message_sentence(begin + 1);
    return sentence ? sentence : begin + 1;
}

const char *message_argument(const Message *message, const char *name) {
    if (!message->size) return NULL;
    char placeholder[64];
    snprintf(placeholder, sizeof placeholder, "{%s}", name);
    const char *sentence = sentence_of(message->items), *first = first_like(sentence, placeholder, strlen(placeholder));
    const char *item = *first ? argument_at(message->items, end_of(message), names_before(sentence, first)) : NULL;
    return item && item[0] != ITEM_BEGIN ? item + 1 : NULL;
}

typedef struct {
    char *at;
    size_t room;
} Writer;

static void write_bytes(Writer *writer, const char *bytes, size_t size) {
    size = MIN(size, writer->room);
    memcpy(writer->at, bytes, size);
    writer->at += size;
    writer->room -= size;
}

static void write_item(Writer *writer, const char *item, const char *end) {
    if (!item || !writer->room) return;
    if (item[0] != ITEM_BEGIN) {
        write_bytes(writer, item + 1, strlen(item + 1));
        return;
    }
    const char *sentence = sentence_of(item), *at = sentence;
    for (size_t length; *at; at += MAX(length, 1)) {
        length = placeholder_at(at);
        if (length)
            write_item(writer, argument_at(item, end, names_before(sentence, first_like(sentence, at, length))), end);
        else
            write_bytes(writer, at, 1);
    }
    const char *further;
    for (size_t position = names_before(sentence, at); (further = argument_at(item, end, position)); position++) {
        write_bytes(writer, " ", 1);
        write_item(writer, further, end);
    }
}

void message_words(const Message *message, char *words, size_t room) {
    Writer writer = {words, room - 1};
    if (message->size) write_item(&writer, message->items, end_of(message));
    words[room - 1 - writer.room] = '\0';
}
