#include "gfx/scene/sprites.h"

#include "base/random.h"
#include "gfx/raster/quads.h"

#include <string.h>

enum {
    SLOTS = 1 << 15,
    STORE_PIXELS = 1 << 22,
    SIDE = 64,       /* of the canvas on which a sprite is drawn */
    HEADINGS = 64,   /* steps in a turn */
    GAITS = 8,       /* steps in a stride */
    SHIFTS = 4,      /* steps in a pixel */
    SIZE_SHIFT = 19, /* keeps four bits of a float's fraction: sizes about 4% apart */
};

/* Below this radius legs are too small to see move, and coarser headings will do. */
static const double TINY_RADIUS = 3;

/* Its pixels are pairs of quads: the shape in black, then how much of the agent's colour to add. */
typedef struct {
    uint64_t key; /* 0 for a free slot */
    uint32_t first;
    int8_t left, top;
    uint8_t quads, rows;
} Sprite;

struct Sprites {
    Sprite table[SLOTS];
    size_t count, used;
    uint64_t shapes_hash;
    Canvas black, white;
    Pixel store[STORE_PIXELS];
};

/* A pose in whole steps. */
typedef struct {
    uint32_t size;
    unsigned shape, heading, gait, shift_x, shift_y, switches;
} Steps;

Status sprites_create(Sprites **sprites) {
    *sprites = memory_new(1, sizeof **sprites);
    if (!*sprites) return FAIL_NO_MEMORY();
    TRY(canvas_resize(&(*sprites)->black, SIDE, SIDE));
    return canvas_resize(&(*sprites)->white, SIDE, SIDE);
}

void sprites_destroy(Sprites *sprites) {
    if (!sprites) return;
    canvas_free(&sprites->black);
    canvas_free(&sprites->white);
    memory_free(sprites);
}

static void forget(Sprites *sprites) {
    memset(sprites->table, 0, sizeof sprites->table);
    sprites->count = sprites->used = 0;
}

void sprites_begin(Sprites *sprites, const Frame *frame) {
    const char *start = frame_items(frame, SECTION_SHAPES);
    const PartPoint *end =
        (const PartPoint *)frame_items(frame, SECTION_PART_POINTS) + frame_count(frame, SECTION_PART_POINTS);
    uint64_t hash = hash_bytes(0, start, (size_t)((const char *)end - start));
    if (hash != sprites->shapes_hash) forget(sprites);
    sprites->shapes_hash = hash;
}

/* Headings are measured along a diamond instead of a circle, which needs no arc tangent. */
static unsigned heading_step(Vec ahead, unsigned coarseness) {
    double across = ahead.x / (fabs(ahead.x) + fabs(ahead.y) + 1e-30);
    double turn = ahead.y >= 0 ? 1 - across : 3 + across;
    return (unsigned)(turn * HEADINGS / 4 + coarseness / 2.0) & (HEADINGS - coarseness);
}

static Point heading_of_step(unsigned step) {
    double turn = step * 4.0 / HEADINGS, x = turn < 2 ? 1 - turn : turn - 3, y = (1 - fabs(x)) * (turn < 2 ? 1 : -1);
    return (Point){x / hypot(x, y), y / hypot(x, y)};
}

static Area inked_area(const Canvas *canvas, Area within) {
    Area area = {SIDE, SIDE, 0, 0};
    for (int y = within.top; y < within.bottom; y++)
        for (int x = within.left; x < within.right; x++)
            if (canvas_row(canvas, y)[x] >> 26)
                area = (Area){MIN(area.left, x), MIN(area.top, y), MAX(area.right, x + 1), y + 1};
    return area.right ? area : (Area){0};
}

static void draw_sprite(Sprites *sprites, Sprite *sprite, const Frame *frame, const Steps *steps) {
    const Shape *shape = (const Shape *)frame_items(frame, SECTION_SHAPES) + steps->shape;
    uint32_t bits = steps->size << SIZE_SHIFT;
    float radius;
    memcpy(&radius, &bits, sizeof radius);
    Point at = {SIDE / 2.0 + (double)steps->shift_x / SHIFTS, SIDE / 2.0 + (double)steps->shift_y / SHIFTS};
    Pose pose = pose_flat(at, heading_of_step(steps->heading), radius);
    pose.gait = (double)steps->gait / GAITS;
    pose.switches = steps->switches;
    pose.color = 0x000000ff;
    figure_paint(&sprites->black, frame, shape, &pose);
    pose.color = 0xffffffff;
    figure_paint(&sprites->white, frame, shape, &pose);

    double reach = shape->reach * radius + 2;
    Area touched = canvas_touched(&sprites->black, at.x - reach, at.y - reach, at.x + reach, at.y + reach);
    Area area = inked_area(&sprites->black, touched);
    *sprite = (Sprite){sprite->key,
                       (uint32_t)sprites->used,
                       (int8_t)(area.left - SIDE / 2),
                       (int8_t)(area.top - SIDE / 2),
                       (uint8_t)((area.right - area.left + QUAD - 1) / QUAD),
                       (uint8_t)(area.bottom - area.top)};
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x += QUAD, sprites->used += (size_t)2 * QUAD) {
            Quad black = QUAD_AT(canvas_row(&sprites->black, y) + x),
                 white = QUAD_AT(canvas_row(&sprites->white, y) + x);
            Quad tint = (white & 0xff) - (black & 0xff);
            QUAD_AT(sprites->store + sprites->used) = black;
            QUAD_AT(sprites->store + sprites->used + QUAD) = tint;
        }
    canvas_fill(&sprites->black, touched, 0);
    canvas_fill(&sprites->white, touched, 0);
}

static const Sprite *find_sprite(Sprites *sprites, const Frame *frame, const Steps *steps) {
    uint64_t key = (uint64_t)steps->size << 40 | (uint64_t)steps->shape << 24 | steps->switches << 16 |
                   steps->heading << 8 | steps->gait << 4 | steps->shift_x << 2 | steps->shift_y;
    if (sprites->count > SLOTS / 2 || sprites->used > STORE_PIXELS - 2 * SIDE * SIDE) forget(sprites);
    for (size_t slot = hash_mix(key);; slot++) {
        Sprite *sprite = &sprites->table[slot % SLOTS];
        if (sprite->key == key) return sprite;
        if (sprite->key) continue;
        sprite->key = key;
        sprites->count++;
        draw_sprite(sprites, sprite, frame, steps);
        return sprite;
    }
}

static inline Quad stamped(Quad under, const Pixel *pair, Quad color) {
    return quad_over(under, QUAD_AT(pair) + quad_scale(color, QUAD_AT(pair + QUAD)));
}

static void stamp_clipped(Canvas *canvas, const Pixel *pairs, Area area, Quad color) {
    Area clip = canvas->clip;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x += QUAD, pairs += (size_t)2 * QUAD)
            for (int i = 0; i < QUAD; i++) {
                if (y < clip.top || y >= clip.bottom || x + i < clip.left || x + i >= clip.right) continue;
                Pixel *pixel = canvas_row(canvas, y) + x + i;
                *pixel = stamped(quad_all(*pixel), pairs, color)[i];
            }
}

void sprites_stamp(Sprites *sprites, Canvas *canvas, const Frame *frame, unsigned shape, const Pose *pose) {
    const Shape *outline = (const Shape *)frame_items(frame, SECTION_SHAPES) + shape;
    bool tiny = pose->radius < TINY_RADIUS;
    float radius = (float)pose->radius;
    uint32_t bits;
    memcpy(&bits, &radius, sizeof bits);
    /* The margin keeps these positive, so that they round down. */
    unsigned coarse = tiny ? 0 : 1;
    unsigned fine_x = (unsigned)((pose->at.x + SIDE) * SHIFTS + 0.5 + coarse / 2.0) & ~coarse;
    unsigned fine_y = (unsigned)((pose->at.y + SIDE) * SHIFTS + 0.5 + coarse / 2.0) & ~coarse;
    Steps steps = {.size = (bits + (1U << (SIZE_SHIFT - 1))) >> SIZE_SHIFT,
                   .shape = shape,
                   .heading = heading_step(pose->axes[0], tiny ? 2 : 1),
                   .gait = tiny || outline->stride == 0 ? 0 : (unsigned)(pose->gait * GAITS + 0.5) % GAITS,
                   .shift_x = fine_x % SHIFTS,
                   .shift_y = fine_y % SHIFTS,
                   .switches = pose->switches};
    const Sprite *sprite = find_sprite(sprites, frame, &steps);

    int left = (int)(fine_x / SHIFTS) - SIDE + sprite->left, top = (int)(fine_y / SHIFTS) - SIDE + sprite->top;
    Area area = {left, top, left + sprite->quads * QUAD, top + sprite->rows}, clip = canvas->clip;
    const Pixel *pairs = sprites->store + sprite->first;
    Quad color = quad_all(pose->color >> 8);
    if (area.left < clip.left || area.top < clip.top || area.right > clip.right || area.bottom > clip.bottom) {
        stamp_clipped(canvas, pairs, area, color);
        return;
    }
    for (int y = area.top; y < area.bottom; y++) {
        Pixel *row = canvas_row(canvas, y);
        for (int x = area.left; x < area.right; x += QUAD, pairs += (size_t)2 * QUAD)
            QUAD_AT(row + x) = stamped(QUAD_AT(row + x), pairs, color);
    }
}
