/* The chart renderer's pixels, against where a formula puts them. */
#include "base/memory.h"
#include "gfx/chart.h"
#include "unit.h"

enum { WIDTH = 400, HEIGHT = 300 };
static const Color RED = 0xc00000ff, WHITE = 0xffffffff;

static Canvas canvas;
static ChartSurface surface = {&canvas, NULL, true, 12};

static int open_surface(void **state) {
    return typesetter_create(&surface.typesetter) != STATUS_OK || canvas_resize(&canvas, WIDTH, HEIGHT) != STATUS_OK;
}

static int close_surface(void **state) {
    typesetter_destroy(surface.typesetter);
    canvas_free(&canvas);
    return 0;
}

static ChartPlace paint(Chart wanted, ChartLine line) {
    static Chart chart; /* the result points at its axes */
    chart = wanted;
    canvas_fill(&canvas, canvas_area(&canvas), pixel_of(WHITE));
    chart.lines = &line;
    chart.line_count = 1;
    ChartPlace place = chart_paint(&chart, &surface, (Point){0, 0}, (Point){WIDTH, HEIGHT});
    chart.lines = NULL;
    return place;
}

/* At shares of the plot's width and height, from its lower left corner. */
static Pixel pixel_at(ChartPlace place, double across, double up) {
    int y = (int)(place.y.from + (place.y.to - place.y.from) * up);
    return canvas_row(&canvas, y)[(int)(place.x.from + (place.x.to - place.x.from) * across)];
}

static bool is_red(Pixel pixel) { return (pixel >> 16 & 0xff) > (pixel & 0xff) + 100; }

static void growth_is_straight_on_a_log_scale(void **state) {
    ChartPoint points[101];
    for (int i = 0; i <= 100; i++) points[i] = (ChartPoint){i, pow(10, i / 25.0)};
    Chart chart = {.x = {.has_min = true, .has_max = true, .max = 100},
                   .y = {.logarithmic = true, .has_min = true, .has_max = true, .min = 1, .max = 1e4}};
    ChartPlace place = paint(chart, (ChartLine){NULL, points, 101, CHART_CURVE, RED});
    for (int i = 1; i < 50; i++) assert_true(is_red(pixel_at(place, i / 50.0, i / 50.0)));
    chart.y.logarithmic = false;
    place = paint(chart, (ChartLine){NULL, points, 101, CHART_CURVE, RED});
    assert_false(is_red(pixel_at(place, 0.75, 0.75)));
    assert_true(is_red(pixel_at(place, 0.75, 0.1)));
}

static void one_spike_among_many_points_shows(void **state) {
    enum { COUNT = 100001 };
    ChartPoint *points = memory_new(COUNT, sizeof *points);
    for (int i = 0; i < COUNT; i++) points[i] = (ChartPoint){i, i == 31415};
    Chart chart = {.x = {.has_max = true, .max = COUNT - 1}};
    ChartPlace place = paint(chart, (ChartLine){NULL, points, COUNT, CHART_CURVE, RED});
    memory_free(points);
    assert_true(is_red(pixel_at(place, 0.31415, 0.9)));
    assert_false(is_red(pixel_at(place, 0.33, 0.9)));
}

static void a_bar_is_as_tall_as_its_count(void **state) {
    const ChartPoint points[] = {{0.5, 2}, {1.5, 8}};
    Chart chart = {.x = {.has_max = true, .max = 2}, .y = {.has_max = true, .max = 10}};
    ChartPlace place = paint(chart, (ChartLine){NULL, points, 2, CHART_BARS, RED, 1});
    assert_true(is_red(pixel_at(place, 0.25, 0.18)) && !is_red(pixel_at(place, 0.25, 0.22)));
    assert_true(is_red(pixel_at(place, 0.75, 0.78)) && !is_red(pixel_at(place, 0.75, 0.82)));
}

static void a_white_curve_on_white_is_white_inside_a_rim(void **state) {
    const ChartPoint points[] = {{0, 5.5}, {10, 5.5}};
    ChartPlace place = paint((Chart){.y = {.has_min = true, .has_max = true, .max = 10}},
                             (ChartLine){NULL, points, 2, CHART_CURVE, WHITE});
    int y = (int)scale_pixel(&place.y, 5.5), x = (int)scale_pixel(&place.x, 4.6);
    unsigned above = 0xff, below = 0xff;
    for (int i = 1; i <= 3; i++) {
        above = MIN(above, canvas_row(&canvas, y - i)[x] & 0xff);
        below = MIN(below, canvas_row(&canvas, y + i)[x] & 0xff);
    }
    assert_true((canvas_row(&canvas, y)[x] & 0xff) > 0xe0 && above < 0xc0 && below < 0xc0);
}

static void any_numbers_give_a_scale(void **state) {
    const double odd[] = {NAN, INFINITY, -INFINITY, 0, -1, 5e-324, 1e-300, 9e299, -9e299, 1e308, 1, 1 + 1e-15};
    for (size_t i = 0; i < COUNT_OF(odd) * COUNT_OF(odd); i++) {
        double a = odd[i % COUNT_OF(odd)], b = odd[i / COUNT_OF(odd)];
        const ChartPoint points[] = {{a, b, fabs(a), 2}, {b, a, 0, 3}};
        for (int logarithmic = 0; logarithmic < 2; logarithmic++) {
            ChartAxis axis = {.logarithmic = logarithmic};
            ChartPlace place = paint((Chart){.x = axis, .y = axis}, (ChartLine){NULL, points, 2, (ChartStyle)(i % 4)});
            assert_true(place.x.low < place.x.high && place.y.low < place.y.high);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growth_is_straight_on_a_log_scale),
        cmocka_unit_test(one_spike_among_many_points_shows),
        cmocka_unit_test(a_bar_is_as_tall_as_its_count),
        cmocka_unit_test(a_white_curve_on_white_is_white_inside_a_rim),
        cmocka_unit_test(any_numbers_give_a_scale),
    };
    return cmocka_run_group_tests(tests, open_surface, close_surface);
}
