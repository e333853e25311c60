/* What happens where the system restricts generated code, as a filter of system calls here makes it do. */
#include "rules/native/native.h"
#include "script/scene.h"
#include "unit.h"

#ifdef __linux__
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static const char SCENE[] =
    "world { size = vec(12, 9), wrap = true }\n"
    "local Fish = species 'fish' { vars = { pull = vec() } }\n"
    "function scene.setup() for _ = 1, 90 do Fish:spawn {} end end\n"
    "function Fish:step()\n"
    "  for _, offset in self:neighbors(2) do self.pull = self.pull + offset * math.random() end\n"
    "end\n";

/* From now on, this process gets no memory that has all these permissions. */
static bool forbid(unsigned permissions) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, permissions),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, permissions, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {COUNT_OF(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static uint64_t run(bool interpret, const char **backend) {
    Scene *scene;
    SceneOptions options = {.seed = 1, .threads = 1, .interpret = interpret};
    assert_int_equal(scene_open(&scene, &(SceneSource){"fish.lua", SCENE, strlen(SCENE)}, &options), STATUS_OK);
    for (int step = 0; step < 3; step++) assert_int_equal(scene_step(scene), STATUS_OK);
    RuleReport report;
    assert_int_equal(scene_rule_report(scene, 0, &report), STATUS_OK);
    *backend = report.backend;
    uint64_t hash;
    assert_int_equal(scene_hash(scene, &hash), STATUS_OK);
    scene_close(scene);
    return hash;
}

static void code_needs_no_writable_executable_memory_and_the_batch_machine_needs_none(void **state) {
    if (!native_width() || !forbid(PROT_WRITE | PROT_EXEC)) skip();
    const char *backend;
    uint64_t interpreted = run(true, &backend);
    assert_null(backend);
    assert_int_equal(run(false, &backend), interpreted);
    assert_string_not_equal(backend, "batch");

    assert_true(forbid(PROT_EXEC));
    assert_int_equal(run(false, &backend), interpreted);
    assert_string_equal(backend, "batch");
}
#else
static void code_needs_no_writable_executable_memory_and_the_batch_machine_needs_none(void **state) { skip(); }
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_needs_no_writable_executable_memory_and_the_batch_machine_needs_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
