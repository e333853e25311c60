/* What the simulation shows of itself at one moment: a header, and after it sections that it finds by offset.
 * A frame never changes once made. None is dropped on the way, so sections may carry news as well as state. */
#pragma once
#include "base/color.h"
#include "base/memory.h"
#include "base/vec.h"
#include "wire/packet.h"
#include "wire/shape.h"

#include <stdint.h>

enum { HEADING_UNIT = 127, GAIT_UNIT = 65536 };

typedef struct {
    float pos[3];   /* from the frame's origin, which keeps floats exact enough in a huge world */
    float moved[3]; /* since the last frame of an earlier step, by the shortest way over wrapping edges */
    float radius;
    Color color;
    uint32_t id; /* its low bits */
    int8_t heading[3], old_heading[3];
    uint16_t shape;
    uint16_t gait;     /* how far into its stride it is */
    uint16_t switches; /* see Part */
} FrameAgent;

/* Obstacles are marks too: DISC, BOX, LINE, TERRAIN, or a POLYGON with a LOOP for each of its edges. */
typedef enum {
    MARK_LINE,    /* from a to b */
    MARK_ARROW,   /* likewise */
    MARK_RING,    /* round a, of `radius` */
    MARK_DISC,    /* likewise; a ball in 3D */
    MARK_OUTLINE, /* of the box from a to b */
    MARK_BOX,
    MARK_POLYGON, /* `count` POINTS from `first`; an obstacle in 3D rises from a.z to b.z */
    MARK_LOOP,    /* its outline */
    MARK_PATH,    /* an open line through such points, fading in from the first */
    MARK_TERRAIN, /* such points as a grid, in rows of `columns` */
    MARK_TEXT,    /* `count` bytes of LABELS from `first`, centred on a */
} MarkKind;

typedef struct {
    uint32_t kind;
    Color color; /* 0 for the theme's */
    uint32_t first, count, columns;
    float width; /* of lines, in points on the screen */
    double radius;
    Vec a, b;
} Mark;

/* All fields mixed into one grid of premultiplied 0xAARRGGBB, x first, then y, then z. */
typedef struct {
    Vec min, max;
    uint32_t cells[3];
    uint32_t smooth;
} FrameFieldImage;

typedef enum {
    FAULT_NONE,
    FAULT_RUN,     /* the scene failed and is paused */
    FAULT_RELOAD,  /* new code was refused, and the old runs on */
    FAULT_USAGE,   /* it could not open with these settings */
    FAULT_RESTART, /* new code is sound, but cannot take over the agents */
} Fault;

typedef enum {
    SECTION_AGENTS,      /* FrameAgent */
    SECTION_SHAPES,      /* Shape */
    SECTION_PARTS,       /* Part */
    SECTION_PART_POINTS, /* PartPoint */
    SECTION_FIELD_IMAGE, /* uint32_t */
    SECTION_OBSTACLES,   /* Mark */
    SECTION_SCENERY,     /* Mark: under the agents */
    SECTION_MARKS,       /* Mark: over them */
    SECTION_SENSES,      /* Mark: over them, and moving with the inspected agent */
    SECTION_POINTS,      /* Vec */
    SECTION_LABELS,      /* text */
    SECTION_SAMPLES,     /* double; news: rows of the step, the time and each measure */
    SECTION_PRINTED,     /* text; news: lines for the console, each a letter for its tone, its words and a zero */
    SECTION_REPORT,      /* parameters, panels and the inspector, encoded by scripts/wire/codec.lua */
    SECTION_FAULT,       /* the bytes of a Diagnostic, if there is a fault */
    SECTION_TIMELINE,    /* text: why no checkpoint could be made */
    SECTION_SNAPSHOT,    /* bytes; news: the answer to COMMAND_SAVE */
    SECTION_SOURCE,      /* text; news: the name of the scene that COMMAND_LOAD brought, a zero, and its code */
    SECTION_COUNT,
} Section;

typedef struct {
    uint32_t dimensions; /* 0 if the scene did not open */
    uint32_t wraps;      /* a bit for each axis */
    Vec min, max, origin;
    FrameFieldImage field_image;

    int64_t steps, agents;
    double time;
    double glide; /* seconds over which to show the agents' moves */
    double speed; /* as in COMMAND_PLAY */
    uint32_t fault;
    uint32_t stopped;   /* the scene has ended its run */
    uint64_t inspected; /* as in FrameAgent, or 0 */
    uint64_t commands;  /* how many of this viewer's it has applied */

    int64_t seed, saved_step;      /* of the run, and of SECTION_SNAPSHOT */
    int64_t first_step, last_step; /* how far COMMAND_SEEK can go */
    uint32_t seeking;              /* it has not arrived yet */
    uint32_t earlier_code;         /* it has gone back to before a reload */

    struct {
        uint64_t offset, count;
    } sections[SECTION_COUNT];
} Frame;

size_t frame_count(const Frame *frame, Section section);
const void *frame_items(const Frame *frame, Section section);

/* Checks that the sections lie inside the packet. The frame lives as long as the packet does. */
Status frame_unpack(const Packet *packet, const Frame **frame);

/* A frame in the making. All zeros is an empty one. It keeps its memory from frame to frame. */
typedef struct {
    Frame head;
    ARRAY(char) sections[SECTION_COUNT];
} Draft;

size_t draft_count(const Draft *draft, Section section);

/* Room for `count` more items, not cleared. NULL when there is no memory. */
void *draft_extend(Draft *draft, Section section, size_t count);
Status draft_append(Draft *draft, Section section, const void *items, size_t count);
void draft_truncate(Draft *draft, Section section, size_t count);

/* Leaves the draft empty. */
Status draft_pack(Draft *draft, Packet **packet);
void draft_free(Draft *draft);
