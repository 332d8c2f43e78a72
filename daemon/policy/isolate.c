#include "policy/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// The alarm ends a child that works; the wait only ends one that has stopped.
enum { POLL_MILLISECONDS = 20, LONGEST_WAIT_SECONDS = 120, READ_BYTES = 1 << 16 };

typedef struct {
    uint64_t succeeded, size; // of the result or the Error that follows
} Header;

static void write_all(int pipe, const void *data, size_t size) {
    for (const char *at = data; size;) {
        ssize_t written = write(pipe, at, size);
        if (written < 0 && errno != EINTR)
            _exit(EXIT_FAILURE);
        at += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
}

static _Noreturn void answer(const Isolate *isolate, bool succeeded, const void *data, size_t size) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL); // or the alarm could start a second answer inside this one
    write_all(isolate->pipe, &(Header){succeeded, size}, sizeof(Header));
    write_all(isolate->pipe, data, size);
    _exit(EXIT_SUCCESS);
}

void isolate_finish(const Isolate *isolate, Bytes result) {
    answer(isolate, true, result.data, result.size);
}

void isolate_fail(const Isolate *isolate, const Error *error) {
    answer(isolate, false, error, sizeof *error);
}

static void on_alarm(int signal, siginfo_t *info, void *registers) {
    (void)signal, (void)registers;
    const Alarm *alarm = info->si_value.sival_ptr;
    if (info->si_code == SI_TIMER)
        alarm->ring(alarm->context);
    _exit(EXIT_FAILURE);
}

bool isolate_set_alarm(const Alarm *alarm, int milliseconds) {
    struct sigaction action = {.sa_sigaction = on_alarm, .sa_flags = SA_SIGINFO};
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGXCPU, .sigev_value = {.sival_ptr = (void *)alarm}};
    struct itimerspec delay = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L}};
    timer_t timer;
    return sigaction(SIGXCPU, &action, NULL) == 0 && timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0 &&
           timer_settime(timer, 0, &delay, NULL) == 0;
}

// The daemon's lock and sockets must not outlive it in a child, and its signal handlers are of no use there.
static _Noreturn void become_child(int pipe, IsolatedTask *task, const void *context) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (dup2(pipe, 0) == 0) {
        closefrom(1);
        task(&(Isolate){0}, context);
    }
    _exit(EXIT_FAILURE);
}

static bool read_until_closed(int pipe, const Workers *workers, Buffer *received, Error *error) {
    for (int waited = 0; waited < LONGEST_WAIT_SECONDS * 1000;) {
        if (!workers_may_continue(workers, error))
            return false;
        if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
            waited += POLL_MILLISECONDS;
            continue;
        }
        ssize_t size = read(pipe, buffer_reserve(received, READ_BYTES), READ_BYTES);
        if (size == 0 || (size < 0 && errno != EINTR))
            return true;
        received->size += (size_t)MAX(size, 0);
    }
    return FAIL(error, ERROR_LIMIT, NULL, "the script gave no answer in the limit of %d seconds", LONGEST_WAIT_SECONDS);
}

static bool take_answer(Bytes received, Buffer *result, Error *error) {
    Reader reader = {.rest = received};
    Header header;
    READER_TAKE_VALUE(&reader, header);
    if (reader.failed || header.size != reader.rest.size)
        return FAIL(error, ERROR_BAD_POLICY, NULL, "the script's process ended without an answer");
    if (header.succeeded)
        buffer_add(result, reader.rest.data, reader.rest.size);
    else
        READER_TAKE_VALUE(&reader, *error);
    return header.succeeded;
}

bool isolate_run(IsolatedTask *task, const void *context, const Workers *workers, Buffer *result, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_LIMIT, NULL, "cannot make a pipe for the script: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0)
        become_child(ends[1], task, context);
    bool ran =
        child > 0 || FAIL(error, ERROR_LIMIT, NULL, "cannot start a process for the script: %s", strerror(errno));
    close(ends[1]);
    Buffer received = {0};
    if (ran && !read_until_closed(ends[0], workers, &received, error)) {
        kill(child, SIGKILL);
        ran = false;
    }
    close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    ran = ran && take_answer(buffer_bytes(&received), result, error);
    buffer_free(&received);
    return ran;
}
