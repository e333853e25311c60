/* Mixes the fields into one picture, each over those declared before it. The picture has the cells of the finest field,
 * cut to the view, and thinned out where they are smaller than the screen can show. */
#include "session/capture/capture.h"

#include <string.h>

enum { MAX_ACROSS = 1024, MAX_ACROSS_IN_3D = 64, MARGIN = 2 };

/* Of 256. Even a full field leaves agents of its own colour visible. */
static const double MAX_OPACITY = 0.8 * 256;

/* Where a place along one axis of the picture lies in a field: between two cells, a part of the way. */
typedef struct {
    uint32_t low, high;
    double part;
} Tap;

static void frame_axis(const Viewer *viewer, const Lattice *finest, int axis, FrameFieldImage *image) {
    double side = finest->side.axis[axis], first = 0, end = finest->count[axis], most = MAX_ACROSS_IN_3D;
    if (finest->space.dims == 2 && axis < 2) {
        first = fmin(fmax(floor(viewer->view.min.axis[axis] / side) - MARGIN, 0), end - 1);
        end = fmax(fmin(ceil(viewer->view.max.axis[axis] / side) + MARGIN, end), first + 1);
        most = viewer->view.scale > 0 ? fmin(ceil((end - first) * side * viewer->view.scale), MAX_ACROSS) : MAX_ACROSS;
    }
    image->min.axis[axis] = first * side;
    image->max.axis[axis] = end * side;
    image->cells[axis] = (uint32_t)fmax(fmin(end - first, most), 1);
}

/* Between two states there is no third. */
static bool is_smooth(const Field *field) { return field->smooth && !field->color_count; }

/* Returns whether any lies between cells. */
static bool find_taps(const Field *field, const FrameFieldImage *image, int axis, Tap *taps) {
    const Lattice *lattice = field->lattice;
    double side = lattice->side.axis[axis], last = lattice->count[axis] - 1;
    double pitch = (image->max.axis[axis] - image->min.axis[axis]) / image->cells[axis];
    bool between = is_smooth(field) && pitch < side * 0.999;
    for (uint32_t i = 0; i < image->cells[axis]; i++) {
        double place = last ? (image->min.axis[axis] + (i + 0.5) * pitch) / side : 0;
        place = fmin(fmax(between ? place - 0.5 : floor(place), 0), last);
        uint32_t low = (uint32_t)place, high = (uint32_t)ceil(place);
        taps[i] = (Tap){low * lattice->stride[axis], high * lattice->stride[axis], place - low};
    }
    return between;
}

static double blend(const double *values, const Tap *const taps[3], int axis) {
    if (axis < 0) return *values;
    double low = blend(values + taps[axis]->low, taps, axis - 1);
    return taps[axis]->part ? low + (blend(values + taps[axis]->high, taps, axis - 1) - low) * taps[axis]->part : low;
}

static double greatest(const Field *field) {
    double most = 0;
    for (uint32_t cell = 0; cell < field->lattice->cells; cell++) most = MAX(most, field->values[cell]);
    return most;
}

static uint32_t mixed(uint32_t under, uint32_t over, uint32_t opacity) {
    uint32_t even = (under & 0xff00ff) * (256 - opacity) + (over & 0xff00ff) * opacity + 0x800080;
    uint32_t odd = (under >> 8 & 0xff00ff) * (256 - opacity) + (over >> 8 & 0xff00ff) * opacity + 0x800080;
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}

/* A value counts as the nearest whole number. One above all that have a colour takes the last. */
static uint32_t with_state(uint32_t under, const Field *field, double value) {
    const StateColor *state = field->colors;
    double whole = MIN(floor(value + 0.5), state[field->color_count - 1].value);
    for (size_t left = field->color_count; left > 1; left -= left / 2)
        if (state[left / 2].value <= whole) state += left / 2;
    if (state->value != whole) return under;
    Color color = state->color;
    return mixed(under, color >> 8 | 0xff000000, (uint32_t)(MAX_OPACITY * (color & 0xff) / 255 + 0.5));
}

static void lay_over(const Field *field, const FrameFieldImage *image, uint32_t *pixel) {
    double full = field->color_count ? 1 : field->full > 0 ? field->full : greatest(field);
    if (full == 0) return;
    double most = MAX_OPACITY * (field->color & 0xff) / 255, gain = most * most / full;
    uint32_t color = field->color >> 8 | 0xff000000;
    Tap columns[MAX_ACROSS], rows[MAX_ACROSS], layers[MAX_ACROSS_IN_3D];
    bool between = find_taps(field, image, 0, columns);
    between |= find_taps(field, image, 1, rows);
    between |= find_taps(field, image, 2, layers);
    for (const Tap *z = layers; z < layers + image->cells[2]; z++)
        for (const Tap *y = rows; y < rows + image->cells[1]; y++)
            for (const Tap *x = columns; x < columns + image->cells[0]; x++, pixel++) {
                double value = between ? blend(field->values, (const Tap *[]){x, y, z}, 2)
                                       : field->values[x->low + y->low + z->low];
                /* A screen's brightness goes with about the square of its numbers. */
                double square = gain * value;
                if (field->color_count)
                    *pixel = with_state(*pixel, field, value);
                else if (square >= 0.25)
                    *pixel = mixed(*pixel, color, (uint32_t)(MIN(sqrt(square), most) + 0.5));
            }
}

Status capture_fields(Viewer *viewer) {
    const World *world = viewer->scene->world;
    const Field *finest = NULL;
    for (size_t i = 0; i < world->fields.list.count; i++) {
        const Field *field = world_field(world, i);
        if (field->color && (!finest || field->lattice->cells > finest->lattice->cells)) finest = field;
    }
    if (!finest) return STATUS_OK;
    FrameFieldImage *image = &viewer->draft.head.field_image;
    image->smooth = is_smooth(finest);
    for (int a = 0; a < 3; a++) frame_axis(viewer, finest->lattice, a, image);
    size_t count = (size_t)image->cells[0] * image->cells[1] * image->cells[2];
    uint32_t *pixels = draft_extend(&viewer->draft, SECTION_FIELD_IMAGE, count);
    if (!pixels) return FAIL_NO_MEMORY();
    memset(pixels, 0, count * sizeof *pixels);
    for (size_t i = 0; i < world->fields.list.count; i++)
        if (world_field(world, i)->color) lay_over(world_field(world, i), image, pixels);
    return STATUS_OK;
}
