/* Runs a flock round a pillar, and draws it in the terminal.
 *
 *     cc embed.c $(pkg-config --cflags --libs throng) -o embed
 *     ./embed "$(pkg-config --variable=scenes throng)/flock.lua"
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

enum { BIRDS = 400, COLUMNS = 72, ROWS = 20 };

static void check(ThrongStatus status) {
    if (status == THRONG_OK) return;
    fprintf(stderr, "%s\n", throng_error());
    exit(1);
}

static char arrow(ThrongVec way) {
    if (way.x * way.x > way.y * way.y) return way.x > 0 ? '>' : '<';
    return way.y > 0 ? 'v' : '^';
}

int main(int count, char **words) {
    ThrongWorld *world;
    ThrongOptions options = throng_default_options();
    options.params = &(ThrongParam){"birds", "400"};
    options.param_count = 1;
    check(throng_open_file(&world, count > 1 ? words[1] : "flock.lua", &options));

    ThrongVec size = throng_state(world).size;
    check(throng_add_ball(world, (ThrongVec){size.x / 2, size.y / 2, 0}, 15, NULL));
    check(throng_set_param_number(world, "sight", 5));
    check(throng_step(world, 600));

    ThrongVec positions[BIRDS], headings[BIRDS];
    size_t birds;
    check(throng_read_agents(world, "bird", &(ThrongAgents){BIRDS, .positions = positions, .headings = headings},
                             &birds));
    throng_close(world);

    char screen[ROWS + 1][COLUMNS + 1]; /* a bird may be exactly on the far edge */
    memset(screen, ' ', sizeof screen);
    for (size_t i = 0; i < birds && i < BIRDS; i++)
        screen[(int)(positions[i].y / size.y * ROWS)][(int)(positions[i].x / size.x * COLUMNS)] = arrow(headings[i]);
    for (int row = 0; row < ROWS; row++) printf("%.*s\n", COLUMNS, screen[row]);
    printf("%zu birds\n", birds);
    return 0;
}
