#include "gfx/chart.h"

#include "base/memory.h"
#include "gfx/raster/image.h"
#include "gfx/raster/paint.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_MARKED = 40, MAX_KEY_ROWS = 6, TONE_COUNT = 7 };
enum { PAGE_WIDTH = 960, PAGE_HEIGHT = 600, STACKED_HEIGHT = 420, PAGE_MARGIN = 22, PAGE_EM = 14 };

/* The tones are after Okabe and Ito. Marked lines also differ in their markers. */
typedef struct {
    Color paper, ink, faint, rule, tones[TONE_COUNT];
} Palette;

static const Palette LIGHT = {0xffffffff,
                              0x1a202aff,
                              0x5d6878ff,
                              0xe2e6ecff,
                              {0x0072b2ff, 0xd55e00ff, 0x009e73ff, 0xb5588eff, 0x1a202aff, 0xc78a00ff, 0x56b4e9ff}};
static const Palette DARK = {0x191d26ff,
                             0xe6eaf1ff,
                             0x97a1b3ff,
                             0x2a303dff,
                             {0x56b4e9ff, 0xe69f00ff, 0x1fbf92ff, 0xcc79a7ff, 0xf0e442ff, 0xd55e00ff, 0x3e8bffff}};

/* A colour too like the paper's keeps its look, inside a rim. */
typedef struct {
    Color color, rim;
    double width;
} Pen;

typedef struct {
    const Chart *chart;
    Canvas *canvas;
    Typesetter *typesetter;
    const Palette *palette;
    double em, row;
    Font plain, small;
    Point min, max;
    ChartScale x, y;
    uint64_t least_runs, most_runs;
} Sheet;

static Sheet begin_sheet(const ChartSurface *surface) {
    double em = surface->em;
    return (Sheet){.canvas = surface->canvas,
                   .typesetter = surface->typesetter,
                   .palette = surface->light ? &LIGHT : &DARK,
                   .em = em,
                   .row = round(em * 1.6),
                   .plain = {FACE_REGULAR, em * 1.07},
                   .small = {FACE_REGULAR, em}};
}

static Pen pen_of(const Sheet *sheet, Color color) {
    bool light = sheet->palette == &LIGHT, lost = light ? color_is_white(color) : color_brightness(color) < 50;
    return (Pen){light && !lost ? color_on_light(color) : color, lost ? sheet->palette->faint : 0, sheet->em / 7};
}

static Pen line_pen(const Sheet *sheet, const ChartLine *line) {
    size_t number = (size_t)(line - sheet->chart->lines);
    if (!line->color) return (Pen){sheet->palette->tones[number % TONE_COUNT], 0, sheet->em / 7};
    Pen pen = pen_of(sheet, line->color);
    if (line->style != CHART_EARLIER) return pen;
    /* Mixed with the paper and not made clear, so that it is no darker where its strokes meet. */
    return (Pen){color_towards(pen.rim ? pen.rim : pen.color, sheet->palette->paper, 0.62), 0, pen.width * 0.75};
}

static Pen rim_of(Pen pen) { return (Pen){pen.rim, 0, pen.width * 2.1}; }

static double width_of(const Sheet *sheet, Font font, const char *text) {
    return text ? text_width(sheet->typesetter, font, text, strlen(text)) : 0;
}

/* `align` is 0 for text that starts at x, and 1 for text that ends there. It is kept from sticking out at the sides. */
static void write_text(const Sheet *sheet, Font font, Point at, double align, const char *text, Color color) {
    double width = width_of(sheet, font, text);
    at.x = MAX(MIN(at.x - width * align, sheet->max.x - width), sheet->min.x);
    if (text) text_paint(sheet->typesetter, sheet->canvas, font, at, text, strlen(text), color);
}

static Point place(const Sheet *sheet, double x, double y) {
    return (Point){scale_pixel(&sheet->x, x), scale_pixel(&sheet->y, y)};
}

/* Also false for a number beyond the line's ends. */
static bool is_shown(const Sheet *sheet, const ChartLine *line, size_t i) {
    return i < line->count && scale_shows(&sheet->x, line->points[i].x) && scale_shows(&sheet->y, line->points[i].y);
}

static bool is_joined(const Sheet *sheet, const ChartLine *line, size_t i) {
    return is_shown(sheet, line, i) && !sheet->chart->x.name_count;
}

static void include_line(Sheet *sheet, const ChartLine *line) {
    for (size_t i = 0; i < line->count; i++) {
        ChartPoint point = line->points[i];
        scale_include(&sheet->x, point.x - line->bar_width / 2);
        if (line->style == CHART_BARS) scale_include(&sheet->x, point.x + line->bar_width / 2);
        if (!is_shown(sheet, line, i)) continue;
        scale_include(&sheet->y, point.y);
        if (point.spread > 0) scale_include(&sheet->y, point.y - point.spread);
        if (point.spread > 0) scale_include(&sheet->y, point.y + point.spread);
        if (point.runs) sheet->least_runs = MIN(sheet->least_runs, point.runs);
        sheet->most_runs = MAX(sheet->most_runs, point.runs);
    }
    if (line->style == CHART_BARS) scale_include(&sheet->y, 0);
}

static void find_ranges(Sheet *sheet) {
    const Chart *chart = sheet->chart;
    sheet->x = scale_begin(&chart->x);
    sheet->y = scale_begin(&chart->y);
    sheet->least_runs = UINT64_MAX;
    for (size_t i = 0; i < chart->line_count; i++) include_line(sheet, &chart->lines[i]);
    bool nearly_from_zero = sheet->y.low > 0 && sheet->y.low < sheet->y.high / 2;
    if (nearly_from_zero && !chart->y.logarithmic && !chart->y.has_min) sheet->y.low = 0;
    scale_fit(&sheet->x, 0.025);
    scale_fit(&sheet->y, 0.05);
}

static void draw_marker(const Sheet *sheet, const ChartLine *line, Point at, Color color) {
    size_t kind = (size_t)(line - sheet->chart->lines);
    double size = sheet->em / 3.5;
    const Point triangle[] = {
        {at.x, at.y - 1.5 * size}, {at.x + 1.4 * size, at.y + size}, {at.x - 1.4 * size, at.y + size}};
    if (kind % 3 == 0) paint_disc(sheet->canvas, at, size * 1.1, color);
    if (kind % 3 == 1)
        paint_box(sheet->canvas, (Point){at.x - size, at.y - size}, (Point){at.x + size, at.y + size}, 0, color);
    if (kind % 3 == 2) paint_polygon(sheet->canvas, triangle, 3, color);
    if (kind % 6 >= 3) paint_disc(sheet->canvas, at, size / 2, sheet->palette->paper);
}

static void draw_key(const Sheet *sheet, Point from, Point to, Pen pen) {
    pen.width *= 1.4;
    if (pen.rim) paint_line(sheet->canvas, from, to, rim_of(pen).width, pen.rim);
    paint_line(sheet->canvas, from, to, pen.width, pen.color);
}

void chart_paint_key(const ChartSurface *surface, Point from, Point to, Color color) {
    Sheet sheet = begin_sheet(surface);
    draw_key(&sheet, from, to, color ? pen_of(&sheet, color) : (Pen){sheet.palette->tones[0], 0, sheet.em / 7});
}

/* Returns the top of what is left. */
static double draw_legend(const Sheet *sheet, double top) {
    double x = sheet->min.x, y = top + sheet->row / 2, last = y + sheet->row * (MAX_KEY_ROWS - 1), em = sheet->em;
    for (size_t i = 0; i < sheet->chart->line_count; i++) {
        const ChartLine *line = &sheet->chart->lines[i];
        if (!line->name) continue;
        double width = 2.3 * em + width_of(sheet, sheet->plain, line->name);
        if (x > sheet->min.x && x + width > sheet->max.x - 1.5 * em) {
            if (y == last) {
                write_text(sheet, sheet->plain, (Point){x, y}, 0, "…", sheet->palette->ink);
                break;
            }
            x = sheet->min.x;
            y += sheet->row;
        }
        Pen pen = line_pen(sheet, line);
        draw_key(sheet, (Point){x + em / 5, y}, (Point){x + 1.7 * em, y}, pen);
        if (line->style == CHART_MARKED) draw_marker(sheet, line, (Point){x + 0.95 * em, y}, pen.color);
        write_text(sheet, sheet->plain, (Point){x + 2.3 * em, y}, 0, line->name, sheet->palette->ink);
        x += width + 1.6 * em;
    }
    return x > sheet->min.x ? y + sheet->row * 0.8 : top;
}

/* Returns the top of what is left. */
static double draw_headings(const Sheet *sheet) {
    const Chart *chart = sheet->chart;
    double x = sheet->min.x, y = sheet->min.y, row = sheet->row;
    Color faint = sheet->palette->faint;
    write_text(sheet, (Font){FACE_BOLD, sheet->em * 1.5}, (Point){x, y + row / 2}, 0, chart->title,
               sheet->palette->ink);
    y += chart->title ? row * 1.3 : 0;
    write_text(sheet, sheet->plain, (Point){x, y + row / 2}, 0, chart->subtitle, faint);
    y = draw_legend(sheet, chart->subtitle ? y + row * 1.3 : y);

    char runs[80];
    if (sheet->least_runs < sheet->most_runs)
        snprintf(runs, sizeof runs, "n = %" PRIu64 " runs, or as marked", sheet->most_runs);
    else
        snprintf(runs, sizeof runs, "n = %" PRIu64 " run%s", sheet->most_runs, sheet->most_runs == 1 ? "" : "s");
    const char *right = chart->right_label ? chart->right_label : sheet->most_runs ? runs : NULL;
    write_text(sheet, sheet->plain, (Point){x, y + row / 2}, 0, chart->y.label, faint);
    write_text(sheet, sheet->plain, (Point){sheet->max.x, y + row / 2}, 1, right, faint);
    return chart->y.label || right ? y + row : y;
}

/* In whole ems, so that a live plot does not twitch as its labels change. */
static double margin_for(const Sheet *sheet, const ChartTick *ticks, size_t count) {
    double widest = 0;
    for (size_t i = 0; i < count; i++) widest = fmax(widest, width_of(sheet, sheet->small, ticks[i].label));
    return (ceil(widest / sheet->em) + 0.5) * sheet->em;
}

/* Also settles where the plot lies, below `top`. */
static void draw_axes(Sheet *sheet, double top) {
    const Chart *chart = sheet->chart;
    const Palette *palette = sheet->palette;
    double em = sheet->em, hair = MAX(floor(em / 10), 1);
    double y0 = sheet->y.from = round(sheet->max.y - sheet->row * (chart->x.label ? 2 : 1));
    double y1 = sheet->y.to = round(MIN(top + em / 2, y0 - 1)), levels = MIN((y0 - y1) / (2 * em), 8);
    ChartTick left[MAX_TICKS], right[MAX_TICKS], below[MAX_TICKS];
    size_t lefts = scale_ticks(&sheet->y, 1, levels, left);
    size_t rights = chart->right_label ? scale_ticks(&sheet->y, chart->right_factor, levels, right) : 0;
    double x0 = sheet->x.from = round(sheet->min.x + margin_for(sheet, left, lefts));
    double x1 = sheet->x.to = round(MAX(sheet->max.x - margin_for(sheet, right, rights), x0 + 1));
    size_t belows = scale_ticks(&sheet->x, 1, (x1 - x0) / (4 * em), below);

    write_text(sheet, sheet->plain, (Point){(x0 + x1) / 2, y0 + sheet->row * 1.6}, 0.5, chart->x.label, palette->faint);
    for (const ChartTick *tick = left; tick < left + lefts; tick++) {
        paint_box(sheet->canvas, (Point){x0, tick->pixel}, (Point){x1, tick->pixel + hair}, 0, palette->rule);
        write_text(sheet, sheet->small, (Point){x0 - em / 2, tick->pixel}, 1, tick->label, palette->faint);
    }
    for (const ChartTick *tick = right; tick < right + rights; tick++) {
        paint_box(sheet->canvas, (Point){x1, tick->pixel}, (Point){x1 + em / 3, tick->pixel + hair}, 0, palette->faint);
        write_text(sheet, sheet->small, (Point){x1 + em / 2, tick->pixel}, 0, tick->label, palette->faint);
    }
    for (const ChartTick *tick = below; tick < below + belows; tick++) {
        paint_box(sheet->canvas, (Point){tick->pixel, y1}, (Point){tick->pixel + hair, y0 + em / 3}, 0, palette->rule);
        write_text(sheet, sheet->small, (Point){tick->pixel, y0 + em * 1.1}, 0.5, tick->label, palette->faint);
    }
    paint_box(sheet->canvas, (Point){x0, y0}, (Point){x1, y0 + hair}, 0, palette->faint);
}

/* A column of pixels at a time, so that the band has no seams. Alone, a point gets a bar instead. */
static void draw_band_piece(const Sheet *sheet, ChartPoint from, ChartPoint to, Pen pen) {
    Point high[] = {place(sheet, from.x, from.y + from.spread), place(sheet, to.x, to.y + to.spread)};
    Point low[] = {place(sheet, from.x, from.y - from.spread), place(sheet, to.x, to.y - to.spread)};
    if (from.x == to.x) paint_line(sheet->canvas, high[1], low[1], pen.width, color_faded(pen.color, 0.5));
    for (int x = (int)round(MIN(high[0].x, high[1].x)); x < round(MAX(high[0].x, high[1].x)); x++) {
        double share = clamp((x + 0.5 - high[0].x) / (high[1].x - high[0].x), 0, 1);
        double bottom = fmin(low[0].y + (low[1].y - low[0].y) * share, sheet->y.from);
        paint_box(sheet->canvas, (Point){x, high[0].y + (high[1].y - high[0].y) * share}, (Point){x + 1, bottom}, 0,
                  color_faded(pen.color, 0.16));
    }
}

static void draw_band(const Sheet *sheet, const ChartLine *line, Pen pen) {
    for (size_t i = 0; i < line->count; i++) {
        bool joined = i > 0 && is_joined(sheet, line, i - 1);
        ChartPoint point = line->points[i], before = line->points[i - joined];
        if (before.spread + point.spread > 0 && is_shown(sheet, line, i) && (joined || !is_joined(sheet, line, i + 1)))
            draw_band_piece(sheet, before, point, pen.rim ? rim_of(pen) : pen);
    }
}

/* Stays where it is if the way is shorter than `least`. */
static void stroke_to(const Sheet *sheet, Pen pen, Point *at, Point to, double least) {
    if (fabs(to.x - at->x) + fabs(to.y - at->y) < least) return;
    paint_line(sheet->canvas, *at, to, pen.width, pen.color);
    *at = to;
}

/* Of the points that follow each other within a column of pixels, it goes through the first, the extremes and the last.
 */
static void draw_curve(const Sheet *sheet, const ChartLine *line, Pen pen) {
    double least = sheet->em / (line->style == CHART_EARLIER ? 3 : 7);
    Point at = {0};
    for (size_t i = 0; i < line->count; i++) {
        if (!is_joined(sheet, line, i)) continue;
        Point first = place(sheet, line->points[i].x, line->points[i].y), top = first, bottom = first, last = first;
        if (i == 0 || !is_joined(sheet, line, i - 1)) at = first;
        bool ends_high = false;
        for (; is_joined(sheet, line, i + 1); i++) {
            Point next = place(sheet, line->points[i + 1].x, line->points[i + 1].y);
            if (floor(next.x) != floor(first.x)) break;
            if (next.y < top.y || next.y > bottom.y) ends_high = next.y < top.y;
            if (next.y < top.y) top = next;
            if (next.y > bottom.y) bottom = next;
            last = next;
        }
        stroke_to(sheet, pen, &at, first, least);
        stroke_to(sheet, pen, &at, ends_high ? bottom : top, least);
        stroke_to(sheet, pen, &at, ends_high ? top : bottom, least);
        stroke_to(sheet, pen, &at, last, is_joined(sheet, line, i + 1) ? least : 0);
    }
}

/* A point of fewer runs than the others says so, unless that would cover the last one's words. */
static void draw_markers(const Sheet *sheet, const ChartLine *line, Pen pen) {
    double written_at = INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        if (!is_shown(sheet, line, i)) continue;
        ChartPoint point = line->points[i];
        Point at = place(sheet, point.x, point.y);
        bool alone = !(i > 0 && is_joined(sheet, line, i - 1)) && !is_joined(sheet, line, i + 1);
        if (line->count <= MAX_MARKED || alone) draw_marker(sheet, line, at, pen.color);
        if (point.runs == 0 || point.runs == sheet->most_runs) continue;
        char words[32];
        snprintf(words, sizeof words, "n = %" PRIu64, point.runs);
        if (fabs(at.x - written_at) < width_of(sheet, sheet->small, words) + sheet->em / 2) continue;
        write_text(sheet, sheet->small, (Point){written_at = at.x, at.y - sheet->em * 1.1}, 0.5, words, pen.color);
    }
}

static void draw_bars(const Sheet *sheet, const ChartLine *line, Pen pen) {
    for (size_t i = 0; i < line->count; i++) {
        if (!is_shown(sheet, line, i)) continue;
        Point min = place(sheet, line->points[i].x - line->bar_width / 2, line->points[i].y);
        Point max = {fmax(scale_pixel(&sheet->x, line->points[i].x + line->bar_width / 2) - 1, min.x + 1),
                     sheet->y.from};
        paint_box(sheet->canvas, min, max, 0, pen.rim ? pen.rim : pen.color);
        if (pen.rim) paint_box(sheet->canvas, (Point){min.x + 1, min.y + 1}, (Point){max.x - 1, max.y}, 0, pen.color);
    }
}

static void draw_line(const Sheet *sheet, const ChartLine *line, Pen pen) {
    if (line->style == CHART_BARS) {
        draw_bars(sheet, line, pen);
        return;
    }
    if (pen.rim) draw_curve(sheet, line, rim_of(pen));
    draw_curve(sheet, line, pen);
    if (line->style == CHART_MARKED) draw_markers(sheet, line, pen);
}

ChartPlace chart_paint(const Chart *chart, const ChartSurface *surface, Point min, Point max) {
    Sheet sheet = begin_sheet(surface);
    sheet.chart = chart;
    sheet.min = min;
    sheet.max = max;
    find_ranges(&sheet);
    draw_axes(&sheet, draw_headings(&sheet));
    for (size_t i = 0; i < chart->line_count; i++) {
        const ChartLine *line = &chart->lines[i];
        (line->style == CHART_EARLIER ? draw_line : draw_band)(&sheet, line, line_pen(&sheet, line));
    }
    for (size_t i = 0; i < chart->line_count; i++)
        if (chart->lines[i].style != CHART_EARLIER)
            draw_line(&sheet, &chart->lines[i], line_pen(&sheet, &chart->lines[i]));
    return (ChartPlace){sheet.x, sheet.y};
}

static Status write_page(const Chart *charts, size_t count, const ChartSurface *surface, const char *path) {
    if (count > CANVAS_MAX_SIDE / STACKED_HEIGHT)
        return FAIL(STATUS_USAGE, "a picture has room for %d charts, not %zu.", CANVAS_MAX_SIDE / STACKED_HEIGHT,
                    count);
    int each = count > 1 ? STACKED_HEIGHT : PAGE_HEIGHT;
    TRY(canvas_resize(surface->canvas, PAGE_WIDTH, each * (int)count));
    canvas_fill(surface->canvas, canvas_area(surface->canvas), pixel_of(LIGHT.paper));
    for (int i = 0; i < (int)count; i++)
        chart_paint(&charts[i], surface, (Point){PAGE_MARGIN, i * each + PAGE_MARGIN},
                    (Point){PAGE_WIDTH - PAGE_MARGIN, (i + 1) * each - PAGE_MARGIN});
    return image_write_png(surface->canvas, path);
}

Status charts_write_png(const Chart *charts, size_t count, const char *path) {
    Canvas canvas = {0};
    ChartSurface surface = {&canvas, NULL, true, PAGE_EM};
    Status status = typesetter_create(&surface.typesetter);
    if (status == STATUS_OK) status = write_page(charts, count, &surface, path);
    canvas_free(&canvas);
    typesetter_destroy(surface.typesetter);
    return status;
}
