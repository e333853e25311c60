/* Takes prototypes out of a chunk that was just compiled. Every byte here comes from this process's lua_dump.
 * A fingerprint is the dump of one prototype: a header, the chunk's name, and the body. */
#include "rules/front/bytecode.h"
#include "script/snapshot/parts.h"

#include <string.h>

enum { HEADER_SIZE = 31, LAST_BYTE = 0x80, MAX_UPVALUES = 255, MAX_LOCALS = 200 };

typedef struct {
    char *bytes; /* NULL while only the size is wanted */
    size_t size;
} Dump;

static int add_to_dump(lua_State *lua, const void *bytes, size_t size, void *context) {
    Dump *dump = context;
    if (dump->bytes && size) memcpy(dump->bytes + dump->size, bytes, size);
    dump->size += size;
    return 0;
}

static void dump_function(lua_State *lua, int index, Dump *dump) {
    lua_pushvalue(lua, index);
    lua_dump(lua, add_to_dump, dump, false);
    lua_pop(lua, 1);
}

void push_fingerprint(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    Dump dump = {0};
    dump_function(lua, index, &dump);
    luaL_Buffer buffer;
    dump = (Dump){luaL_buffinitsize(lua, &buffer, dump.size), 0};
    dump_function(lua, index, &dump);
    /* The byte after the header repeats the number of upvalues, and a prototype within another has none such. */
    dump.bytes[HEADER_SIZE] = 0;
    luaL_pushresultsize(&buffer, dump.size);
}

static size_t read_size(const char **at) {
    size_t size = 0;
    unsigned char byte;
    do {
        byte = (unsigned char)*(*at)++;
        size = size << 7 | (byte & (LAST_BYTE - 1));
    } while (byte < LAST_BYTE);
    return size;
}

static void skip_list(const char **at, size_t item_size) {
    size_t count = read_size(at);
    *at += count * item_size;
}

static void skip_string(const char **at) {
    size_t stored = read_size(at);
    *at += stored ? stored - 1 : 0;
}

static void skip_sizes(const char **at, size_t count) {
    while (count--) read_size(at);
}

static void skip_constant(const char **at) {
    int type = *(*at)++ & 0xf;
    if (type == LUA_TNUMBER) *at += sizeof(lua_Number);
    if (type == LUA_TSTRING) skip_string(at);
}

static void skip_debug_information(const char **at) {
    skip_list(at, 1);
    skip_sizes(at, 2 * read_size(at));
    for (size_t locals = read_size(at); locals; locals--) {
        skip_string(at);
        skip_sizes(at, 2);
    }
    for (size_t upvalues = read_size(at); upvalues; upvalues--) skip_string(at);
}

static const char *body_of(const char *fingerprint) {
    const char *at = fingerprint + HEADER_SIZE + 1;
    skip_string(&at);
    return at;
}

/* Adds to the list on top. Lua's parser bounds the depth. */
static void list_body(lua_State *lua, const char *main, const char **at, lua_Integer *count) {
    const char *body = *at;
    lua_Integer number = ++*count;
    skip_sizes(at, 2);
    *at += 3;
    skip_list(at, sizeof(uint32_t));
    for (size_t constants = read_size(at); constants; constants--) skip_constant(at);
    skip_list(at, 3);
    for (size_t inner = read_size(at); inner; inner--) {
        skip_string(at);
        list_body(lua, main, at, count);
    }
    skip_debug_information(at);
    lua_pushlstring(lua, main, (size_t)(body_of(main) - main));
    lua_pushlstring(lua, body, (size_t)(*at - body));
    lua_concat(lua, 2);
    lua_rawseti(lua, -2, number);
}

void list_fingerprints(lua_State *lua) {
    push_fingerprint(lua, -1);
    const char *main = lua_tostring(lua, -1), *at = body_of(main);
    lua_newtable(lua);
    list_body(lua, main, &at, &(lua_Integer){0});
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

static void add_size(luaL_Buffer *buffer, size_t size) {
    if (size >= LAST_BYTE) luaL_addchar(buffer, (char)(size >> 7));
    luaL_addchar(buffer, (char)(size | LAST_BYTE));
}

/* Loading a fingerprint for each closure would give each a copy of the code. So it is wrapped in a function that only
 * returns a closure of it, and that has as many locals and upvalues as any closure could capture. */
void make_factory(lua_State *lua) {
    enum { A = 7, CLOSES = 1 << 15, B = 16 };
    const uint32_t code[] = {BC_CLOSURE | MAX_LOCALS << A, BC_RETURN | MAX_LOCALS << A | CLOSES | 2 << B};
    size_t size;
    const char *fingerprint = lua_tolstring(lua, -1, &size), *body = body_of(fingerprint);
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    luaL_addlstring(&buffer, fingerprint, (size_t)(body - fingerprint));
    luaL_buffaddr(&buffer)[HEADER_SIZE] = (char)MAX_UPVALUES;
    add_size(&buffer, 0); /* its first line */
    add_size(&buffer, 0); /* and last */
    luaL_addlstring(&buffer, (const char[]){(char)MAX_LOCALS, false, (char)(MAX_LOCALS + 1)}, 3);
    add_size(&buffer, COUNT_OF(code));
    luaL_addlstring(&buffer, (const char *)code, sizeof code);
    add_size(&buffer, 0); /* constants */
    add_size(&buffer, MAX_UPVALUES);
    for (int i = 0; i < MAX_UPVALUES * 3; i++) luaL_addchar(&buffer, 0);
    add_size(&buffer, 1); /* prototypes */
    add_size(&buffer, 0); /* its chunk's name is the wrapper's */
    luaL_addlstring(&buffer, body, size - (size_t)(body - fingerprint));
    for (int list = 0; list < 4; list++) add_size(&buffer, 0); /* debug information */
    luaL_pushresult(&buffer);
    const char *dump = lua_tolstring(lua, -1, &size);
    if (luaL_loadbufferx(lua, dump, size, "=factory", "b") != LUA_OK) lua_error(lua);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}
