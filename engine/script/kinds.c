#include "script/kinds.h"
#include "script/api/field_library.h"
#include "script/api/obstacle_library.h"
#include "script/api/route_library.h"
#include "script/api/species_library.h"
#include "script/hash.h"

const WorldKind WORLD_KINDS[] = {
    {"Species", open_species, {"agents", save_agents, load_agents}, hash_agents},
    {NULL, open_obstacles, {"obstacles", save_obstacles, load_obstacles}},
    {"Field", open_fields, {"fields", save_fields, load_fields}, hash_fields},
    {"Route", open_routes},
};

const size_t WORLD_KIND_COUNT = COUNT_OF(WORLD_KINDS);
