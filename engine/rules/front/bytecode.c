#include "rules/front/bytecode.h"

#include <string.h>

enum { HEADER_SIZE = 32, ABSOLUTE_LINE = -128 };
enum { TAG_FALSE = 1, TAG_INTEGER = 3, TAG_SHORT_STRING = 4, TAG_TRUE = 17, TAG_FLOAT = 19, TAG_LONG_STRING = 20 };

/* The bytes come straight from this process's Lua, so they are trusted. */
typedef struct {
    const Host *host;
    Arena *arena;
    unsigned char *bytes;
    size_t at;
} Reader;

static int write_dump(lua_State *lua, const void *bytes, size_t size, void *context) {
    (void)lua;
    Reader *reader = context;
    if (reader->bytes) memcpy(reader->bytes + reader->at, bytes, size);
    reader->at += size;
    return 0;
}

static const unsigned char *take(Reader *reader, size_t size) {
    reader->at += size;
    return reader->bytes + reader->at - size;
}

static int take_int(Reader *reader) {
    int value = 0, byte;
    do {
        byte = *take(reader, 1);
        value = value << 7 | (byte & 0x7f);
    } while (byte < 0x80);
    return value;
}

static const char *take_bytes(Reader *reader, size_t *size) {
    int stored = take_int(reader);
    *size = stored ? (size_t)stored - 1 : 0;
    return (const char *)take(reader, *size);
}

static const char *take_name(Reader *reader) {
    size_t size;
    const char *bytes = take_bytes(reader, &size);
    char *name = arena_new(reader->arena, size + 1, 1);
    return name ? memcpy(name, bytes, size) : "?";
}

static Value take_constant(Reader *reader) {
    lua_State *lua = reader->host->lua;
    int tag = *take(reader, 1);
    if (tag == TAG_INTEGER) {
        lua_Integer integer;
        memcpy(&integer, take(reader, sizeof integer), sizeof integer);
        lua_pushinteger(lua, integer);
    } else if (tag == TAG_FLOAT) {
        lua_Number number;
        memcpy(&number, take(reader, sizeof number), sizeof number);
        lua_pushnumber(lua, number);
    } else if (tag == TAG_SHORT_STRING || tag == TAG_LONG_STRING) {
        size_t size;
        const char *bytes = take_bytes(reader, &size);
        lua_pushlstring(lua, bytes, size);
    } else {
        return value_of(tag == TAG_TRUE ? KIND_TRUE : tag == TAG_FALSE ? KIND_FALSE : KIND_NIL, 0);
    }
    Value value = reader->host->read(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static Bytecode take_instruction(Reader *reader) {
    uint32_t word;
    memcpy(&word, take(reader, sizeof word), sizeof word);
    return (Bytecode){.opcode = (Opcode)(word & 0x7f),
                      .a = (int)(word >> 7 & 0xff),
                      .k = word >> 15 & 1,
                      .b = (int)(word >> 16 & 0xff),
                      .c = (int)(word >> 24),
                      .bx = (int)(word >> 15),
                      .ax = (int)(word >> 7),
                      .loop_end = -1};
}

/* Lines are stored as differences, with a list of absolute ones where a difference would not fit. */
static void take_lines(Reader *reader, Prototype *function, int line) {
    int count = take_int(reader);
    const int8_t *differences = (const int8_t *)take(reader, (size_t)count);
    take_int(reader);
    for (int pc = 0; pc < count; pc++) {
        if (differences[pc] == ABSOLUTE_LINE) take_int(reader);
        line = differences[pc] == ABSOLUTE_LINE ? take_int(reader) : line + differences[pc];
        function->code[pc].line = line;
    }
}

static void take_locals(Reader *reader, Prototype *function) {
    for (int count = take_int(reader); count > 0; count--) {
        take_name(reader);
        int begin = take_int(reader), end = take_int(reader);
        for (int pc = begin; pc < end; pc++) function->code[pc].locals++;
    }
}

static void find_loops(Prototype *function) {
    for (int pc = 0; pc < function->length; pc++)
        if (function->code[pc].opcode == BC_JMP && jump_target(&function->code[pc], pc) <= pc)
            function->code[jump_target(&function->code[pc], pc)].loop_end = pc;
}

static Prototype *take_function(Reader *reader) {
    Prototype *function = arena_new(reader->arena, 1, sizeof *function);
    if (!function) return NULL;
    function->source = take_name(reader);
    int first_line = take_int(reader);
    take_int(reader);
    function->parameters = *take(reader, 1);
    function->variadic = *take(reader, 1);
    function->registers = *take(reader, 1);

    function->length = take_int(reader);
    function->code = arena_new(reader->arena, (size_t)function->length, sizeof *function->code);
    if (!function->code) return NULL;
    for (int pc = 0; pc < function->length; pc++) function->code[pc] = take_instruction(reader);

    int constants = take_int(reader);
    function->constants = arena_new(reader->arena, (size_t)constants, sizeof *function->constants);
    if (!function->constants) return NULL;
    for (int i = 0; i < constants; i++) function->constants[i] = take_constant(reader);

    int upvalues = take_int(reader);
    take(reader, (size_t)upvalues * 3);
    for (int inner = take_int(reader); inner > 0; inner--)
        if (!take_function(reader)) return NULL;

    take_lines(reader, function, first_line);
    take_locals(reader, function);
    function->upvalue_names = arena_new(reader->arena, (size_t)upvalues, sizeof *function->upvalue_names);
    if (!function->upvalue_names) return NULL;
    for (int i = 0, named = take_int(reader); i < upvalues; i++)
        function->upvalue_names[i] = i < named ? take_name(reader) : "?";
    find_loops(function);
    return function;
}

const Prototype *bytecode_read(const Host *host, Arena *arena) {
    Reader reader = {host, arena, NULL, 0};
    lua_dump(host->lua, write_dump, &reader, false);
    reader.bytes = arena_new(arena, reader.at, 1);
    if (!reader.bytes) return NULL;
    reader.at = 0;
    lua_dump(host->lua, write_dump, &reader, false);
    reader.at = HEADER_SIZE;
    return take_function(&reader);
}
