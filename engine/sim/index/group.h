/* One search for a few probes that lie close together, as agents in neighbouring rows do. */
#pragma once
#include "sim/index/index.h"

enum { GROUP_LANES = 8 };

/* As index_collect for the first GROUP_LANES probes, but it empties the list, and then gives lane 0 the rows of them
 * all: rising, and each once. A row that one probe skips may be there all the same. */
Status index_collect_group(const Index *index, const Probes *probes, Candidates *found);

/* The same in a grid, given room for all its rows and padding. Returns false, having done nothing, if there are more
 * probes than a vector holds, or they touch very many runs of rows. */
WIDEST_DECLARE(bool, grid_collect_group, const Grid *grid, const Probes *probes, Candidates *found);
