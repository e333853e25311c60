/* What is to be said, before it is put into words: the code of a sentence in the catalogue (sentences.c), and its
 * arguments. These fill the sentence's {names} in the order in which they first appear. Any that are left over follow
 * it as further sentences, so MESSAGE("vec/no-member", "lenght", suggest_hint(&suggestion)) reads
 *
 *     a vector has no 'lenght'. Did you mean 'length'?
 *
 * A message holds no pointer, so it can be copied and sent as it is. What does not fit in it is cut off. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { MESSAGE_SIZE = 1024 };

/* Each item is a tag, some text and a zero byte. All zeros is the empty message. */
typedef struct {
    uint32_t size;
    char items[MESSAGE_SIZE + 252];
} Message;

typedef enum { ARGUMENTS_END, AS_NOTHING, AS_TEXT, AS_NUMBER, AS_PHRASE, AS_MESSAGE } MessageArgumentKind;

typedef struct {
    MessageArgumentKind kind;
    const char *text;
    const char *code; /* of a phrase, whose one argument is `text` unless that is NULL */
    double number;
    const Message *message;
} MessageArgument;

static inline MessageArgument as_text(const char *text) { return (MessageArgument){AS_TEXT, .text = text}; }
static inline MessageArgument as_number(double number) { return (MessageArgument){AS_NUMBER, .number = number}; }
static inline MessageArgument as_message(const Message *inner) {
    return (MessageArgument){AS_MESSAGE, .message = inner};
}
static inline MessageArgument as_phrase(const char *code, const char *text) {
    return (MessageArgument){AS_PHRASE, text, code};
}
static inline MessageArgument as_it_is(MessageArgument argument) { return argument; }

/* A code and up to five arguments: strings, numbers, phrases, or pointers to other messages. */
#define MESSAGE(...)                                                                                                   \
    ((const MessageArgument[]){MESSAGE_PICK_(__VA_ARGS__, MESSAGE_6_, MESSAGE_5_, MESSAGE_4_, MESSAGE_3_, MESSAGE_2_,  \
                                             MESSAGE_1_, 0)(__VA_ARGS__),                                              \
                               {ARGUMENTS_END}})

/* clang-format off */
#define MESSAGE_PICK_(a, b, c, d, e, f, chosen, ...) chosen
#define MESSAGE_1_(x) _Generic((x), char *: as_text, const char *: as_text, const Message *: as_message,               \
                               Message *: as_message, MessageArgument: as_it_is, default: as_number)(x)
/* clang-format on */
#define MESSAGE_2_(x, ...) MESSAGE_1_(x), MESSAGE_1_(__VA_ARGS__)
#define MESSAGE_3_(x, ...) MESSAGE_1_(x), MESSAGE_2_(__VA_ARGS__)
#define MESSAGE_4_(x, ...) MESSAGE_1_(x), MESSAGE_3_(__VA_ARGS__)
#define MESSAGE_5_(x, ...) MESSAGE_1_(x), MESSAGE_4_(__VA_ARGS__)
#define MESSAGE_6_(x, ...) MESSAGE_1_(x), MESSAGE_5_(__VA_ARGS__)

/* Takes a MESSAGE(...). Its arguments may point into the message that it replaces. */
void message_set(Message *message, const MessageArgument *code_and_arguments);

/* The same in parts, for messages that are made in Lua. They may nest. */
void message_begin(Message *message, const char *code);
void message_add(Message *message, MessageArgument argument);
void message_end(Message *message);

/* Adds a sentence after those that it has. */
void message_append(Message *message, MessageArgument sentence);

/* "" for the empty message. */
const char *message_code(const Message *message);

/* The argument with this name, if it is a string or a number; or else NULL. */
const char *message_argument(const Message *message, const char *name);

/* Writes at most `room` bytes, the last of them zero. */
void message_words(const Message *message, char *words, size_t room);

/* sentences.c: NULL for a code that the catalogue lacks. */
const char *message_sentence(const char *code);
