#include "gfx/chart_scale.h"

#include "base/memory.h"

#include <stdio.h>

ChartScale scale_begin(const ChartAxis *axis) { return (ChartScale){axis, INFINITY, -INFINITY}; }

void scale_include(ChartScale *scale, double value) {
    if (!scale_shows(scale, value)) return;
    double measure = scale_measure(scale, value);
    scale->low = MIN(scale->low, measure);
    scale->high = MAX(scale->high, measure);
}

void scale_fit(ChartScale *scale, double share) {
    const ChartAxis *axis = scale->axis;
    if (axis->has_min) scale_include(scale, axis->min);
    if (axis->has_max) scale_include(scale, axis->max);
    if (scale->low > scale->high) scale->low = scale->high = 0;
    double extent = scale->high - scale->low;
    bool flat = extent <= MAX(fabs(scale->high) * 1e-5, 1e-290);
    double room = axis->name_count ? 0.4 : flat ? MAX(fabs(scale->high) / 10, 0.5) : extent * share;
    bool at_zero = scale->low == 0 && !axis->logarithmic && !axis->name_count;
    if (!at_zero && !(axis->has_min && scale->low == scale_measure(scale, axis->min))) scale->low -= room;
    if (flat || !(axis->has_max && scale->high == scale_measure(scale, axis->max))) scale->high += room;
}

static ChartTick number_tick(const ChartScale *scale, double factor, double value) {
    ChartTick tick = {scale_pixel(scale, value / factor)};
    double size = fabs(value);
    if (size >= 1e4 && size < 1e9)
        snprintf(tick.label, sizeof tick.label, size < 1e6 ? "%.7gk" : "%.7gM", value / (size < 1e6 ? 1e3 : 1e6));
    else
        snprintf(tick.label, sizeof tick.label, "%.7g", value + 0.0);
    return tick;
}

/* Powers of ten, with 2 and 5 between them while there is room. */
static size_t logarithmic_ticks(const ChartScale *scale, double factor, double wanted, ChartTick *ticks) {
    static const double STEPS[] = {1, 2, 5};
    double low = scale->low + log10(factor), high = scale->high + log10(factor);
    size_t count = 0, steps = (high - low) * 2.3 < wanted ? COUNT_OF(STEPS) : 1;
    int stride = (int)((high - low) / (wanted + 1)) + 1;
    for (int power = (int)floor(low); power <= high; power += stride)
        for (size_t i = 0; i < steps && count < MAX_TICKS; i++) {
            double at = power + log10(STEPS[i]);
            if (at >= low && at <= high) ticks[count++] = number_tick(scale, factor, STEPS[i] * pow(10, power));
        }
    return count;
}

static size_t even_ticks(const ChartScale *scale, double factor, double wanted, ChartTick *ticks) {
    bool logarithmic = scale->axis->logarithmic;
    double low = (logarithmic ? pow(10, scale->low) : scale->low) * factor;
    double high = (logarithmic ? pow(10, scale->high) : scale->high) * factor;
    double rough = (high - low) / wanted, step = pow(10, floor(log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : rough > step ? 2 : 1;
    if (scale->axis->whole) step = MAX(step, 1);
    double first = ceil(low / step - 1e-9);
    size_t count = 0;
    for (; count < MAX_TICKS && first + (double)count <= high / step + 1e-9; count++)
        ticks[count] = number_tick(scale, factor, (first + (double)count) * step);
    return count;
}

size_t scale_ticks(const ChartScale *scale, double factor, double wanted, ChartTick ticks[MAX_TICKS]) {
    const ChartAxis *axis = scale->axis;
    wanted = fmin(fmax(wanted, 3), 12);
    size_t count = 0;
    for (size_t i = 0; i < axis->name_count; i += (axis->name_count - 1) / (size_t)wanted + 1) {
        ticks[count].pixel = scale_place(scale, (double)i);
        snprintf(ticks[count++].label, sizeof ticks->label, "%s", axis->names[i]);
    }
    if (count) return count;
    if (axis->logarithmic && scale->high - scale->low >= 1) count = logarithmic_ticks(scale, factor, wanted, ticks);
    return count >= 2 ? count : even_ticks(scale, factor, wanted, ticks);
}
