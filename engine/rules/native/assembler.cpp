// The only C++ in the engine. asmjit's headers are slow to compile, so keep this file small and stable.
#include "assembler.h"

#include <cstdlib>
#include <cstring>
#include <new>

#include <asmjit/core.h>
#ifdef __x86_64__
#include <asmjit/x86/x86assembler.h>
namespace host = asmjit::x86;
#else
#include <asmjit/arm/a64assembler.h>
namespace host = asmjit::a64;
#endif

using asmjit::Error;
using asmjit::InstId;
using asmjit::Operand;

struct Assembler {
    asmjit::CodeHolder code;
    host::Assembler emitter;
    Error error = asmjit::kErrorOk;
    const char *failed = nullptr;
    struct {
        const char *name;
        bool vector;
        InstId id;
    } known[509] = {};
};

namespace {

void note(Assembler *assembler, Error error, const char *name) {
    if (!error || assembler->error) return;
    assembler->error = error;
    assembler->failed = name;
}

#ifdef __x86_64__
InstId find_instruction(const char *name, bool vector) {
    return asmjit::InstAPI::stringToInstId(asmjit::Arch::kHost, name, strlen(name));
}

Operand host_operand(const AsmOperand &operand) {
    uint32_t id = operand.id, index = operand.index, shift = operand.shift, size = operand.size;
    int32_t offset = int32_t(operand.value);
    switch (operand.kind) {
    case ASM_R8: return host::gpb(id);
    case ASM_R32: return host::gpd(id);
    case ASM_R64: return host::gpq(id);
    case ASM_XMM: return host::xmm(id);
    case ASM_YMM: return host::ymm(id);
    case ASM_ZMM: return host::zmm(id);
    case ASM_K: return host::k(id);
    default:
        if (operand.index_kind == ASM_ZMM) return host::ptr(host::gpq(id), host::zmm(index), shift, offset, size);
        if (operand.index_kind) return host::ptr(host::gpq(id), host::gpq(index), shift, offset, size);
        return host::ptr(host::gpq(id), offset, size);
    }
}
#else
// A name such as "add" stands twice in asmjit's table: among the general instructions, and then among those of vectors.
InstId find_instruction(const char *name, bool vector) {
    static const char CONDITIONS[] = "eq ne hs lo mi pl vs vc hi ls ge lt gt le";
    if (name[1] == '.') {
        auto condition = uint32_t(asmjit::arm::CondCode::kEQ) + uint32_t(strstr(CONDITIONS, name + 2) - CONDITIONS) / 3;
        return asmjit::BaseInst::composeARMInstId(host::Inst::kIdB, asmjit::arm::CondCode(condition));
    }
    for (InstId i = 1; i < host::Inst::_kIdCount; i++) {
        InstId id = vector ? host::Inst::_kIdCount - i : i;
        asmjit::String text;
        if (!asmjit::InstAPI::instIdToString(asmjit::Arch::kHost, id, text) && text == name) return id;
    }
    return host::Inst::kIdNone;
}

Operand host_operand(const AsmOperand &operand) {
    uint32_t id = operand.id;
    switch (operand.kind) {
    case ASM_R32: return host::w(id);
    case ASM_R64: return host::x(id);
    case ASM_D: return host::d(id);
    case ASM_Q: return host::v(id).q();
    case ASM_16B: return host::v(id).b16();
    case ASM_2S: return host::v(id).s2();
    case ASM_4S: return host::v(id).s4();
    case ASM_2D: return host::v(id).d2();
    case ASM_D_LANE: return host::v(id).d(uint32_t(operand.value));
    default:
        if (operand.index_kind) return host::ptr(host::x(id), host::x(operand.index), host::lsl(operand.shift));
        return host::ptr(host::x(id), int32_t(operand.value));
    }
}
#endif

} // namespace

Assembler *assembler_create() {
    void *memory = malloc(sizeof(Assembler));
    if (!memory) return nullptr;
    Assembler *assembler = new (memory) Assembler;
    note(assembler, assembler->code.init(asmjit::Environment::host()), "start");
    note(assembler, assembler->code.attach(&assembler->emitter), "start");
    assembler->emitter.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
#if defined(__x86_64__) && !defined(NDEBUG)
    assembler->emitter.addDiagnosticOptions(asmjit::DiagnosticOptions::kValidateAssembler);
#endif
    return assembler;
}

void assembler_destroy(Assembler *assembler) {
    if (assembler) assembler->~Assembler();
    free(assembler);
}

void assembler_emit(Assembler *assembler, const char *name, const AsmOperand operands[ASM_MAX_OPERANDS]) {
    Operand converted[ASM_MAX_OPERANDS];
    size_t count = 0;
    bool vector = false;
    for (; count < ASM_MAX_OPERANDS && operands[count].kind; count++) {
        const AsmOperand &operand = operands[count];
        vector |= operand.kind >= ASM_D;
        converted[count] = operand.kind == ASM_IMMEDIATE ? Operand(asmjit::Imm(operand.value))
                           : operand.kind == ASM_LABEL   ? Operand(asmjit::Label(operand.id))
                                                         : host_operand(operand);
    }
#ifdef __x86_64__
    if (operands[0].mask) assembler->emitter.k(host::k(operands[0].mask));
    if (operands[0].zeroing) assembler->emitter.z();
#endif
    auto &known = assembler->known[(uintptr_t(name) * 2 + vector) % ASMJIT_ARRAY_SIZE(assembler->known)];
    if (known.name != name || known.vector != vector) known = {name, vector, find_instruction(name, vector)};
    note(assembler, assembler->emitter.emitOpArray(known.id, converted, count), name);
}

int assembler_label(Assembler *assembler) { return int(assembler->emitter.newLabel().id()); }

void assembler_bind(Assembler *assembler, int label) {
    note(assembler, assembler->emitter.bind(asmjit::Label(label)), "label");
}

void assembler_align(Assembler *assembler, unsigned bytes) {
    note(assembler, assembler->emitter.align(asmjit::AlignMode::kCode, bytes), "align");
}

size_t assembler_size(const Assembler *assembler) { return assembler->emitter.offset(); }

const char *assembler_finish(Assembler *assembler, const void **code, bool *too_large) {
    *code = assembler->emitter.bufferData();
    *too_large = assembler->error == asmjit::kErrorOutOfMemory || assembler->error == asmjit::kErrorInvalidDisplacement;
    return assembler->failed;
}
