#include "gfx/raster/paint.h"

#include "base/memory.h"

#include <math.h>

static unsigned covered(double share, unsigned opacity) { return (unsigned)(clamp(share, 0, 1) * opacity); }

/* The pixel of the area's row that holds x, or the nearest end of the row. */
static int column_at(Area area, double x) { return (int)clamp(x, area.left, area.right); }

/* Half the chord of a circle at that distance from its centre. */
static double half_chord(double radius, double distance) {
    return radius > fabs(distance) ? sqrt(radius * radius - distance * distance) : 0;
}

void paint_box(Canvas *canvas, Point min, Point max, double corner, Color color) {
    min = (Point){round(min.x), round(min.y)};
    max = (Point){round(max.x), round(max.y)};
    corner = floor(clamp(corner, 0, MIN(max.x - min.x, max.y - min.y) / 2));
    Area area = canvas_touched(canvas, min.x, min.y, max.x, max.y);
    Pixel pixel = pixel_of(color);
    unsigned opacity = opacity_of(color);
    for (int y = area.top; y < area.bottom; y++) {
        double rise = MAX(min.y + corner - (y + 0.5), y + 0.5 - (max.y - corner));
        int left = rise > 0 ? column_at(area, min.x + corner) : area.left;
        int right = rise > 0 ? column_at(area, max.x - corner) : area.right;
        canvas_blend_span(canvas, left, right, y, pixel, opacity);
        for (int x = area.left; x < area.right; x++) {
            if (x == left) x = MAX(right, x);
            if (x == area.right) break;
            double run = MAX(min.x + corner - (x + 0.5), x + 0.5 - (max.x - corner));
            canvas_blend(canvas, x, y, pixel, covered(corner + 0.5 - sqrt(run * run + rise * rise), opacity));
        }
    }
}

void paint_line(Canvas *canvas, Point from, Point to, double width, Color color) {
    double reach = MAX(width, 1) / 2 + 0.5, dx = to.x - from.x, dy = to.y - from.y, square = dx * dx + dy * dy;
    Area area = canvas_touched(canvas, MIN(from.x, to.x) - reach + 0.5, MIN(from.y, to.y) - reach + 0.5,
                               MAX(from.x, to.x) + reach - 0.5, MAX(from.y, to.y) + reach - 0.5);
    if (area.left == area.right) return;
    Pixel pixel = pixel_of(color);
    unsigned opacity = covered(width, opacity_of(color));
    double inverse = square > 0 ? 1 / square : 0;
    bool slanted = fabs(dy) > 1;
    double slope = slanted ? dx / dy : 0, spread = slanted ? reach * sqrt(square) / fabs(dy) : 0;
    for (int y = area.top; y < area.bottom; y++) {
        double down = y + 0.5 - from.y, middle = from.x + down * slope;
        int left = slanted ? column_at(area, middle - spread + 0.5) : area.left;
        int right = slanted ? column_at(area, middle + spread + 0.5) : area.right;
        for (int x = left; x < right; x++) {
            double across = x + 0.5 - from.x, along = clamp((across * dx + down * dy) * inverse, 0, 1);
            double off_x = across - along * dx, off_y = down - along * dy;
            canvas_blend(canvas, x, y, pixel, covered(reach - sqrt(off_x * off_x + off_y * off_y), opacity));
        }
    }
}

void paint_arrow(Canvas *canvas, Point from, Point to, double width, Color color) {
    double length = hypot(to.x - from.x, to.y - from.y), head = MIN(width * 3 + 3, length * 0.6);
    if (!(length > 0)) return;
    Point back = {(from.x - to.x) / length * head, (from.y - to.y) / length * head};
    Point neck = {to.x + back.x, to.y + back.y};
    Point tip[] = {
        to, {neck.x - back.y * 0.45, neck.y + back.x * 0.45}, {neck.x + back.y * 0.45, neck.y - back.x * 0.45}};
    paint_line(canvas, from, neck, width, color);
    paint_polygon(canvas, tip, COUNT_OF(tip), color);
}

/* What lies between two circles. `hole` is negative for a disc. */
static void paint_band(Canvas *canvas, Point center, double hole, double radius, Pixel pixel, unsigned opacity) {
    Area area = canvas_touched(canvas, center.x - radius, center.y - radius, center.x + radius, center.y + radius);
    for (int y = area.top; y < area.bottom; y++) {
        double down = y + 0.5 - center.y, outer = half_chord(radius + 0.5, down);
        double inner = half_chord((hole < 0 ? radius : hole) - 0.5, down);
        int plain_left = column_at(area, center.x - inner + 0.5), plain_right = column_at(area, center.x + inner + 0.5);
        int right = column_at(area, center.x + outer + 0.5);
        if (hole < 0) canvas_blend_span(canvas, plain_left, plain_right, y, pixel, opacity);
        for (int x = column_at(area, center.x - outer + 0.5); x < right; x++) {
            if (x == plain_left) x = plain_right;
            if (x >= right) break;
            double across = x + 0.5 - center.x, distance = sqrt(across * across + down * down);
            canvas_blend(canvas, x, y, pixel, covered(MIN(radius - distance, distance - hole) + 0.5, opacity));
        }
    }
}

void paint_disc(Canvas *canvas, Point center, double radius, Color color) {
    double shown = MAX(radius, 0.7);
    paint_band(canvas, center, -1, shown, pixel_of(color),
               covered(radius * radius / (shown * shown), opacity_of(color)));
}

void paint_ring(Canvas *canvas, Point center, double radius, double width, Color color) {
    double half = MAX(width, 1) / 2;
    paint_band(canvas, center, radius - half, radius + half, pixel_of(color), covered(width, opacity_of(color)));
}

/* Adds a piece of an edge, `height` tall with its sign, to a row's changes of coverage. */
static void add_edge(float *changes, Area area, double from, double to, double height) {
    double low = MIN(from, to), high = MAX(from, to), rate = high - low > 1e-9 ? height / (high - low) : 0;
    if (low >= area.right) return;
    if (rate == 0 || high <= area.left) {
        double x = clamp(low, area.left, area.right);
        int cell = (int)x;
        changes[cell] += (float)(height * (cell + 1 - x));
        changes[cell + 1] += (float)(height * (x - cell));
        return;
    }
    if (low < area.left) changes[area.left] += (float)(rate * (area.left - low));
    for (int cell = column_at(area, low); cell < area.right && cell < high; cell++) {
        double start = MAX(low, cell), end = MIN(high, cell + 1);
        double part = rate * (end - start), middle = (start + end) / 2 - cell;
        changes[cell] += (float)(part * (1 - middle));
        changes[cell + 1] += (float)(part * middle);
    }
}

static void span_in_depth(Canvas *canvas, Area span, Pixel pixel, unsigned amount, const Slope *slope) {
    Pixel *row = canvas_row(canvas, span.top);
    float *depths = slope->depths + (size_t)span.top * canvas->width;
    double start = slope->start + (span.top + 0.5) * slope->per_y + 0.5 * slope->per_x;
    for (int x = span.left; x < span.right; x++) {
        double inverse = start + x * slope->per_x;
        if (!(inverse * depths[x] > 1)) continue;
        /* Two faces that share an edge each cover half its pixels. Doubling leaves no seam between them. */
        row[x] = pixel_mix(row[x], pixel, MIN(amount * 2, OPAQUE));
        if (amount >= OPAQUE / 2) depths[x] = (float)(1 / inverse);
    }
}

/* Sums the row's changes into coverage, and clears them. */
static void sweep_row(Canvas *canvas, Area area, int y, Pixel pixel, unsigned opacity, const Slope *slope) {
    float *changes = canvas->coverage, sum = 0;
    for (int x = area.left; x < area.right;) {
        int start = x;
        sum += changes[x];
        changes[x++] = 0;
        while (x < area.right && changes[x] == 0) x++;
        unsigned amount = covered(fabsf(sum) + 0.002, opacity);
        if (amount == 0) continue;
        if (slope)
            span_in_depth(canvas, (Area){start, y, x, y + 1}, pixel, amount, slope);
        else if (x == start + 1)
            canvas_blend(canvas, start, y, pixel, amount);
        else
            canvas_blend_span(canvas, start, x, y, pixel, amount);
    }
    changes[area.right] = changes[area.right + 1] = 0;
}

void paint_polygon(Canvas *canvas, const Point *points, size_t count, Color color) {
    paint_polygon_in_depth(canvas, points, count, color, NULL);
}

void paint_polygon_in_depth(Canvas *canvas, const Point *points, size_t count, Color color, const Slope *slope) {
    Point min = {INFINITY, INFINITY}, max = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(points[i].x + points[i].y)) return;
        min = (Point){MIN(min.x, points[i].x), MIN(min.y, points[i].y)};
        max = (Point){MAX(max.x, points[i].x), MAX(max.y, points[i].y)};
    }
    Area area = canvas_touched(canvas, min.x, min.y, max.x, max.y);
    if (area.left == area.right) return;
    for (int y = area.top; y < area.bottom; y++) {
        for (size_t i = 0, previous = count - 1; i < count; previous = i++) {
            Point a = points[previous], b = points[i];
            double start = clamp(a.y, y, y + 1), end = clamp(b.y, y, y + 1);
            if (start == end) continue;
            double lean = (b.x - a.x) / (b.y - a.y);
            add_edge(canvas->coverage, area, a.x + (start - a.y) * lean, a.x + (end - a.y) * lean, end - start);
        }
        sweep_row(canvas, area, y, pixel_of(color), opacity_of(color), slope);
    }
}

/* (x, y) is where the surface's normal leans, and `square` is that lean's squared length. */
static Pixel lit(Pixel pixel, double x, double y, double square, double gloss) {
    double facing = clamp(sqrt(clamp(1 - square, 0, 1)) * 0.8 - x * 0.36 - y * 0.48, 0, 1);
    double shine = facing * facing;
    shine *= shine;
    shine *= shine;
    pixel = pixel_mix(pixel, 0xff000000, (unsigned)((1 - facing) * gloss * 170));
    return pixel_mix(pixel, 0xffffffff, (unsigned)(shine * shine * gloss * 95));
}

void paint_ball(Canvas *canvas, Point center, const Point axes[3], double gloss, Color color) {
    /* The outline is p' inverse(S) p = 1, where S sums each axis times itself. A little is added so that a ball
     * smaller than a pixel grows fainter instead of flickering. */
    double xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < 3; i++) {
        xx += axes[i].x * axes[i].x;
        xy += axes[i].x * axes[i].y;
        yy += axes[i].y * axes[i].y;
    }
    double true_area = xx * yy - xy * xy;
    xx += 0.12;
    yy += 0.12;
    double determinant = xx * yy - xy * xy, a = yy / determinant, b = -xy / determinant, c = xx / determinant;
    unsigned opacity = covered(sqrt(true_area / determinant) * 1.3, opacity_of(color));
    Area area =
        canvas_touched(canvas, center.x - sqrt(xx), center.y - sqrt(yy), center.x + sqrt(xx), center.y + sqrt(yy));
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            double across = x + 0.5 - center.x, down = y + 0.5 - center.y;
            double lean_x = a * across + b * down, lean_y = b * across + c * down;
            double square = across * lean_x + down * lean_y, level = sqrt(square);
            double per_pixel = level / sqrt(lean_x * lean_x + lean_y * lean_y + 1e-30);
            unsigned amount = square < 0.01 ? opacity : covered((1 - level) * per_pixel + 0.5, opacity);
            if (amount == 0) continue;
            Pixel pixel = pixel_of(color);
            if (gloss > 0) pixel = lit(pixel, lean_x * per_pixel, lean_y * per_pixel, square, gloss);
            canvas_blend(canvas, x, y, pixel, amount);
        }
}
