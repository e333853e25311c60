#include "rules/lir/lir.h"

void lir_free(Lir *lir) {
    ARRAY_FREE(lir->setup);
    ARRAY_FREE(lir->body);
    ARRAY_FREE(lir->registers);
    ARRAY_FREE(lir->places);
    ARRAY_FREE(lir->calls);
}

size_t lir_frame_size(const Lir *lir) {
    size_t size = sizeof(LirFrame) + lir->calls.count * sizeof(Operands);
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

void lir_frame_begin(const Lir *lir, LirFrame *frame, Worker *worker) {
    assert(worker->width == lir->width);
    frame->worker = worker;
    for (int lane = 0; lane < LIR_MAX_WIDTH; lane++) frame->lane_numbers[lane] = lane;
    for (size_t i = 0; i < lir->calls.count; i++) {
        frame->calls[i] = lir->calls.items[i];
        for (int n = 0; n < MAX_INPUTS; n++) frame->calls[i].in[n] = frame->in[n];
        for (int n = 0; n < MAX_OUTPUTS; n++) frame->calls[i].out[n] = frame->out[n];
    }
}
