#include "rules/front/bytecode.h"

#include <lauxlib.h>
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

static bool take_locals(Reader *reader, Prototype *function) {
    function->local_count = take_int(reader);
    function->locals = arena_new(reader->arena, (size_t)function->local_count, sizeof *function->locals);
    for (int i = 0; i < function->local_count && function->locals; i++) {
        take_name(reader);
        int begin = take_int(reader), end = take_int(reader);
        function->locals[i] = (Local){begin < end ? function->code[begin].locals : -1, begin, end};
        for (int pc = begin; pc < end; pc++) function->code[pc].locals++;
    }
    return function->locals != NULL;
}

static void find_loops(Prototype *function) {
    for (int pc = 0; pc < function->length; pc++)
        if (function->code[pc].opcode == BC_JMP && jump_target(&function->code[pc], pc) <= pc)
            function->code[jump_target(&function->code[pc], pc)].loop_end = pc;
}

static Prototype *take_function(Reader *reader, const char *outer_source) {
    Prototype *function = arena_new(reader->arena, 1, sizeof *function);
    if (!function) return NULL;
    function->header = (const char *)reader->bytes;
    function->dump = function->header + reader->at;
    function->source = take_name(reader);
    if (!*function->source) function->source = outer_source;
    function->first_line = take_int(reader);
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

    int upvalues = function->upvalue_count = take_int(reader);
    function->upvalues = (const UpvalueSource *)take(reader, (size_t)upvalues * sizeof *function->upvalues);
    function->inner_count = take_int(reader);
    function->inner = arena_new(reader->arena, (size_t)function->inner_count, sizeof(Prototype *));
    if (!function->inner) return NULL;
    for (int i = 0; i < function->inner_count; i++) {
        function->inner[i] = take_function(reader, function->source);
        if (!function->inner[i]) return NULL;
    }

    take_lines(reader, function, function->first_line);
    if (!take_locals(reader, function)) return NULL;
    function->upvalue_names = arena_new(reader->arena, (size_t)upvalues, sizeof *function->upvalue_names);
    if (!function->upvalue_names) return NULL;
    for (int i = 0, named = take_int(reader); i < upvalues; i++)
        function->upvalue_names[i] = i < named ? take_name(reader) : "?";
    function->dump_end = function->header + reader->at;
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
    return take_function(&reader, "=?");
}

static void add_int(luaL_Buffer *buffer, size_t value) {
    int shift = 0;
    while (value >> shift >= 0x80) shift += 7;
    for (; shift >= 0; shift -= 7) luaL_addchar(buffer, (char)((value >> shift & 0x7f) | (shift ? 0 : 0x80)));
}

static void add_bytes(luaL_Buffer *buffer, int a, int b, int c) {
    luaL_addlstring(buffer, (const char[]){(char)a, (char)b, (char)c}, 3);
}

static void add_instruction(luaL_Buffer *buffer, Opcode opcode, int a, int b, bool k) {
    uint32_t word = opcode | (uint32_t)a << 7 | (uint32_t)k << 15 | (uint32_t)b << 16;
    luaL_addlstring(buffer, (const char *)&word, sizeof word);
}

static void add_inner(luaL_Buffer *buffer, const Prototype *inner, int first_passed, const bool *passed) {
    const char *sources = (const char *)inner->upvalues, *rest = (const char *)(inner->upvalues + inner->upvalue_count);
    luaL_addlstring(buffer, inner->dump, (size_t)(sources - inner->dump));
    for (int i = 0; i < inner->upvalue_count; i++) add_bytes(buffer, passed[i], passed[i] ? first_passed++ : i, 0);
    luaL_addlstring(buffer, rest, (size_t)(inner->dump_end - rest));
}

/* It ends in a tail call, so errors and their lines are those of the inner function alone. */
void bytecode_push_lifted(lua_State *lua, const Prototype *inner, int arguments, const bool *passed) {
    int parameters = arguments, length = arguments + 3;
    for (int i = 0; i < inner->upvalue_count; i++) parameters += passed[i];
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    luaL_addlstring(&buffer, inner->header, HEADER_SIZE - 1);
    luaL_addchar(&buffer, (char)inner->upvalue_count);
    add_int(&buffer, strlen(inner->source) + 1);
    luaL_addstring(&buffer, inner->source);
    for (int line = 0; line < 2; line++) add_int(&buffer, (size_t)inner->first_line);
    add_bytes(&buffer, parameters, false, parameters + 1 + arguments);

    add_int(&buffer, (size_t)length);
    add_instruction(&buffer, BC_CLOSURE, parameters, 0, false);
    for (int i = 0; i < arguments; i++) add_instruction(&buffer, BC_MOVE, parameters + 1 + i, i, false);
    add_instruction(&buffer, BC_TAILCALL, parameters, arguments + 1, true);
    add_instruction(&buffer, BC_RETURN, parameters, 0, true);

    add_int(&buffer, 0); /* constants */
    add_int(&buffer, (size_t)inner->upvalue_count);
    for (int i = 0; i < inner->upvalue_count; i++) add_bytes(&buffer, false, i, 0);
    add_int(&buffer, 1);
    add_inner(&buffer, inner, arguments, passed);
    add_int(&buffer, (size_t)length);
    for (int pc = 0; pc < length; pc++) luaL_addchar(&buffer, 0); /* all on one line */
    for (int list = 0; list < 3; list++) add_int(&buffer, 0);     /* no absolute lines, locals or names */
    luaL_pushresult(&buffer);
    size_t size;
    const char *dump = lua_tolstring(lua, -1, &size);
    if (luaL_loadbufferx(lua, dump, size, inner->source, "b") != LUA_OK) lua_error(lua);
    lua_remove(lua, -2);
}
