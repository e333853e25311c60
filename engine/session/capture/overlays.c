/* Marks that show on request: where agents have been, and the cells of the index. */
#include "session/capture/capture.h"

enum { MAX_TRAILS = 500, MAX_CELL_BOXES = 1200, MAX_CELL_LINES = 600, MAX_INDEX_LINES = 40000 };

static const double TRAIL_INTERVAL = 0.1, MIN_CELL_POINTS = 5;
static const Color CELL_COLOR = 0x8b98b050;

static Status add_path(Draft *draft, const Vec *points, size_t count, Color color) {
    if (count < 2) return STATUS_OK;
    Mark path = {MARK_PATH, (color & 0xffffff00) | 0xa0, (uint32_t)draft_count(draft, SECTION_POINTS), (uint32_t)count,
                 .width = 1.2F};
    TRY(draft_append(draft, SECTION_POINTS, points, count));
    return draft_append(draft, SECTION_SCENERY, &path, 1);
}

/* The trail leads back from the agent, as far as a wrapping edge. */
static Status add_trail(Viewer *viewer, Trail *trail, const Species *species, size_t row, bool lengthen) {
    const World *world = viewer->scene->world;
    Vec pos = species_vec(species, VAR_POS, row), points[TRAIL_POINTS];
    int64_t id = species_agent(species, row).id;
    if (trail->id != id) *trail = (Trail){.id = id};
    if (lengthen || trail->count == 0) trail->points[trail->count++ % TRAIL_POINTS] = pos;
    size_t first = TRAIL_POINTS;
    for (uint32_t back = 1; back <= MIN(trail->count, TRAIL_POINTS); back++) {
        Vec point = trail->points[(trail->count - back) % TRAIL_POINTS];
        if (!vec_equal(space_gap(&world->space, pos, point), vec_sub(point, pos))) break;
        pos = points[--first] = point;
    }
    Color color = world_color(world, species_get(species, VAR_COLOR, row, COPY_NOW));
    return add_path(&viewer->draft, points + first, TRAIL_POINTS - first, color);
}

/* In a crowd only some agents leave one, or the trails would hide each other. The last is the inspected agent's. */
Status capture_trails(Viewer *viewer) {
    const World *world = viewer->scene->world;
    if (!(viewer->extras & EXTRA_TRAILS)) {
        viewer->trails.count = 0;
        return STATUS_OK;
    }
    TRY(ARRAY_RESERVE(viewer->trails, MAX_TRAILS + 1));
    while (viewer->trails.count <= MAX_TRAILS) viewer->trails.items[viewer->trails.count++].id = 0;
    uint32_t stride = 1;
    while (world->slots.count > (size_t)stride * MAX_TRAILS) stride *= 2;
    bool lengthen = world_time(world) >= viewer->trail_time + TRAIL_INTERVAL * 0.99;
    if (lengthen) viewer->trail_time = world_time(world);
    for (size_t i = 0; i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        for (size_t row = 0; row < species->rows; row++) {
            Agent agent = species_agent(species, row);
            bool sampled = (agent.slot & (stride - 1)) == 0;
            if ((!sampled && agent.id != viewer->inspected.id) || species_is_away(species, row)) continue;
            TRY(add_trail(viewer, &viewer->trails.items[sampled ? agent.slot / stride : MAX_TRAILS], species, row,
                          lengthen));
        }
    }
    return STATUS_OK;
}

static Status add_cell_lines(Viewer *viewer, const Grid *grid) {
    for (int a = 0; a < 2; a++) {
        double cell = 1 / grid->axes[a].per_length, size = grid->space.size.axis[a];
        double first = ceil(MAX(viewer->view.min.axis[a], 0) / cell), end = MIN(viewer->view.max.axis[a], size);
        if (cell * viewer->view.scale < MIN_CELL_POINTS) return STATUS_OK;
        for (int i = 0; i < MAX_CELL_LINES && (first + i) * cell < end; i++) {
            Mark line = {MARK_LINE, CELL_COLOR, .width = 1, .b = grid->space.size};
            line.a.axis[a] = line.b.axis[a] = (first + i) * cell;
            TRY(draft_append(&viewer->draft, SECTION_SCENERY, &line, 1));
        }
    }
    return STATUS_OK;
}

/* A whole lattice in 3D would be a fog, so only cells that hold agents show. Rows are still nearly in their order. */
static Status add_cell_boxes(Viewer *viewer, const Species *species) {
    Mark box = {MARK_OUTLINE, CELL_COLOR, .width = 1};
    for (size_t row = 0, stride = species->rows / MAX_CELL_BOXES + 1; row < species->rows; row += stride) {
        Vec pos = species_vec(species, VAR_POS, row), last = box.b;
        for (int a = 0; a < 3; a++) {
            double per_length = species->grid.axes[a].per_length, cell = floor(pos.axis[a] * per_length);
            box.a.axis[a] = cell / per_length;
            box.b.axis[a] = MIN((cell + 1) / per_length, species->grid.space.size.axis[a]);
        }
        if (!vec_equal(box.b, last)) TRY(draft_append(&viewer->draft, SECTION_SCENERY, &box, 1));
    }
    return STATUS_OK;
}

typedef struct {
    Viewer *viewer;
    Section section;
    Mark style;
    size_t lines;
    Status status;
} Outlining;

static bool add_index_line(void *context, Vec from, Vec to) {
    Outlining *job = context;
    job->style.a = from;
    job->style.b = to;
    job->status = draft_append(&job->viewer->draft, job->section, &job->style, 1);
    return job->status == STATUS_OK && ++job->lines < MAX_INDEX_LINES;
}

Status capture_index(Viewer *viewer, const Species *species, Section section, Mark style) {
    Outlining job = {viewer, section, style};
    index_outline(&species->lookup, add_index_line, &job);
    return job.status;
}

/* Each species has an index of its own. This shows the fullest. */
Status capture_cells(Viewer *viewer) {
    const World *world = viewer->scene->world;
    const Species *fullest = NULL;
    for (size_t i = 0; i < world->species.count && viewer->extras & EXTRA_CELLS; i++) {
        const Species *species = world_species(world, i);
        if (species->grid.count > (fullest ? fullest->grid.count : 0)) fullest = species;
    }
    if (!fullest) return STATUS_OK;
    if (fullest->lookup.kind != INDEX_GRID)
        return capture_index(viewer, fullest, SECTION_SCENERY, (Mark){MARK_LINE, CELL_COLOR, .width = 1});
    return world->space.dims == 3 ? add_cell_boxes(viewer, fullest) : add_cell_lines(viewer, &fullest->grid);
}
