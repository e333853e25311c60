/* One search for a few probes that lie close together, as agents in neighbouring rows do. */
#pragma once
#include "sim/index/index.h"

enum { GROUP_LANES = 8 };

/* As index_collect for the first GROUP_LANES probes, but it empties the list, and then gives lane 0 the rows of them
 * all: rising, and each once. A row that one probe skips may be there all the same. */
Status index_collect_group(const Index *index, const Probes *probes, Candidates *found);

/* Returns false, having done nothing, unless the probes lie close together and away from wrapping edges.
 * The list must have room for all the grid's rows, and padding. */
WIDEST_DECLARE(bool, grid_collect_group, const Grid *grid, const Probes *probes, Candidates *found);
