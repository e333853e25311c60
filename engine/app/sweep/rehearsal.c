#include "app/sweep/rehearsal.h"

/* Of a range, the ends and one step tell whether it is within bounds and whole. */
static void move_on(Rehearsal *rehearsal, const Plan *plan) {
    const Axis *axis = &plan->axes[rehearsal->axis];
    rehearsal->position++;
    if (axis->is_range && rehearsal->position == 2) rehearsal->position = MAX(axis->count - 1, 2);
    while (rehearsal->axis < plan->varied_count && rehearsal->position >= plan->axes[rehearsal->axis].count) {
        rehearsal->axis++;
        rehearsal->position = 1;
    }
}

Status rehearsal_take(Rehearsal *rehearsal, const Plan *plan, const Outcome *outcome) {
    if (outcome->status == STATUS_USAGE) return FAIL(STATUS_USAGE, "%s", outcome_error(outcome));
    if (!*rehearsal->first_error) snprintf(rehearsal->first_error, MESSAGE_SIZE, "%s", outcome_error(outcome));
    rehearsal->loaded |= outcome->status == STATUS_OK;
    move_on(rehearsal, plan);
    if (rehearsal->loaded || !rehearsal_is_over(rehearsal, plan)) return STATUS_OK;
    return FAIL(STATUS_ERROR, "%s", rehearsal->first_error);
}
