#include "sim/avoidance.h"

/* Tuned on two groups that meet and on a crowd that walks every way (docs/motion.md). */
typedef struct {
    double stiffness; /* the share of the displacement that one step applies to an imminent collision */
    double nudge;     /* the least sidestep, as a share of the closing speed: without it a head-on pair never parts */
} Manner;

static const Manner MANNERS[] = {[AVOID_BRAKE] = {0.7, 0.02}, [AVOID_SIDESTEP] = {0.2, 0.3}};

/* How briskly it leaves another's personal space, as a share of its speed in each step. */
#define SHYNESS 0.16

Looker looker_at(const Species *species, size_t row) {
    return (Looker){&species->body, species_vec(species, VAR_POS, row), species_vec(species, VAR_VEL, row),
                    species_heading(species, row, COPY_NOW), species_number(species, VAR_RADIUS, row)};
}

/* From 1 now to 0 at the horizon. Early sidesteps turn two crossing groups aside together, so that curve is steep. */
static double imminence(const BodyOptions *options, double time) {
    double share = time / options->horizon, left = 1 - share;
    return options->avoid == AVOID_BRAKE ? left : left * left * left / (1 + 9 * share);
}

/* The two of a pair see opposite closing velocities, so they get opposite sides: each keeps to its own right. */
static Vec side_of(Vec closing) {
    return closing.x == 0 && closing.y == 0 ? vec(closing.z, 0, 0) : vec(closing.y, -closing.x, 0);
}

static void correct(const BodyOptions *options, Vec closing, Collision *collision) {
    Manner manner = MANNERS[options->avoid];
    double head_on = vec_dot(closing, collision->normal), least = head_on * head_on * (manner.nudge * manner.nudge);
    Vec way = vec_add_scaled(closing, collision->normal, -head_on);
    double square = vec_dot(way, way);
    if (square < least)
        way = vec_with_length(square > least * 1e-10 ? way : side_of(closing), sqrt(least));
    else if (options->avoid == AVOID_BRAKE)
        way = vec(0, 0, 0);
    if (options->avoid == AVOID_BRAKE) way = vec_add_scaled(way, collision->normal, -head_on);
    double weight = MIN(manner.stiffness * options->look_every, 1.5) * imminence(options, collision->time);
    collision->correction = vec_scale(way, weight);
}

bool foresee_agent(const Looker *looker, Vec offset, Vec other_vel, double touch, Collision *collision) {
    const BodyOptions *options = looker->options;
    Vec closing = vec_sub(looker->vel, other_vel);
    double space = touch * PERSONAL_SPACE, square = vec_dot(offset, offset), clear = square - space * space;
    double nearing = vec_dot(offset, closing), discriminant = nearing * nearing - vec_dot(closing, closing) * clear;
    double ahead = vec_dot(offset, looker->heading);
    bool converging = (nearing > 0) & (discriminant > 0), too_near = (clear < 0) & (square > 0);
    bool unseen = ahead * fabs(ahead) < options->view_cos * fabs(options->view_cos) * square;
    if (!(converging | too_near) | (touch <= 0) | unseen) return false;
    /* This form of the root survives a closing speed near zero. */
    *collision = (Collision){too_near ? 0 : clear / (nearing + sqrt(discriminant))};
    if (collision->time >= options->horizon) return false;
    double distance = too_near ? sqrt(square) : space;
    collision->normal = vec_scale(vec_add_scaled(offset, closing, -collision->time), 1 / distance);
    if (converging) correct(options, closing, collision);
    if (too_near) {
        double intrusion = MIN((space - distance) / (space - touch), 1);
        double push = SHYNESS * intrusion * vec_length(looker->vel) * MIN(options->look_every, 4);
        collision->correction = vec_add_scaled(collision->correction, collision->normal, -push);
    }
    return true;
}

bool foresee_obstacle(const World *world, const Looker *looker, Collision *collision) {
    if (!world->obstacles.list.count || looker->options->horizon == 0) return false;
    double speed = vec_length(looker->vel), radius = MAX(looker->radius, obstacles_skin(&world->space));
    Hit hit = obstacles_cast(&world->obstacles, looker->pos, looker->vel, speed * looker->options->horizon, radius);
    if (!hit.id) return false;
    *collision = (Collision){hit.distance / speed, vec_scale(hit.normal, -1)};
    correct(looker->options, looker->vel, collision);
    /* Braking harder than this would bounce it back. */
    if (looker->options->avoid == AVOID_BRAKE) collision->correction = vec_scale(collision->correction, 0.5);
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
