/* Keeps the nearest few of the rows that are offered to it. Equal distances go by id, so the order of offers does not
 * show. */
#pragma once
#include "sim/index/grid.h"

typedef struct {
    double distance, id;
} Nearness;

typedef struct {
    const Space *space;
    Points points;
    Vec center;
    size_t most, count;
    uint32_t *rows; /* room for `most`; a heap with the farthest first, until it is sorted */
    Nearness limit; /* only what ranks before this is kept */
} Ranking;

static inline bool is_nearer(Nearness a, Nearness b) {
    return a.distance < b.distance || (a.distance == b.distance && a.id < b.id);
}

static inline Ranking ranking_begin(const Space *space, Points points, Vec center, double radius, size_t most,
                                    uint32_t *rows) {
    return (Ranking){space, points, center, most, 0, rows, {most ? radius : -1, INFINITY}};
}

void ranking_offer(Ranking *ranking, uint32_t row);

/* Puts the nearest first. Nothing more may be offered. */
void ranking_sort(Ranking *ranking);
