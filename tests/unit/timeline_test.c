/* Rewinding, saving and loading, through the commands and frames that the window uses. */
#define _GNU_SOURCE
#include "base/bytes.h"
#include "base/limits.h"
#include "session/session.h"
#include "session/timeline.h"
#include "unit.h"
#include "wire/frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SCENE[] = "world { size = vec(40, 40), wrap = true }\n"
                            "param 'pull' { default = 1 }\n"
                            "local Dot, turns, fail_at = species 'dot' { vars = { turns = 0 } }, 0, -1\n"
                            "function scene.setup() for _ = 1, 300 do Dot:spawn { speed = 3 } end end\n"
                            "function Dot:step()\n"
                            "  self.turns = turns\n"
                            "  local other, offset = self:nearest(3)\n"
                            "  if other then self.heading = self.heading + offset * params.pull * math.random() end\n"
                            "end\n"
                            "function scene.update()\n"
                            "  turns = turns + 1\n"
                            "  if world.steps == fail_at then error 'on purpose' end\n"
                            "  turns = turns + 1\n"
                            "end\n"
                            "button('Add', function() Dot:spawn {} end)\n"
                            "button('Break', function() Dot:spawn {} fail_at = world.steps + 2 error 'too' end)\n"
                            "measure('dots', function() return Dot:count() end)\n";

enum { MAX_STEPS = 64 };

typedef struct {
    Session *session;
    Viewer *viewer;
    Packet *packet;
    const Frame *frame;
    uint64_t hashes[MAX_STEPS];
} Client;

static void send(Client *client, Command command) {
    Packet *packet;
    assert_int_equal(command_pack(&command, &packet), STATUS_OK);
    assert_int_equal(command_unpack(packet, &command), STATUS_OK);
    session_apply(client->session, &command);
    packet_free(packet);
}

static void send_text(Client *client, CommandKind kind, const char *name, const char *text) {
    send(client, (Command){kind, 1, .name = name, .text = text, .text_size = strlen(text)});
}

/* The frame that shows all that was sent. */
static const Frame *look(Client *client) {
    do {
        packet_free(client->packet);
        send(client, (Command){COMMAND_SHOW, EXTRA_HASH});
        send(client, (Command){COMMAND_READY});
        session_advance(client->session);
        client->packet = session_frame(client->session, client->viewer);
        assert_non_null(client->packet);
        assert_int_equal(frame_unpack(client->packet, &client->frame), STATUS_OK);
    } while (client->frame->seeking);
    return client->frame;
}

static const char *find_in(const Frame *frame, Section section, const char *text) {
    return memmem(frame_items(frame, section), frame_count(frame, section), text, strlen(text));
}

static void assert_no_fault(const Frame *frame) {
    Diagnostic reason;
    if (diagnostic_unpack(frame_items(frame, SECTION_FAULT), frame_count(frame, SECTION_FAULT), &reason))
        fail_msg("%s", diagnostic_words(&reason, (char[MESSAGE_SIZE]){0}));
    assert_int_equal(frame->fault, FAULT_NONE);
}

static uint64_t hash_now(Client *client) {
    const char *key = find_in(look(client), SECTION_REPORT, "hash\5\20");
    assert_non_null(key);
    char digits[17] = {0};
    return strtoull(memcpy(digits, key + strlen("hash") + 5, 16), NULL, 16);
}

static void note_hash(Client *client) {
    uint64_t hash = hash_now(client);
    client->hashes[client->frame->steps] = hash;
}

static void step(Client *client, int count) {
    while (count--) {
        note_hash(client);
        send(client, (Command){COMMAND_STEP});
    }
    note_hash(client);
}

/* The tags of scripts/wire/codec.lua. */
enum { INTEGER = 3, STRING = 5, TABLE, END };

static void add_string(Bytes *message, const char *text) {
    put_raw(message, (const char[]){STRING, (char)strlen(text), 0, 0, 0}, 5);
    put_raw(message, text, strlen(text));
}

static void add_integer(Bytes *message, uint64_t integer) {
    put_count(message, INTEGER);
    put_word(message, integer);
}

/* Every message also has these numbers, of which its handler reads those that it needs. */
static void tell(Client *client, uint64_t number, const char *const *strings) {
    Bytes message = {0};
    put_count(&message, TABLE);
    for (; *strings; strings++) add_string(&message, *strings);
    for (const char *const *key = (const char *const[]){"id", "agent", "radius", NULL}; *key; key++) {
        add_string(&message, *key);
        add_integer(&message, number);
    }
    add_string(&message, "pos");
    put_count(&message, TABLE);
    for (uint64_t axis = 1; axis <= 2; axis++) {
        add_integer(&message, axis);
        add_integer(&message, number);
    }
    put_raw(&message, (const char[]){END, END}, 2);
    send(client, (Command){COMMAND_MESSAGE, .text = message.items, .text_size = message.count});
    ARRAY_FREE(message);
}

#define TELL(client, number, ...) tell(client, number, (const char *const[]){"kind", __VA_ARGS__, NULL})

static void seek(Client *client, int64_t step) {
    send(client, (Command){COMMAND_SEEK, step});
    assert_int_equal(look(client)->steps, step);
}

/* By leaps in both directions, and then by playing from the start. */
static void assert_repeats(Client *client) {
    int64_t first = look(client)->first_step, last = client->frame->last_step;
    for (int64_t i = 0; i <= last - first; i++) {
        int64_t goal = first + i * 67 % (last - first + 1);
        seek(client, goal);
        assert_int_equal(hash_now(client), client->hashes[goal]);
    }
    seek(client, first);
    for (int64_t at = first + 1; at <= last; at++) {
        send(client, (Command){COMMAND_STEP});
        assert_int_equal(hash_now(client), client->hashes[at]);
        assert_no_fault(client->frame);
    }
    assert_int_equal(client->frame->last_step, last);
}

static int begin(void **state) {
    Client *client = *state = memory_new(1, sizeof *client);
    assert_int_equal(session_create(&client->session, &(SceneOptions){.threads = 1}), STATUS_OK);
    assert_int_equal(session_join(client->session, SENDER_LOCAL, &client->viewer), STATUS_OK);
    return 0;
}

static int end(void **state) {
    Client *client = *state;
    session_destroy(client->session);
    packet_free(client->packet);
    memory_free(client);
    limit_set(LIMIT_MEMORY, 0);
    return 0;
}

static Client *open_scene(void **state, const char *text) {
    send_text(*state, COMMAND_OPEN, "scene.lua", text);
    assert_no_fault(look(*state));
    return *state;
}

static void commands_are_repeated(void **state) {
    Client *client = open_scene(state, SCENE);
    step(client, 2);
    send_text(client, COMMAND_PARAM, "pull", "4");
    step(client, 2);
    TELL(client, 0, "button", "name", "Add");
    TELL(client, 7, "inspect");
    TELL(client, 0, "edit", "name", "speed", "value", "9");
    step(client, 2);
    TELL(client, 8, "inspect");
    TELL(client, 0, "console", "text", "it:die()");
    step(client, 2);
    TELL(client, 5, "tool", "name", "Remove", "phase", "press");
    step(client, 2);
    TELL(client, 10, "tool", "name", "Add", "phase", "press");
    step(client, 1);
    TELL(client, 9, "inspect");
    assert_repeats(client);
    assert_int_equal(client->frame->first_step, 0);
    assert_int_equal(client->frame->inspected, 9);
}

static void a_change_in_the_past_begins_another_future(void **state) {
    Client *client = open_scene(state, SCENE);
    step(client, 5);
    TELL(client, 0, "button", "name", "Add");
    step(client, 3);
    uint64_t forsaken = client->hashes[8];
    seek(client, 3);
    TELL(client, 4, "inspect");
    assert_int_equal(look(client)->last_step, 8);
    send_text(client, COMMAND_PARAM, "pull", "2");
    assert_int_equal(look(client)->last_step, 3);
    step(client, 5);
    assert_int_equal(client->frame->agents, 300);
    assert_int_not_equal(client->hashes[8], forsaken);
    assert_repeats(client);
}

static void what_failed_is_not_run_again(void **state) {
    Client *client = open_scene(state, SCENE);
    step(client, 2);
    TELL(client, 0, "button", "name", "Break");
    step(client, 2);
    assert_int_equal(client->frame->fault, FAULT_RUN);
    step(client, 3);
    assert_repeats(client);
}

static void reloads_and_typed_functions_are_repeated(void **state) {
    Client *client = open_scene(state, SCENE);
    char changed[sizeof SCENE + 200];
    snprintf(changed, sizeof changed, "%s%s", SCENE, "function scene.update() turns = turns * 3 % 101 end");
    char *vars = strstr(changed, "{ turns = 0 }");
    for (const char *more = "{turns=0,a=1}"; *more; more++) *vars++ = *more;
    step(client, 2);
    TELL(client, 0, "console", "text", "function Dot:step() self.turns = turns + self.turns end");
    step(client, 2);
    send_text(client, COMMAND_RELOAD, "scene.lua", changed);
    step(client, 3);
    assert_no_fault(client->frame);
    assert_repeats(client);
    assert_false(client->frame->earlier_code);

    seek(client, 3);
    assert_true(client->frame->earlier_code);
    send(client, (Command){COMMAND_STEP});
    send_text(client, COMMAND_RELOAD, "scene.lua", changed);
    for (int i = 0; i < 3; i++) send(client, (Command){COMMAND_STEP});
    assert_int_equal(hash_now(client), client->hashes[7]);
}

static void a_refused_snapshot_leaves_the_world_as_it_was(void **state) {
    Client *client = open_scene(state, SCENE);
    step(client, 3);
    send(client, (Command){COMMAND_SAVE});
    Bytes saved = {0};
    look(client);
    put_raw(&saved, frame_items(client->frame, SECTION_SNAPSHOT), frame_count(client->frame, SECTION_SNAPSHOT));
    step(client, 3);

    send(client, (Command){COMMAND_LOAD, .name = "cut", .text = saved.items, .text_size = saved.count - 1});
    assert_int_equal(hash_now(client), client->hashes[6]);
    assert_non_null(find_in(client->frame, SECTION_PRINTED, "cut: this snapshot is cut short"));
    assert_repeats(client);

    send(client, (Command){COMMAND_LOAD, .name = "whole", .text = saved.items, .text_size = saved.count});
    assert_int_equal(hash_now(client), client->hashes[3]);
    assert_non_null(find_in(client->frame, SECTION_SOURCE, SCENE));
    assert_int_equal(client->frame->first_step, 3);
    for (int i = 0; i < 3; i++) send(client, (Command){COMMAND_STEP});
    assert_int_equal(hash_now(client), client->hashes[6]);
    ARRAY_FREE(saved);
}

/* Each failure forces a checkpoint of a megabyte, and the budget holds about five. */
static void the_oldest_times_go_when_the_budget_is_spent(void **state) {
    limit_set(LIMIT_MEMORY, 48 << 20);
    Client *client = open_scene(state, "ballast = ('x'):rep(2^20) local Dot = species 'dot' {}\n"
                                       "button('Break', function() Dot:spawn { speed = 1 } error 'on purpose' end)");
    for (int i = 0; i < 12; i++) {
        TELL(client, 0, "button", "name", "Break");
        step(client, 2);
    }
    assert_in_range(client->frame->first_step, 12, 20);
    assert_repeats(client);
}

static Status replace_scene(void *scene, Scene *restored) {
    scene_close(*(Scene **)scene);
    *(Scene **)scene = restored;
    return STATUS_OK;
}

/* A command that is said to have taken an hour is always followed by a checkpoint. */
static void checkpoints_are_thinned_to_fit_the_budget(void **state) {
    enum { STEPS = 40, LIMIT = 48 << 20 };
    static const char HEAVY[] = "ballast = ('x'):rep(2^19) param 'pace' { default = 1 } local Dot = species 'dot' {}\n"
                                "function scene.update() Dot:spawn { speed = params.pace } end";
    limit_set(LIMIT_MEMORY, LIMIT);
    SceneOptions options = {.threads = 1};
    Scene *scene;
    assert_int_equal(scene_open(&scene, &(SceneSource){"heavy.lua", HEAVY, strlen(HEAVY)}, &options), STATUS_OK);
    Timeline timeline = {&scene, &options, replace_scene, &scene};
    timeline_restart(&timeline);
    uint64_t hashes[STEPS], hash;
    for (int at = 0; at < STEPS; at++) {
        assert_int_equal(scene_hash(scene, &hashes[at]), STATUS_OK);
        assert_int_equal(timeline_step(&timeline), STATUS_OK);
        timeline_add_command(&timeline, &(Command){COMMAND_PARAM, .name = "pace", .text = "1", .text_size = 1},
                             (Agent){0}, 3600);
        assert_true(timeline.bytes <= LIMIT / 8);
    }
    assert_true(timeline.bytes > LIMIT / 10);
    for (int at = STEPS - 1; at >= 0; at -= 3) {
        assert_int_equal(timeline_seek(&timeline, at), STATUS_OK);
        assert_in_range(at - scene_world(scene)->steps, 0, STEPS / 4);
        while (timeline.seeking) assert_int_equal(timeline_catch_up(&timeline), STATUS_OK);
        assert_int_equal(scene_hash(scene, &hash), STATUS_OK);
        assert_int_equal(hash, hashes[at]);
    }
    timeline_free(&timeline);
    scene_close(scene);
}

static void a_scene_that_cannot_be_saved_runs_on_and_says_why(void **state) {
    Client *client = open_scene(state, "story = coroutine.create(print)");
    step(client, 2);
    send(client, (Command){COMMAND_SEEK, 0});
    assert_int_equal(look(client)->steps, 2);
    assert_no_fault(client->frame);
    assert_non_null(find_in(client->frame, SECTION_TIMELINE, "the global story is a coroutine"));
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(commands_are_repeated),
        CASE(a_change_in_the_past_begins_another_future),
        CASE(what_failed_is_not_run_again),
        CASE(reloads_and_typed_functions_are_repeated),
        CASE(a_refused_snapshot_leaves_the_world_as_it_was),
        CASE(the_oldest_times_go_when_the_budget_is_spent),
        CASE(checkpoints_are_thinned_to_fit_the_budget),
        CASE(a_scene_that_cannot_be_saved_runs_on_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
