#include "sim/query/ranking.h"

#include <assert.h>

static Nearness nearness_of(const Ranking *ranking, uint32_t row) {
    Vec gap = space_gap(ranking->space, ranking->center, points_at(&ranking->points, ranking->space->dims, row));
    return (Nearness){vec_length(gap), ranking->points.ids[row]};
}

/* Puts a row in place of the heap's first, among `count`. */
static void sift_down(const Ranking *ranking, size_t count, uint32_t row, Nearness rank) {
    uint32_t *rows = ranking->rows;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        Nearness farthest = nearness_of(ranking, rows[child]);
        if (child + 1 < count) {
            Nearness other = nearness_of(ranking, rows[child + 1]);
            if (is_nearer(farthest, other)) {
                farthest = other;
                child++;
            }
        }
        if (is_nearer(farthest, rank)) break;
        rows[at] = rows[child];
    }
    rows[at] = row;
}

static void sift_up(const Ranking *ranking, size_t at, uint32_t row, Nearness rank) {
    uint32_t *rows = ranking->rows;
    for (; at && is_nearer(nearness_of(ranking, rows[(at - 1) / 2]), rank); at = (at - 1) / 2)
        rows[at] = rows[(at - 1) / 2];
    rows[at] = row;
}

void ranking_offer(Ranking *ranking, uint32_t row) {
    assert(row < ranking->points.count);
    Nearness rank = nearness_of(ranking, row);
    if (!is_nearer(rank, ranking->limit)) return;
    if (ranking->count < ranking->most)
        sift_up(ranking, ranking->count++, row, rank);
    else
        sift_down(ranking, ranking->count, row, rank);
    if (ranking->count == ranking->most) ranking->limit = nearness_of(ranking, ranking->rows[0]);
}

void ranking_sort(Ranking *ranking) {
    for (size_t left = ranking->count; left > 1; left--) {
        uint32_t farthest = ranking->rows[0], last = ranking->rows[left - 1];
        sift_down(ranking, left - 1, last, nearness_of(ranking, last));
        ranking->rows[left - 1] = farthest;
    }
}
