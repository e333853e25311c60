/* The renderer, against geometry: areas, places and what hides what. */
#include "base/maths.h"
#include "client.h"
#include "gfx/raster/paint.h"
#include "gfx/scene/stage.h"

enum { SIDE = 100 };

static const Color WHITE = 0xffffffff;

typedef struct {
    double area, x, y;
} Ink;

/* How much of one channel there is above the ground's, and where its middle lies. 2 is red. */
static Ink ink_of(const Canvas *canvas, int channel, Color ground) {
    Ink ink = {0};
    double floor = pixel_of(ground) >> 8 * channel & 0xff;
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++) {
            double level = ((canvas_row(canvas, y)[x] >> 8 * channel & 0xff) - floor) / (255 - floor);
            ink = (Ink){ink.area + level, ink.x + level * (x + 0.5), ink.y + level * (y + 0.5)};
        }
    return (Ink){ink.area, ink.x / ink.area, ink.y / ink.area};
}

static double take_area(Canvas *canvas) {
    double area = ink_of(canvas, 0, 0).area;
    canvas_fill(canvas, canvas_area(canvas), 0);
    return area;
}

TEST(figures_cover_their_true_areas) {
    Canvas canvas = {0};
    assert_int_equal(canvas_resize(&canvas, SIDE, SIDE), STATUS_OK);
    paint_disc(&canvas, (Point){50.3, 40.8}, 20, WHITE);
    assert_float_equal(take_area(&canvas), (PI * 400), 3);
    paint_ring(&canvas, (Point){50.3, 40.8}, 20, 3, WHITE);
    assert_float_equal(take_area(&canvas), (2 * PI * 20 * 3), 3);
    paint_line(&canvas, (Point){10, 10}, (Point){40, 50}, 4, WHITE);
    assert_float_equal(take_area(&canvas), (50 * 4 + PI * 4), 3);
    paint_polygon(&canvas, (Point[]){{10.5, 10}, {90.5, 10}, {50.5, 30}, {50.5, 90}}, 4, WHITE);
    assert_float_equal(take_area(&canvas), (40 * 80 / 2.0 + 40 * 20 / 2.0), 3);
    paint_polygon(&canvas, (Point[]){{-1e9, 50}, {1e9, 50}, {0, 1e9}}, 3, WHITE);
    assert_float_equal(take_area(&canvas), (SIDE * 50), 1);
    paint_line(&canvas, (Point){NAN, 0}, (Point){5, INFINITY}, 2, WHITE);
    paint_disc(&canvas, (Point){1e300, NAN}, 5, WHITE);
    assert_float_equal(take_area(&canvas), 0, 0);
    canvas_free(&canvas);
}

typedef struct {
    Client client;
    Stage stage;
    Canvas canvas;
} Studio;

static void open_studio(Studio *studio, const char *source, int steps) {
    *studio = (Studio){0};
    open_scene(&studio->client, source);
    step(&studio->client, steps);
    const Frame *frame = look(&studio->client);
    assert_int_equal(stage_open(&studio->stage), STATUS_OK);
    assert_int_equal(canvas_resize(&studio->canvas, SIDE, SIDE), STATUS_OK);
    camera_fit(&studio->stage.camera, (int)frame->dimensions, frame->min, frame->max, (Point){0}, (Point){SIDE, SIDE});
}

static Ink red_ink(Studio *studio, double progress) {
    assert_int_equal(stage_draw(&studio->stage, &studio->canvas, studio->client.frame, progress), STATUS_OK);
    return ink_of(&studio->canvas, 2, LOOK_DARK.ground);
}

static void close_studio(Studio *studio) {
    canvas_free(&studio->canvas);
    stage_close(&studio->stage);
    close_scene(&studio->client);
}

TEST(specks_sprites_and_whole_shapes_agree_on_place_and_size) {
    static const double RADII[] = {0.8, 2, 5, 12};
    for (size_t i = 0; i < COUNT_OF(RADII); i++) {
        Studio studio;
        char source[256];
        snprintf(source, sizeof source,
                 "species 'dot' { radius = %g, color = '#f00', shape = { { ball = vec() } } }:spawn { pos = vec(30.3, "
                 "60.6) }",
                 RADII[i]);
        open_studio(&studio, source, 0);
        Ink ink = red_ink(&studio, 1);
        assert_float_equal(ink.x, 30.3, 0.3);
        assert_float_equal(ink.y, 60.6, 0.3);
        /* A speck stands for any shape, and most are smaller than a disc. */
        assert_float_equal((ink.area / (PI * RADII[i] * RADII[i])), 1, (RADII[i] < SPECK_RADIUS ? 0.3 : 0.1));
        close_studio(&studio);
    }
}

TEST(an_agent_glides_the_short_way_over_a_wrapping_edge) {
    Studio studio;
    open_studio(&studio,
                "world { wrap = true, dt = 1 }\n"
                "species 'dot' { radius = 3, color = '#f00' }:spawn { pos = vec(80, 50), vel = vec(40, 0) }",
                1);
    Ink start = red_ink(&studio, 0);
    assert_float_equal(start.x, 80, 0.5);
    assert_float_equal(red_ink(&studio, 0.25).x, 90, 0.5);
    assert_float_equal(red_ink(&studio, 0.5).area, start.area, 2);
    assert_float_equal(red_ink(&studio, 0.75).x, 10, 0.5);
    close_studio(&studio);
}

TEST(a_part_shows_only_while_its_variable_is_set) {
    Studio studio;
    open_studio(&studio,
                "local shape = { { ball = vec(1, 0), color = '#f00', when = 'load' } }\n"
                "local Ant = species 'ant' { radius = 4, shape = shape, vars = { load = 0 } }\n"
                "Ant:spawn { pos = vec(20, 20) } Ant:spawn { pos = vec(70, 70), heading = vec(0, 1), load = 2 }",
                0);
    Ink ink = red_ink(&studio, 1);
    assert_float_equal(ink.x, 70, 0.3);
    assert_float_equal(ink.y, 74, 0.3);
    close_studio(&studio);
}

TEST(a_polygon_keeps_its_hole_and_an_obstacle_wraps) {
    Studio studio;
    open_studio(&studio,
                "world { wrap = true }\n"
                "local function square(a, b) return { vec(a, a), vec(b, a), vec(b, b), vec(a, b) } end\n"
                "obstacle { polygon = square(30, 70), holes = { square(40, 60) }, color = '#f00' }\n"
                "obstacle { center = vec(0, 10), radius = 8, color = '#f00' }",
                0);
    red_ink(&studio, 1);
    assert_int_equal(canvas_row(&studio.canvas, 50)[35], 0xffff0000);
    assert_int_equal(canvas_row(&studio.canvas, 50)[50], pixel_of(LOOK_DARK.ground));
    assert_int_equal(canvas_row(&studio.canvas, 10)[97], 0xffff0000);
    close_studio(&studio);
}

TEST(in_3d_a_wall_hides_what_is_behind_it) {
    Studio studio;
    open_studio(&studio,
                "world { size = vec(10, 10, 10) }\nobstacle { from = vec(0, 3), to = vec(10, 3), color = '#00f' }\n"
                "species 'ball' { radius = 1, color = '#f00' }:spawn { pos = vec(5, 5, 5) }",
                0);
    const Pixel *middle = canvas_row(&studio.canvas, SIDE / 2) + SIDE / 2;
    red_ink(&studio, 1);
    assert_true((*middle & 0xff) > (*middle >> 16 & 0xff));
    camera_orbit(&studio.stage.camera, PI, 0);
    red_ink(&studio, 1);
    assert_true((*middle & 0xff) < (*middle >> 16 & 0xff));
    close_studio(&studio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_cover_their_true_areas),
        cmocka_unit_test(specks_sprites_and_whole_shapes_agree_on_place_and_size),
        cmocka_unit_test(an_agent_glides_the_short_way_over_a_wrapping_edge),
        cmocka_unit_test(a_part_shows_only_while_its_variable_is_set),
        cmocka_unit_test(a_polygon_keeps_its_hole_and_an_obstacle_wraps),
        cmocka_unit_test(in_3d_a_wall_hides_what_is_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
