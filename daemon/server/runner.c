#include "server/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "server/methods.h"

// Any nicer, and a pack would starve beside a compiler or an importer.
enum { POLITE_NICENESS = 5, POLITE_SLICE_NS = 10000000 };
enum { LOCK_RETRY_MS = 10 };

static void note_progress(void *listener, const char *stage, size_t done, size_t total) {
    Runner *runner = listener;
    uv_mutex_lock(&runner->mutex);
    runner->progress = (Progress){stage, done, total};
    uv_mutex_unlock(&runner->mutex);
}

Progress runner_progress(Runner *runner) {
    uv_mutex_lock(&runner->mutex);
    Progress progress = runner->progress;
    uv_mutex_unlock(&runner->mutex);
    return progress;
}

// Gives -1 after a cancel, and where there can be no lock file, in which case there can be no daemon to wait for.
// It retries in place of blocking so that a cancel is heard. The holder removes the file as it leaves.
static int take_turn(Runner *runner) {
    Error unused;
    while (!runner->cancelled && endpoint_check_folder(runner->endpoint, &unused)) {
        int lock = open(runner->endpoint->job_lock, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (lock < 0)
            return -1;
        struct stat status;
        bool taken = flock(lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
        if (!taken && (fstat(lock, &status) || status.st_nlink))
            return lock;
        close(lock);
        note_progress(runner, "waiting", 0, 0);
        uv_sleep(LOCK_RETRY_MS);
    }
    return -1;
}

static bool is_up_to_date(Call call) {
    json_t *params = json_deep_copy(call.params);
    json_object_set_new(params, "check", json_true());
    call.params = params;
    Error unused;
    json_t *report = methods_of_builder("pack")->run(&call, &unused);
    bool current = report && !json_array_size(json_object_get(report, "errors"));
    json_decref(report);
    json_decref(params);
    return current;
}

// On Linux both values are the thread's own, and pass to the threads that it starts. Since 6.12, a thread that wakes
// with a shorter time slice, such as one that answers a query, takes the processor at once.
static void give_way(void) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t niceness;
        uint32_t priority;
        uint64_t slice_ns, deadline, period;
    } attributes; // struct sched_attr, which glibc lacks
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.niceness += POLITE_NICENESS;
    attributes.slice_ns = POLITE_SLICE_NS;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static void run(void *argument) {
    Runner *runner = argument;
    if (runner->polite)
        give_way();
    int lock = take_turn(runner);
    if (workers_may_continue(&runner->call.workers, &runner->error))
        runner->result = runner->earlier && is_up_to_date(runner->call)
                             ? json_incref(runner->earlier)
                             : runner->method->run(&runner->call, &runner->error);
    if (lock >= 0) {
        unlink(runner->endpoint->job_lock);
        close(lock);
    }
    uv_async_send(runner->done);
}

void runner_start(Runner *runner) {
    runner->call.workers = (Workers){(int)uv_available_parallelism(), &runner->cancelled, note_progress, runner};
    runner->progress = (Progress){.stage = "starting"};
    uv_mutex_init(&runner->mutex);
    int status = uv_thread_create(&runner->thread, run, runner);
    runner->started = status == 0;
    if (!runner->started) {
        error_set(&runner->error, ERROR_LIMIT, NULL, 0, "the system refused a thread: %s", uv_strerror(status));
        uv_async_send(runner->done);
    }
}

void runner_join(Runner *runner) {
    if (runner->started)
        uv_thread_join(&runner->thread);
    uv_mutex_destroy(&runner->mutex);
}
