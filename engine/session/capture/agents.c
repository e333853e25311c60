/* Agents and their shapes, as a frame holds them. */
#include "script/errors.h"
#include "script/libraries.h"
#include "session/capture/capture.h"

#include <string.h>

/* scripts/scene/api/shapes.lua packs these. */
_Static_assert(sizeof(Part) == 48 && sizeof(PartPoint) == 24, "shapes are packed without padding");

/* So few agents cost nothing to send, and then a quick pan never outruns the frames. */
enum { WORTH_CULLING = 20000 };

static const double TINY_POINTS = 1.5; /* a radius on the screen */

typedef struct {
    Shape shape;
    int variables[SHAPE_MAX_SWITCHES];
    unsigned switch_count;
} Outfit;

static const char *packed_field(lua_State *lua, const char *name, size_t *size) {
    lua_getfield(lua, -1, name);
    const char *bytes = lua_tolstring(lua, -1, size);
    lua_pop(lua, 1);
    return bytes;
}

static float float_field(lua_State *lua, const char *name) {
    lua_getfield(lua, -1, name);
    float number = (float)lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}

static Outfit add_shape(Viewer *viewer, const Species *species) {
    lua_State *lua = viewer->scene->lua;
    Draft *draft = &viewer->draft;
    push_script_function(lua, "scene.api.shapes", "of_species");
    lua_pushinteger(lua, species->index + 1);
    lua_call(lua, 1, 1);
    size_t parts_size, points_size;
    const char *parts = packed_field(lua, "parts", &parts_size), *points = packed_field(lua, "points", &points_size);
    Outfit outfit = {{(uint32_t)draft_count(draft, SECTION_PARTS), (uint32_t)(parts_size / sizeof(Part)),
                      float_field(lua, "stride"), float_field(lua, "reach")}};
    for (size_t at = 0; at < parts_size; at += sizeof(Part)) {
        Part part;
        memcpy(&part, parts + at, sizeof part);
        part.first_point += (uint32_t)draft_count(draft, SECTION_PART_POINTS);
        script_check(lua, draft_append(draft, SECTION_PARTS, &part, 1));
    }
    script_check(lua, draft_append(draft, SECTION_PART_POINTS, points, points_size / sizeof(PartPoint)));
    script_check(lua, draft_append(draft, SECTION_SHAPES, &outfit.shape, 1));

    lua_getfield(lua, -1, "switches");
    for (; lua_rawgeti(lua, -1, outfit.switch_count + 1) == LUA_TSTRING; lua_pop(lua, 1))
        outfit.variables[outfit.switch_count++] = species_find(species, lua_tostring(lua, -1));
    lua_pop(lua, 3);
    return outfit;
}

static uint16_t switches_of(const Species *species, const Outfit *outfit, size_t row) {
    unsigned switches = 0;
    for (unsigned i = 0; i < outfit->switch_count; i++) {
        const Column *columns = species_column(species, outfit->variables[i], PART_KIND);
        Kind kind = (Kind)(int)column_get(columns, row);
        bool number = kind == KIND_FLOAT || kind == KIND_INTEGER;
        bool on = number ? column_get(columns + PART_X, row) != 0 : kind != KIND_NIL && kind != KIND_FALSE;
        switches |= (unsigned)on << i;
    }
    return (uint16_t)switches;
}

/* A column that can be read without asking whether it has memory. */
typedef struct {
    const double *values;
    size_t row_mask;
} Reader;

static Reader reader_of(const Species *species, int variable, int part) {
    const Column *column = species_column(species, variable, part);
    return column->now ? (Reader){column->now, SIZE_MAX} : (Reader){&column->fill, 0};
}

static double read_at(Reader reader, size_t row) { return reader.values[row & reader.row_mask]; }

static Vec read_vec(const Reader readers[3], size_t row) {
    return vec(read_at(readers[0], row), read_at(readers[1], row), read_at(readers[2], row));
}

typedef struct {
    Reader id, slot, radius, pos[3], vel[3], color_kind, color[3];
} Readers;

static Readers readers_of(const Species *species) {
    Readers readers = {reader_of(species, VAR_ID, PART_X), reader_of(species, VAR_SLOT, PART_X),
                       reader_of(species, VAR_RADIUS, PART_X), .color_kind = reader_of(species, VAR_COLOR, PART_KIND)};
    for (int a = 0; a < 3; a++) {
        readers.pos[a] = reader_of(species, VAR_POS, PART_X + a);
        readers.vel[a] = reader_of(species, VAR_VEL, PART_X + a);
        readers.color[a] = reader_of(species, VAR_COLOR, PART_X + a);
    }
    return readers;
}

static Color color_at(const World *world, const Readers *readers, size_t row) {
    if (read_at(readers->color_kind, row) != KIND_VECTOR)
        return world->palette.items[(int)read_at(readers->color[0], row)];
    return world_color(world, value_of_vec(read_vec(readers->color, row)));
}

/* Sets how far the agent has come since its trace was left. A leap that its speed cannot explain is not drawn. */
static void retrace(const Viewer *viewer, Trace *trace, const FrameAgent *agent, double speed, double stride) {
    const Space *space = &viewer->scene->world->space;
    Vec from = vec(trace->pos[0], trace->pos[1], trace->pos[2]);
    Vec moved = space_gap(space, from, vec(agent->pos[0], agent->pos[1], agent->pos[2]));
    double distance = vec_length(moved);
    bool leapt = distance > 4 * speed * viewer->elapsed + 6 * agent->radius;
    for (int a = 0; a < 3; a++) trace->moved[a] = leapt ? 0 : (float)moved.axis[a];
    memcpy(trace->old_heading, trace->heading, sizeof trace->heading);
    if (stride > 0 && !leapt) trace->gait += (uint16_t)(uint32_t)(fmod(distance / stride, 1) * GAIT_UNIT);
}

static void add_motion(const Viewer *viewer, FrameAgent *agent, Trace *trace, double speed, double stride) {
    if (trace->id != agent->id || viewer->moment - trace->moment > 1) {
        *trace = (Trace){.id = agent->id, .gait = (uint16_t)hash_mix(agent->id)};
        memcpy(trace->old_heading, agent->heading, sizeof agent->heading);
    } else if (trace->moment != viewer->moment) {
        retrace(viewer, trace, agent, speed, stride * agent->radius);
    }
    trace->moment = viewer->moment;
    memcpy(trace->pos, agent->pos, sizeof trace->pos);
    memcpy(trace->heading, agent->heading, sizeof trace->heading);
    memcpy(agent->moved, trace->moved, sizeof trace->moved);
    memcpy(agent->old_heading, trace->old_heading, sizeof trace->old_heading);
    agent->gait = trace->gait;
}

static bool in_view(const View *view, Vec pos, double reach) {
    return pos.x + reach >= view->min.x && pos.x - reach <= view->max.x && pos.y + reach >= view->min.y &&
           pos.y - reach <= view->max.y;
}

/* For one too small to show its turns or its stride. Its velocity tells how it has moved, with no trace to look up. */
static void add_plain_motion(const Viewer *viewer, FrameAgent *agent, Vec velocity) {
    for (int a = 0; a < 3; a++) agent->moved[a] = (float)(velocity.axis[a] * viewer->elapsed);
    memcpy(agent->old_heading, agent->heading, sizeof agent->heading);
}

/* Returns where its agents end. */
static FrameAgent *add_species(Viewer *viewer, const Species *species, const Outfit *outfit, FrameAgent *agent) {
    enum { AHEAD = 12 };
    const World *world = viewer->scene->world;
    const Readers readers = readers_of(species);
    const Vec origin = viewer->draft.head.origin;
    const View view = viewer->view;
    const bool crowded = world->space.dims == 2 && world_population(world) > WORTH_CULLING;
    const double tiny = crowded && view.scale > 0 ? TINY_POINTS / view.scale : 0;
    for (size_t row = 0; row < species->rows; row++) {
        Vec pos = read_vec(readers.pos, row);
        double radius = read_at(readers.radius, row);
        int64_t id = (int64_t)read_at(readers.id, row);
        if (crowded && !in_view(&view, pos, radius * outfit->shape.reach) && id != viewer->inspected.id) continue;
        if (!world_row_is_present(world, species, row)) continue;

        Vec velocity = read_vec(readers.vel, row);
        float speed = sqrtf((float)vec_dot(velocity, velocity));
        Vec heading = speed > 1e-18F ? vec_scale(velocity, HEADING_UNIT / speed)
                                     : vec_scale(species_heading(species, row, COPY_NOW), HEADING_UNIT);
        *agent = (FrameAgent){.pos = {(float)(pos.x - origin.x), (float)(pos.y - origin.y), (float)(pos.z - origin.z)},
                              .radius = (float)radius,
                              .color = color_at(world, &readers, row),
                              .id = (uint32_t)id,
                              .heading = {(int8_t)heading.x, (int8_t)heading.y, (int8_t)heading.z},
                              .shape = (uint16_t)species->index,
                              .switches = switches_of(species, outfit, row)};
        if (radius < tiny) {
            add_plain_motion(viewer, agent++, velocity);
            continue;
        }
        Trace *traces = viewer->traces.items;
        __builtin_prefetch(&traces[(int64_t)read_at(readers.slot, MIN(row + AHEAD, species->rows - 1))], 1);
        add_motion(viewer, agent++, &traces[(int64_t)read_at(readers.slot, row)], speed, outfit->shape.stride);
    }
    return agent;
}

void capture_agents(Viewer *viewer) {
    lua_State *lua = viewer->scene->lua;
    const World *world = viewer->scene->world;
    script_check(lua, ARRAY_RESERVE(viewer->traces, world->slots.count));
    for (; viewer->traces.count < world->slots.count; viewer->traces.count++)
        viewer->traces.items[viewer->traces.count] = (Trace){0};
    for (size_t i = 0; i < MIN(world->species.count, UINT16_MAX); i++) {
        const Species *species = world_species(world, i);
        Outfit outfit = add_shape(viewer, species);
        size_t before = draft_count(&viewer->draft, SECTION_AGENTS);
        FrameAgent *room = draft_extend(&viewer->draft, SECTION_AGENTS, species->rows);
        if (!room) script_check(lua, FAIL_NO_MEMORY());
        draft_truncate(&viewer->draft, SECTION_AGENTS,
                       before + (size_t)(add_species(viewer, species, &outfit, room) - room));
    }
}
