#include "sim/motion/avoidance.h"

/* Stands a ball at rest in for the obstacle, which the agent would meet at the same time and angle. */
bool encounters_add_obstacle(Encounters *list, const Looker *looker, const World *world, Vec pos, double radius) {
    Vec vel = vec(looker->vel[0], looker->vel[1], looker->vel[2]);
    double speed = vec_length(vel), reach = speed * looker->parts[LOOK_HORIZON];
    Hit hit = obstacles_cast(&world->obstacles, pos, vel, reach, MAX(radius, obstacles_skin(&world->space)));
    if (!hit.id) return false;
    Looker facing = *looker;
    facing.parts[LOOK_VIEW] = -INFINITY;
    facing.parts[LOOK_SHYNESS] = 0;
    facing.parts[LOOK_WEIGHT] = MIN(facing.parts[LOOK_WEIGHT], 0.75F); /* more would bounce it back */
    Vec offset = vec_add_scaled(vec_scale(vel, hit.distance / speed), hit.normal, -reach);
    encounters_add(list, &facing, offset, vec(0, 0, 0), (float)reach / PERSONAL_SPACE);
    return true;
}

/* Judges the one encounter in the list, and empties it. */
static bool foresee(Encounters *list, Agent other, float share, Forecast *forecast) {
    WIDE_CALL(encounters_judge)(list);
    list->count = 0;
    *forecast = (Forecast){other, {list->time[0]}};
    for (int a = 0; a < 3; a++) {
        forecast->collision.normal.axis[a] = list->normal[a][0];
        forecast->collision.correction.axis[a] = list->correction[a][0] * share;
    }
    return list->time[0] >= 0;
}

size_t avoidance_forecast(World *world, Agent agent, Forecast *forecasts, size_t most) {
    const Species *own = world_species(world, agent.species);
    if (!own->body.avoid || !world_alive(world, agent) || !most) return 0;
    size_t own_row = world_row(world, agent), count = 0;
    Looker looker = looker_at(own, own_row, species_vec(own, VAR_VEL, own_row));
    Vec pos = species_vec(own, VAR_POS, own_row);
    double radius = species_number(own, VAR_RADIUS, own_row);
    Encounters list = {0};
    if (encounters_add_obstacle(&list, &looker, world, pos, radius)) count += foresee(&list, (Agent){0}, 1, forecasts);
    for (size_t i = 0; i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        for (size_t row = 0; takes_part(&species->body) && row < species->rows && count < most; row++) {
            if (species_is_away(species, row)) continue;
            Vec offset = space_gap(&world->space, pos, species_vec(species, VAR_POS, row));
            Vec vel = species_vec(species, VAR_VEL, row);
            double touch = radius + species_number(species, VAR_RADIUS, row);
            double closing = vec_length(vec_sub(species_vec(own, VAR_VEL, own_row), vel));
            if (vec_length(offset) > touch * PERSONAL_SPACE + closing * own->body.horizon) continue;
            encounters_add(&list, &looker, offset, vel, (float)touch);
            float share =
                avoidance_share(inverse_mass_at(own, own_row), inverse_mass_at(species, row), species->body.avoid);
            count += foresee(&list, species_agent(species, row), share, &forecasts[count]);
        }
    }
    return count;
}
