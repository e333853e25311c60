#include "sim/avoidance.h"

/* The share of the displacement that one step applies to an imminent collision. */
#define SIDESTEP_STIFFNESS 0.5
#define BRAKE_STIFFNESS 0.1

/* The least sidestep, as a share of the closing speed. Without one, a head-on pair would never part. */
#define NUDGE 0.02

Looker looker_at(const Species *species, size_t row) {
    return (Looker){&species->body, species_vec(species, VAR_POS, row), species_vec(species, VAR_VEL, row),
                    species_heading(species, row, COPY_NOW), species_number(species, VAR_RADIUS, row)};
}

/* Close to the paper's exp(-time^2 / horizon) at its horizon of 2.5, and the same shape at any other. */
static double imminence(double time, double horizon) {
    double x = 2.5 * (time * time) / (horizon * horizon);
    return 1 / (1 + x * (1 + x * (1. / 2 + x * (1. / 6))));
}

/* The two of a pair see opposite closing velocities, so they get opposite sides: each keeps to its own right. */
static Vec side_of(Vec closing) {
    return closing.x == 0 && closing.y == 0 ? vec(closing.z, 0, 0) : vec(closing.y, -closing.x, 0);
}

static void correct(const BodyOptions *options, Vec closing, Collision *collision) {
    double head_on = vec_dot(closing, collision->normal), least = vec_dot(closing, closing) * (NUDGE * NUDGE);
    Vec tangent = vec_add_scaled(closing, collision->normal, -head_on);
    bool nudged = vec_dot(tangent, tangent) < least;
    if (nudged)
        tangent = vec_with_length(vec_dot(tangent, tangent) > least * 1e-8 ? tangent : side_of(closing), sqrt(least));
    double stiffness = options->avoid == AVOID_BRAKE ? BRAKE_STIFFNESS : SIDESTEP_STIFFNESS;
    double weight = MIN(stiffness * options->look_every, 2) * imminence(collision->time, options->horizon);
    if (options->avoid == AVOID_BRAKE)
        tangent = vec_add_scaled(nudged ? tangent : vec(0, 0, 0), collision->normal, -head_on);
    collision->correction = vec_add_scaled(vec(0, 0, 0), tangent, weight);
}

bool foresee_agent(const Looker *looker, Vec offset, Vec other_vel, double touch, Collision *collision) {
    Vec closing = vec_sub(looker->vel, other_vel);
    double square = vec_dot(offset, offset), nearing = vec_dot(offset, closing), clear = square - touch * touch;
    double discriminant = nearing * nearing - vec_dot(closing, closing) * clear;
    double ahead = vec_dot(offset, looker->heading), view = looker->options->view_cos;
    if ((nearing <= 0) | (discriminant <= 0) | (touch <= 0) | (ahead * fabs(ahead) < view * fabs(view) * square))
        return false;
    /* This form of the root survives a closing speed near zero. Those that touch already collide now. */
    collision->time = clear > 0 ? clear / (nearing + sqrt(discriminant)) : 0;
    if (collision->time >= looker->options->horizon) return false;
    Vec between = vec_add_scaled(offset, closing, -collision->time);
    collision->normal = vec_add_scaled(vec(0, 0, 0), between, 1 / (clear > 0 ? touch : sqrt(square)));
    correct(looker->options, closing, collision);
    return true;
}

bool foresee_obstacle(const World *world, const Looker *looker, Collision *collision) {
    if (!world->obstacles.list.count || looker->options->horizon == 0) return false;
    double speed = vec_length(looker->vel), radius = MAX(looker->radius, obstacles_skin(&world->space));
    Hit hit = obstacles_cast(&world->obstacles, looker->pos, looker->vel, speed * looker->options->horizon, radius);
    if (!hit.id) return false;
    *collision = (Collision){hit.distance / speed, vec_scale(hit.normal, -1)};
    correct(looker->options, looker->vel, collision);
    collision->correction = vec_scale(collision->correction, 0.5);
    return true;
}

size_t avoidance_forecast(World *world, Agent agent, Forecast *forecasts, size_t most) {
    const Species *own = world_species(world, agent.species);
    if (!own->body.avoid || !world_alive(world, agent) || !most) return 0;
    size_t own_row = world_row(world, agent);
    Looker looker = looker_at(own, own_row);
    forecasts->other = (Agent){0};
    size_t count = foresee_obstacle(world, &looker, &forecasts->collision);
    for (size_t i = 0; i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        for (size_t row = 0; takes_part(&species->body) && row < species->rows && count < most; row++) {
            Collision collision;
            Vec offset = space_gap(&world->space, looker.pos, species_vec(species, VAR_POS, row));
            double touch = looker.radius + species_number(species, VAR_RADIUS, row);
            if (!foresee_agent(&looker, offset, species_vec(species, VAR_VEL, row), touch, &collision)) continue;
            double share = avoidance_share(1 / species_number(own, VAR_MASS, own_row),
                                           1 / species_number(species, VAR_MASS, row), species->body.avoid);
            collision.correction = vec_scale(collision.correction, share);
            forecasts[count++] = (Forecast){species_agent(species, row), collision};
        }
    }
    return count;
}
