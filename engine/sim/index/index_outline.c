/* Each index as lines, for people to look at. */
#include "sim/index/index.h"

typedef struct {
    IndexLine *line;
    void *context;
    const Space *space;
    bool wanted;
} Pen;

static void draw_line(Pen *pen, Vec from, Vec to) { pen->wanted = pen->wanted && pen->line(pen->context, from, to); }

/* The part of a box that lies in the world. */
static void draw_box(Pen *pen, Bounds box) {
    int dims = pen->space->dims;
    for (int a = 0; a < dims; a++) box.high.axis[a] = MIN(box.high.axis[a], pen->space->size.axis[a]);
    for (int corner = 0; corner < 1 << dims; corner++) {
        Vec from = box.low;
        for (int a = 0; a < dims; a++)
            if (corner >> a & 1) from.axis[a] = box.high.axis[a];
        for (int a = 0; a < dims; a++) {
            Vec to = from;
            to.axis[a] = box.high.axis[a];
            if (!(corner >> a & 1)) draw_line(pen, from, to);
        }
    }
}

/* The cells that hold agents. */
static void draw_grid(Pen *pen, const Grid *grid) {
    Vec last = vec(-1, -1, -1);
    for (size_t row = 0; row < grid->count && pen->wanted; row++) {
        Bounds cell = {0};
        for (int a = 0; a < grid->space.dims; a++) {
            cell.low.axis[a] = floor(grid->coarse[a].items[row] / grid->cell) * grid->cell;
            cell.high.axis[a] = cell.low.axis[a] + grid->cell;
        }
        if (!vec_equal(cell.low, last)) draw_box(pen, cell);
        last = cell.low;
    }
}

/* The children of every node, empty ones too. */
static void draw_tree(Pen *pen, const Tree *tree) {
    for (size_t i = 0; i < tree->nodes.count && pen->wanted; i++)
        for (int child = 0; child < 1 << pen->space->dims; child++) {
            Bounds box = tree_child_box(tree, &tree->nodes.items[i], child, pen->space->dims);
            if (space_holds(pen->space, box.low)) draw_box(pen, box);
        }
}

/* The piece of a patch that lies below the edge it crosses, on each axis in `sides`, and above it on the others.
 * In 3D the tiles are ruled on its floor. */
static void draw_piece(Pen *pen, const Patch *patch, int sides) {
    Bounds box = {0};
    Vec back = {0}; /* from the patch's coordinates to the world's */
    for (int a = 0; a < pen->space->dims; a++) {
        double size = pen->space->size.axis[a];
        if (sides >> a & 1 && patch->shift.axis[a] == 0) return;
        back.axis[a] = (sides >> a & 1 ? size : 0) - patch->shift.axis[a];
        box.low.axis[a] = clamp_coordinate(patch->bounds.low.axis[a] + back.axis[a], size);
        box.high.axis[a] = clamp_coordinate(patch->bounds.high.axis[a] + back.axis[a], size);
    }
    draw_box(pen, box);
    for (int a = 0; a < 2; a++)
        for (int32_t tile = 1; tile < patch->axes[a].size && pen->wanted; tile++) {
            Vec from = box.low, to = vec(box.high.x, box.high.y, box.low.z);
            from.axis[a] = to.axis[a] = (patch->axes[a].first + tile) / patch->axes[a].per_length + back.axis[a];
            if (from.axis[a] > box.low.axis[a] && from.axis[a] < box.high.axis[a]) draw_line(pen, from, to);
        }
}

static void draw_patches(Pen *pen, const TileIndex *patches) {
    for (size_t i = 0; i < patches->list.count && pen->wanted; i++)
        for (int sides = 0; sides < 1 << pen->space->dims && patches->list.items[i].members != 1; sides++)
            draw_piece(pen, &patches->list.items[i], sides);
}

void index_outline(const Index *index, IndexLine *line, void *context) {
    if (!index->grid) return;
    Pen pen = {line, context, &index->grid->space, true};
    switch (index->kind) {
    case INDEX_GRID: draw_grid(&pen, index->grid); break;
    case INDEX_TREE: draw_tree(&pen, &index->tree); break;
    default: draw_patches(&pen, &index->patches);
    }
}
