/* Reads a Lua 5.4 function through lua_dump. The layout of instructions is that of Lua's lopcodes.h. */
#pragma once
#include "rules/host.h"

/* clang-format off */
typedef enum {
    BC_MOVE, BC_LOADI, BC_LOADF, BC_LOADK, BC_LOADKX, BC_LOADFALSE, BC_LFALSESKIP, BC_LOADTRUE, BC_LOADNIL,
    BC_GETUPVAL, BC_SETUPVAL, BC_GETTABUP, BC_GETTABLE, BC_GETI, BC_GETFIELD,
    BC_SETTABUP, BC_SETTABLE, BC_SETI, BC_SETFIELD, BC_NEWTABLE, BC_SELF,
    BC_ADDI, BC_ADDK, BC_SUBK, BC_MULK, BC_MODK, BC_POWK, BC_DIVK, BC_IDIVK, BC_BANDK, BC_BORK, BC_BXORK,
    BC_SHRI, BC_SHLI,
    BC_ADD, BC_SUB, BC_MUL, BC_MOD, BC_POW, BC_DIV, BC_IDIV, BC_BAND, BC_BOR, BC_BXOR, BC_SHL, BC_SHR,
    BC_MMBIN, BC_MMBINI, BC_MMBINK, BC_UNM, BC_BNOT, BC_NOT, BC_LEN, BC_CONCAT, BC_CLOSE, BC_TBC, BC_JMP,
    BC_EQ, BC_LT, BC_LE, BC_EQK, BC_EQI, BC_LTI, BC_LEI, BC_GTI, BC_GEI, BC_TEST, BC_TESTSET,
    BC_CALL, BC_TAILCALL, BC_RETURN, BC_RETURN0, BC_RETURN1,
    BC_FORLOOP, BC_FORPREP, BC_TFORPREP, BC_TFORCALL, BC_TFORLOOP,
    BC_SETLIST, BC_CLOSURE, BC_VARARG, BC_VARARGPREP, BC_EXTRAARG,
} Opcode;
/* clang-format on */

typedef struct {
    Opcode opcode;
    int a, b, c, bx, ax;
    bool k;
    int line;
    int locals;   /* how many registers hold named variables here */
    int loop_end; /* the last instruction that jumps back to this one, or -1; `for` loops aside */
} Bytecode;

static inline int signed_byte(int operand) { return operand - 127; }
static inline int signed_bx(const Bytecode *code) { return code->bx - 0xffff; }
static inline int jump_target(const Bytecode *code, int pc) { return pc + 1 + code->ax - 0xffffff; }

enum { MAX_REGISTERS = 250 };

typedef struct {
    int number;     /* its register */
    int begin, end; /* the instructions in its scope */
} Local;

/* Where a new function gets an upvalue: from a register of the function that makes it, or from one of its upvalues. */
typedef struct {
    unsigned char is_local, index, kind;
} UpvalueSource;

typedef struct Prototype {
    const char *source; /* the chunk's name; it starts with @ if a user wrote it */
    int parameters, registers, length;
    bool variadic;
    Bytecode *code;
    Value *constants;
    int first_line, upvalue_count, local_count, inner_count;
    const char **upvalue_names;
    const UpvalueSource *upvalues; /* within the dump */
    Local *locals;
    const struct Prototype **inner;
    const char *header, *dump, *dump_end;
} Prototype;

/* Reads the Lua function on top of the stack. NULL if there is no memory. */
const Prototype *bytecode_read(const Host *host, Arena *arena);

/* Pushes a function that makes a closure of an inner function and calls that with its first `arguments` arguments.
 * The rest become the upvalues that are `passed`. Each other upvalue is its own of that number, which the caller sets.
 */
void bytecode_push_lifted(lua_State *lua, const Prototype *inner, int arguments, const bool *passed);
