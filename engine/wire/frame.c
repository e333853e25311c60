#include "wire/frame.h"

#include <assert.h>
#include <string.h>

static const size_t ITEM_SIZES[SECTION_COUNT] = {
    [SECTION_AGENTS] = sizeof(FrameAgent),
    [SECTION_SHAPES] = sizeof(Shape),
    [SECTION_PARTS] = sizeof(Part),
    [SECTION_PART_POINTS] = sizeof(PartPoint),
    [SECTION_FIELD_IMAGE] = sizeof(uint32_t),
    [SECTION_OBSTACLES] = sizeof(Mark),
    [SECTION_SCENERY] = sizeof(Mark),
    [SECTION_MARKS] = sizeof(Mark),
    [SECTION_SENSES] = sizeof(Mark),
    [SECTION_POINTS] = sizeof(Vec),
    [SECTION_LABELS] = 1,
    [SECTION_SAMPLES] = sizeof(double),
    [SECTION_PRINTED] = 1,
    [SECTION_REPORT] = 1,
    [SECTION_FAULT] = 1,
    [SECTION_TIMELINE] = 1,
    [SECTION_SNAPSHOT] = 1,
    [SECTION_SOURCE] = 1,
};

enum { ALIGNMENT = 8 };

_Static_assert(sizeof(Frame) % ALIGNMENT == 0, "the first section follows the head");

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

size_t frame_count(const Frame *frame, Section section) { return (size_t)frame->sections[section].count; }

const void *frame_items(const Frame *frame, Section section) {
    return (const char *)frame + frame->sections[section].offset;
}

Status frame_unpack(const Packet *packet, const Frame **frame) {
    const Frame *head = (const Frame *)packet->bytes;
    bool whole = packet->size >= sizeof *head;
    for (int i = 0; whole && i < SECTION_COUNT; i++) {
        uint64_t offset = head->sections[i].offset;
        whole = offset % ALIGNMENT == 0 && offset <= packet->size &&
                head->sections[i].count <= (packet->size - offset) / ITEM_SIZES[i];
    }
    if (!whole) return FAIL(STATUS_ERROR, "a frame from the simulation is damaged");
    *frame = head;
    return STATUS_OK;
}

size_t draft_count(const Draft *draft, Section section) { return draft->sections[section].count / ITEM_SIZES[section]; }

void *draft_extend(Draft *draft, Section section, size_t count) {
    assert(section < SECTION_COUNT && draft->sections[section].count % ITEM_SIZES[section] == 0);
    size_t used = draft->sections[section].count, needed = used + count * ITEM_SIZES[section];
    if (ARRAY_RESERVE(draft->sections[section], needed + 1) != STATUS_OK) return NULL;
    draft->sections[section].count = needed;
    return draft->sections[section].items + used;
}

Status draft_append(Draft *draft, Section section, const void *items, size_t count) {
    if (count == 0) return STATUS_OK;
    void *room = draft_extend(draft, section, count);
    if (!room) return FAIL_NO_MEMORY();
    memcpy(room, items, count * ITEM_SIZES[section]);
    return STATUS_OK;
}

void draft_truncate(Draft *draft, Section section, size_t count) {
    assert(count <= draft_count(draft, section));
    draft->sections[section].count = count * ITEM_SIZES[section];
}

Status draft_pack(Draft *draft, Packet **packet) {
    size_t size = sizeof(Frame);
    for (Section i = 0; i < SECTION_COUNT; i++) {
        draft->head.sections[i].offset = size;
        draft->head.sections[i].count = draft_count(draft, i);
        size += aligned(draft->sections[i].count);
    }
    *packet = packet_new(size);
    if (*packet) memcpy((*packet)->bytes, &draft->head, sizeof(Frame));
    for (Section i = 0; i < SECTION_COUNT; i++) {
        size_t used = draft->sections[i].count;
        draft->sections[i].count = 0;
        if (!*packet || used == 0) continue;
        char *place = (*packet)->bytes + draft->head.sections[i].offset;
        memcpy(place, draft->sections[i].items, used);
        memset(place + used, 0, aligned(used) - used);
    }
    draft->head = (Frame){0};
    return *packet ? STATUS_OK : FAIL_NO_MEMORY();
}

void draft_free(Draft *draft) {
    for (int i = 0; i < SECTION_COUNT; i++) ARRAY_FREE(draft->sections[i]);
}
