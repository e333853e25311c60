#include "gfx/chart.h"

#include "base/memory.h"
#include "gfx/raster/image.h"
#include "gfx/raster/paint.h"
#include "gfx/raster/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 600, MARGIN = 24, ROW = 24, MAX_TICKS = 32, MAX_MARKED = 40, MAX_KEY_ROWS = 6 };

static const Color PAPER = 0xffffffff, INK = 0x1a202aff, FAINT = 0x5d6878ff, RULE = 0xe2e6ecff;
/* After Okabe and Ito, as in the window's plots. Lines also differ in their markers. */
static const Color TONES[] = {0x0072b2ff, 0xd55e00ff, 0x009e73ff, 0xb5588eff, 0x1a202aff, 0xc78a00ff, 0x56b4e9ff};
static const Font TITLE = {FACE_BOLD, 21}, PLAIN = {FACE_REGULAR, 15}, SMALL = {FACE_REGULAR, 14};

/* Ends and ticks are logarithms on a logarithmic axis. */
typedef struct {
    const ChartAxis *axis;
    double low, high;
    double from, to; /* in pixels */
} Scale;

typedef struct {
    double at;
    char label[64];
} Tick;

typedef struct {
    const Chart *chart;
    Canvas canvas;
    Typesetter *typesetter;
    Scale x, y;
} Sheet;

static double width_of(Sheet *sheet, Font font, const char *text) {
    return text ? text_width(sheet->typesetter, font, text, strlen(text)) : 0;
}

/* `align` is 0 for text that starts at x, and 1 for text that ends there. */
static void write_text(Sheet *sheet, Font font, Point at, double align, const char *text, Color color) {
    at.x -= width_of(sheet, font, text) * align;
    if (text) text_paint(sheet->typesetter, &sheet->canvas, font, at, text, strlen(text), color);
}

static double measured(const Scale *scale, double value) { return scale->axis->logarithmic ? log10(value) : value; }

static double pixel_at(const Scale *scale, double measure) {
    return scale->from + (measure - scale->low) / (scale->high - scale->low) * (scale->to - scale->from);
}

static Point place(const Sheet *sheet, double x, double y) {
    return (Point){pixel_at(&sheet->x, measured(&sheet->x, x)), pixel_at(&sheet->y, measured(&sheet->y, y))};
}

static bool is_shown(const Sheet *sheet, ChartPoint point) {
    return fabs(measured(&sheet->x, point.x)) < 1e300 && fabs(measured(&sheet->y, point.y)) < 1e300;
}

static void include(Scale *scale, double value) {
    double measure = measured(scale, value);
    if (!(fabs(measure) < 1e300)) return;
    scale->low = MIN(scale->low, measure);
    scale->high = MAX(scale->high, measure);
}

static void leave_room(Scale *scale, double share) {
    if (scale->low > scale->high) scale->low = scale->high = 0;
    double extent = scale->high - scale->low;
    double room = extent > MAX(fabs(scale->high) * 1e-5, 1e-290) ? extent * share : MAX(fabs(scale->high) / 10, 0.5);
    if (scale->axis->name_count) room = 0.4;
    if (scale->low != 0 || scale->axis->logarithmic || scale->axis->name_count) scale->low -= room;
    scale->high += room;
}

static void find_ranges(Sheet *sheet) {
    const Chart *chart = sheet->chart;
    sheet->x = (Scale){&chart->x, INFINITY, -INFINITY};
    sheet->y = (Scale){&chart->y, INFINITY, -INFINITY};
    for (const ChartLine *line = chart->lines; line < chart->lines + chart->line_count; line++)
        for (size_t i = 0; i < line->count; i++) {
            ChartPoint point = line->points[i];
            include(&sheet->x, point.x);
            if (!is_shown(sheet, point)) continue;
            include(&sheet->y, point.y);
            include(&sheet->y, point.y - point.spread);
            include(&sheet->y, point.y + point.spread);
        }
    if (!chart->y.logarithmic && sheet->y.low > 0 && sheet->y.low < sheet->y.high / 2) sheet->y.low = 0;
    leave_room(&sheet->x, 0.025);
    leave_room(&sheet->y, 0.05);
}

static Tick number_tick(double at, double value) {
    Tick tick = {at};
    double size = fabs(value);
    if (size >= 1e4 && size < 1e9)
        snprintf(tick.label, sizeof tick.label, size < 1e6 ? "%.7gk" : "%.7gM", value / (size < 1e6 ? 1e3 : 1e6));
    else
        snprintf(tick.label, sizeof tick.label, "%.7g", value + 0.0);
    return tick;
}

/* Powers of ten, with 2 and 5 between them while there is room. */
static size_t logarithmic_ticks(double low, double high, Tick *ticks) {
    static const double STEPS[] = {1, 2, 5};
    size_t count = 0;
    int stride = (int)((high - low) / 9) + 1;
    for (int power = (int)floor(low); power <= high; power += stride)
        for (size_t i = 0; i < (high - low < 3.5 ? COUNT_OF(STEPS) : 1); i++) {
            double at = power + log10(STEPS[i]);
            if (at >= low && at <= high) ticks[count++] = number_tick(at, STEPS[i] * pow(10, power));
        }
    return count;
}

/* Round values, when the axis reads `factor` times its own. */
static size_t find_ticks(const Scale *scale, double factor, Tick ticks[MAX_TICKS]) {
    const ChartAxis *axis = scale->axis;
    size_t count = 0;
    for (size_t i = 0; i < axis->name_count; i += axis->name_count / 13 + 1) {
        ticks[count].at = (double)i;
        snprintf(ticks[count++].label, sizeof ticks->label, "%s", axis->names[i]);
    }
    if (count) return count;
    if (axis->logarithmic) {
        count = logarithmic_ticks(scale->low + log10(factor), scale->high + log10(factor), ticks);
        for (size_t i = 0; i < count; i++) ticks[i].at -= log10(factor);
        return count;
    }
    double rough = (scale->high - scale->low) * factor / 8, step = pow(10, floor(log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : rough > step ? 2 : 1;
    double first = ceil(scale->low * factor / step);
    for (; count < MAX_TICKS && (first + (double)count) * step <= scale->high * factor; count++)
        ticks[count] = number_tick((first + (double)count) * step / factor, (first + (double)count) * step);
    return count;
}

static double widest_label(Sheet *sheet, const Tick *ticks, size_t count) {
    double widest = 0;
    for (size_t i = 0; i < count; i++) widest = fmax(widest, width_of(sheet, SMALL, ticks[i].label));
    return widest;
}

static void draw_marker(Sheet *sheet, Point at, size_t line) {
    Color tone = TONES[line % COUNT_OF(TONES)];
    const Point triangle[] = {{at.x, at.y - 6}, {at.x + 5.5, at.y + 4}, {at.x - 5.5, at.y + 4}};
    if (line % 3 == 0) paint_disc(&sheet->canvas, at, 4.5, tone);
    if (line % 3 == 1) paint_box(&sheet->canvas, (Point){at.x - 4, at.y - 4}, (Point){at.x + 4, at.y + 4}, 0, tone);
    if (line % 3 == 2) paint_polygon(&sheet->canvas, triangle, 3, tone);
    if (line % 6 >= 3) paint_disc(&sheet->canvas, at, 2, PAPER);
}

/* Returns where the next row would be. */
static double draw_legend(Sheet *sheet, double y) {
    double x = MARGIN, last = y + ROW * (MAX_KEY_ROWS - 1);
    for (size_t i = 0; i < sheet->chart->line_count; i++) {
        const char *name = sheet->chart->lines[i].name;
        if (!name) continue;
        double width = 32 + width_of(sheet, PLAIN, name);
        if (x > MARGIN && x + width > WIDTH - MARGIN - 20) {
            if (y == last) {
                write_text(sheet, PLAIN, (Point){x, y}, 0, "…", INK);
                break;
            }
            x = MARGIN;
            y += ROW;
        }
        paint_line(&sheet->canvas, (Point){x, y}, (Point){x + 24, y}, 2, TONES[i % COUNT_OF(TONES)]);
        draw_marker(sheet, (Point){x + 12, y}, i);
        write_text(sheet, PLAIN, (Point){x + 32, y}, 0, name, INK);
        x += width + 22;
    }
    return x > MARGIN ? y + ROW + 8 : y;
}

/* Also settles where the plot lies, below `top`. */
static void draw_axes(Sheet *sheet, double top) {
    const Chart *chart = sheet->chart;
    Tick left[MAX_TICKS], right[MAX_TICKS], below[MAX_TICKS];
    size_t lefts = find_ticks(&sheet->y, 1, left), belows = find_ticks(&sheet->x, 1, below);
    size_t rights = chart->right_label ? find_ticks(&sheet->y, chart->right_factor, right) : 0;
    double x0 = sheet->x.from = round(MARGIN + widest_label(sheet, left, lefts) + 10);
    double x1 = sheet->x.to = round(WIDTH - MARGIN - widest_label(sheet, right, rights) - 12);
    double y0 = sheet->y.from = HEIGHT - MARGIN - 2 * ROW, y1 = sheet->y.to = top + ROW - 4;

    write_text(sheet, PLAIN, (Point){MARGIN, top}, 0, chart->y.label, FAINT);
    write_text(sheet, PLAIN, (Point){WIDTH - MARGIN, top}, 1, chart->right_label, FAINT);
    write_text(sheet, PLAIN, (Point){(x0 + x1) / 2, HEIGHT - MARGIN - 4}, 0.5, chart->x.label, FAINT);
    for (size_t i = 0; i < lefts; i++) {
        double y = pixel_at(&sheet->y, left[i].at);
        paint_box(&sheet->canvas, (Point){x0, y}, (Point){x1, y + 1}, 0, RULE);
        write_text(sheet, SMALL, (Point){x0 - 8, y}, 1, left[i].label, INK);
    }
    for (size_t i = 0; i < rights; i++) {
        double y = pixel_at(&sheet->y, right[i].at);
        paint_box(&sheet->canvas, (Point){x1, y}, (Point){x1 + 6, y + 1}, 0, FAINT);
        write_text(sheet, SMALL, (Point){x1 + 10, y}, 0, right[i].label, INK);
    }
    for (size_t i = 0; i < belows; i++) {
        double x = pixel_at(&sheet->x, below[i].at);
        paint_box(&sheet->canvas, (Point){x, y1}, (Point){x + 1, y0 + 6}, 0, RULE);
        write_text(sheet, SMALL, (Point){x, y0 + 18}, 0.5, below[i].label, INK);
    }
    paint_box(&sheet->canvas, (Point){x0, y0}, (Point){x1, y0 + 1}, 0, FAINT);
}

/* A column of pixels at a time, so that the band has no seams. Alone, a point gets a bar instead. */
static void draw_band(Sheet *sheet, ChartPoint from, ChartPoint to, Color tone) {
    Point high[] = {place(sheet, from.x, from.y + from.spread), place(sheet, to.x, to.y + to.spread)};
    Point low[] = {place(sheet, from.x, from.y - from.spread), place(sheet, to.x, to.y - to.spread)};
    if (from.x == to.x) paint_line(&sheet->canvas, high[1], low[1], 2, color_faded(tone, 0.5));
    for (int x = (int)round(MIN(high[0].x, high[1].x)); x < round(MAX(high[0].x, high[1].x)); x++) {
        double share = clamp((x + 0.5 - high[0].x) / (high[1].x - high[0].x), 0, 1);
        double bottom = fmin(low[0].y + (low[1].y - low[0].y) * share, sheet->y.from);
        paint_box(&sheet->canvas, (Point){x, high[0].y + (high[1].y - high[0].y) * share}, (Point){x + 1, bottom}, 0,
                  color_faded(tone, 0.16));
    }
}

static void draw_line(Sheet *sheet, size_t number, bool band) {
    const ChartLine *line = &sheet->chart->lines[number];
    Color tone = TONES[number % COUNT_OF(TONES)];
    for (size_t i = 0; i < line->count; i++) {
        ChartPoint point = line->points[i];
        if (!is_shown(sheet, point)) continue;
        bool joined = i > 0 && is_shown(sheet, line->points[i - 1]) && !sheet->chart->x.name_count;
        bool leads = i + 1 < line->count && is_shown(sheet, line->points[i + 1]) && !sheet->chart->x.name_count;
        ChartPoint before = joined ? line->points[i - 1] : point;
        Point at = place(sheet, point.x, point.y);
        if (band) {
            if (before.spread + point.spread > 0 && (joined || !leads)) draw_band(sheet, before, point, tone);
            continue;
        }
        if (leads) paint_line(&sheet->canvas, at, place(sheet, line->points[i + 1].x, line->points[i + 1].y), 2, tone);
        if (line->count <= MAX_MARKED || !(joined || leads)) draw_marker(sheet, at, number);
    }
}

static void draw_chart(Sheet *sheet) {
    const Chart *chart = sheet->chart;
    canvas_fill(&sheet->canvas, canvas_area(&sheet->canvas), pixel_of(PAPER));
    double y = MARGIN + 6;
    write_text(sheet, TITLE, (Point){MARGIN, y}, 0, chart->title, INK);
    y += chart->title ? ROW + 4 : 0;
    write_text(sheet, PLAIN, (Point){MARGIN, y}, 0, chart->subtitle, FAINT);
    y += chart->subtitle ? ROW + 6 : 0;
    find_ranges(sheet);
    draw_axes(sheet, draw_legend(sheet, y));
    for (size_t i = 0; i < chart->line_count; i++) draw_line(sheet, i, true);
    for (size_t i = 0; i < chart->line_count; i++) draw_line(sheet, i, false);
}

Status chart_write_png(const Chart *chart, const char *path) {
    Sheet sheet = {chart};
    TRY(typesetter_create(&sheet.typesetter));
    Status status = canvas_resize(&sheet.canvas, WIDTH, HEIGHT);
    if (status == STATUS_OK) {
        draw_chart(&sheet);
        status = image_write_png(&sheet.canvas, path);
    }
    canvas_free(&sheet.canvas);
    typesetter_destroy(sheet.typesetter);
    return status;
}
