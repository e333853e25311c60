#include "rules/native/native.h"

#include "rules/native/generate.h"

#ifdef THRONG_NATIVE
int native_width(void) { return target_width(); }
const char *native_name(const NativeCode *code) { return target_name(code->lir.width); }

static NativeFunction *function_at(const NativeCode *code, size_t offset) {
    return (NativeFunction *)(void *)((char *)code->memory.start + offset);
}

static Status assemble(NativeCode *code, Emitter *e) {
    TRY(generate_function(e, &code->lir.body));
    size_t setup_at = assembler_size(e->assembler);
    TRY(generate_function(e, &code->lir.setup));
    const void *bytes;
    bool too_large;
    const char *failed = assembler_finish(e->assembler, &bytes, &too_large);
#ifndef NDEBUG
    if (failed && !too_large) fprintf(stderr, "The assembler refused '%s'.\n", failed);
#endif
    assert(!failed || too_large);
    if (failed || !executable_create(&code->memory, bytes, assembler_size(e->assembler))) return STATUS_OK;
    code->body = function_at(code, 0);
    code->setup = function_at(code, setup_at);
    return STATUS_OK;
}

static Status generate(NativeCode *code, const Ir *ir, LirOptions options) {
    assert(native_width());
    const RegisterFile *file = target_registers(options.width);
    TRY(lir_translate(&code->lir, ir, options));
    if (!code->lir.body.count) return STATUS_OK;
    TRY(allocate_registers(&code->allocation, &code->lir, file));
    Emitter emitter = {assembler_create(), &code->lir, &code->allocation, file};
    if (!emitter.assembler) return FAIL_NO_MEMORY();
    Status status = assemble(code, &emitter);
    assembler_destroy(emitter.assembler);
    return status;
}
#else
int native_width(void) { return 0; }
const char *native_name(const NativeCode *code) { return ""; }
static Status generate(NativeCode *code, const Ir *ir, LirOptions options) { return STATUS_OK; }
#endif

Status native_compile(NativeCode *code, const Ir *ir, LirOptions options) {
    native_free(code);
    Status status = generate(code, ir, options);
    if (!code->body) native_free(code);
    return status;
}

void native_free(NativeCode *code) {
    lir_free(&code->lir);
    allocation_free(&code->allocation);
    executable_free(&code->memory);
    *code = (NativeCode){0};
}

Status native_fit(NativeRunner *runner, const NativeCode *code, const Ir *ir) {
    native_runner_free(runner);
    const Allocation *allocation = &code->allocation;
    runner->frame = memory_new_aligned((size_t)allocation->frame_size, 1);
    if (!runner->frame) return FAIL_NO_MEMORY();
    TRY(worker_fit(&runner->worker, code->lir.width, ir->lists));
    lir_frame_begin(&code->lir, runner->frame, &runner->worker);
    for (size_t reg = 0; reg < code->lir.registers.count; reg++) {
        const LirRegister *info = &code->lir.registers.items[reg];
        int32_t slot = info->constant ? allocation->homes[reg].slot : 0;
        for (int32_t at = 0; slot && at < allocation->slot_size; at += (int32_t)sizeof info->bits)
            memcpy((char *)runner->frame + slot + at, &info->bits, sizeof info->bits);
    }
    return STATUS_OK;
}

void native_runner_free(NativeRunner *runner) {
    worker_free(&runner->worker);
    memory_free(runner->frame);
    *runner = (NativeRunner){0};
}
