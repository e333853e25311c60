#include "base/memory.h"
#include "base/os/pool.h"
#include "base/os/system.h"
#include "unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

enum { MAX_ITEMS = 1000 };

/* Plain memory, so that the thread sanitizer sees any missing order between jobs. */
typedef struct {
    int visits[MAX_ITEMS];
    size_t count, grain;
    int workers;
    pthread_t caller;
    atomic_int busy[POOL_MAX_WORKERS], faults;
} CachedAggregate;

static void visit(void *context, size_t begin, size_t end, int worker) {
    CachedAggregate *tally = context;
    if (worker < 0 || worker >= tally->workers || begin % tally->grain ||
        end != MIN(begin + tally->grain, tally->count) || begin >= end) {
        tally->faults++;
        return;
    }
    if (tally->busy[worker]++) tally->faults++;
    if ((worker == 0) != (pthread_equal(pthread_self(), tally->caller) != 0)) tally->faults++;
    if (tally->count <= tally->grain && worker != 0) tally->faults++;
    for (size_t i = begin; i < end; i++) tally->visits[i]++;
    tally->busy[worker]--;
}

static void check_job(Pool *pool, size_t count, size_t grain) {
    CachedAggregate tally = {.count = count, .grain = grain, .workers = pool_workers(pool), .caller = pthread_self()};
    pool_run(pool, count, grain, visit, &tally);
    assert_int_equal(tally.faults, 0);
    for (size_t i = 0; i < MAX_ITEMS; i++) assert_int_equal(tally.visits[i], i < count);
}

static Pool *new_pool(int workers) {
    Pool *pool;
    assert_int_equal(pool_create(&pool, workers), STATUS_OK);
    assert_int_equal(pool_workers(pool), workers);
    return pool;
}

TEST(every_item_is_visited_once_by_one_worker) {
    const size_t sizes[] = {0, 1, 2, 7, 64, 65, MAX_ITEMS};
    for (int workers = 1; workers <= 9; workers++) {
        Pool *pool = new_pool(workers);
        for (size_t count = 0; count < COUNT_OF(sizes); count++)
            for (size_t grain = 1; grain < COUNT_OF(sizes); grain++) check_job(pool, sizes[count], sizes[grain]);
        pool_destroy(pool);
    }
}

TEST(jobs_in_quick_succession_do_not_mix) {
    Pool *pool = new_pool(3);
    for (size_t i = 0; i < 2000; i++) check_job(pool, i % 23, 1 + i % 3);
    pool_destroy(pool);
}

typedef struct {
    atomic_int arrived, gave_up;
    int expected;
} Meeting;

/* Returns early only if the other workers never come, so the deadline is no measure of speed. */
static void meet(void *context, size_t begin, size_t end, int worker) {
    (void)begin, (void)end, (void)worker;
    Meeting *meeting = context;
    meeting->arrived++;
    double deadline = system_seconds() + 30;
    while (meeting->arrived < meeting->expected && system_seconds() < deadline) sched_yield();
    if (meeting->arrived < meeting->expected) meeting->gave_up++;
}

TEST(all_workers_take_part_even_after_sleeping) {
    Pool *pool = new_pool(4);
    for (int round = 0; round < 3; round++) {
        Meeting meeting = {.expected = 4};
        pool_run(pool, 4, 1, meet, &meeting);
        assert_int_equal(meeting.gave_up, 0);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    pool_destroy(pool);
}

TEST(the_largest_pool_works) {
    Pool *pool = new_pool(POOL_MAX_WORKERS);
    check_job(pool, MAX_ITEMS, 1);
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_visited_once_by_one_worker),
        cmocka_unit_test(jobs_in_quick_succession_do_not_mix),
        cmocka_unit_test(all_workers_take_part_even_after_sleeping),
        cmocka_unit_test(the_largest_pool_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
