#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "server/server.h"

enum { EXIT_USAGE = 2 };

static const char USAGE[] =
    "usage: atlasd [--cache DIR] [PROJECT]\n"
    "\n"
    "Serves one project's atlases in the foreground. atlasctl and the editor plugins start it by themselves.\n"
    "\n"
    "  ATLASD_IDLE_SECONDS  how long it stays without clients (600)\n"
    "  ATLASD_LOG           a file for the standard error of a daemon in the background\n";

// The last two are how the client library starts it, with a socket at ENDPOINT_PASSED_DESCRIPTOR.
typedef enum { ROLE_FOREGROUND, ROLE_DETACHED, ROLE_PRIVATE } Role;

typedef struct {
    Role role;
    const char *project, *cache;
} Arguments;

static bool read_arguments(char **words, Arguments *arguments) {
    for (; *words; words++) {
        if (text_equal(*words, "--detached"))
            arguments->role = ROLE_DETACHED;
        else if (text_equal(*words, "--private"))
            arguments->role = ROLE_PRIVATE;
        else if (text_equal(*words, "--cache") && words[1])
            arguments->cache = *++words;
        else if (**words != '-' && !arguments->project)
            arguments->project = *words;
        else
            return false;
    }
    return true;
}

static double idle_seconds(void) {
    const char *text = getenv("ATLASD_IDLE_SECONDS");
    double seconds = text ? strtod(text, NULL) : 0;
    return seconds > 0 ? MIN(seconds, 1e9) : SERVER_IDLE_SECONDS;
}

// Leaves the starter nothing to wait for: neither a child, nor a pipe.
static bool detach(Error *error) {
    const char *log = getenv("ATLASD_LOG");
    int file = open(log && log[0] ? log : "/dev/null", O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    if (file < 0)
        return FAIL(error, ERROR_WRITE, log, "cannot open the log: %s", strerror(errno));
    if (file != STDERR_FILENO) {
        dup2(file, STDERR_FILENO);
        close(file);
    }
    pid_t child = fork();
    if (child > 0)
        _exit(EXIT_SUCCESS);
    return child == 0 || FAIL(error, ERROR_NO_DAEMON, NULL, "cannot fork: %s", strerror(errno));
}

static int open_socket(Role role, const Endpoint *endpoint, Error *error) {
    if (role != ROLE_FOREGROUND)
        return role == ROLE_PRIVATE || detach(error) ? ENDPOINT_PASSED_DESCRIPTOR : -1;
    int listener = -1;
    int connected =
        endpoint_check_project(endpoint, error) ? endpoint_connect_or_listen(endpoint, &listener, error) : -1;
    if (connected >= 0) {
        close(connected);
        if (listener < 0)
            error_set(error, ERROR_NO_DAEMON, endpoint->cache, 0, "a daemon already runs; `atlasctl stop` ends it");
    }
    return listener;
}

static bool serve(Role role, const Endpoint *endpoint, Error *error) {
    int socket = open_socket(role, endpoint, error);
    if (socket < 0)
        return false;
    if (chdir("/")) // so as to keep no disk from being unmounted
        return FAIL(error, ERROR_READ, "/", "%s", strerror(errno));
    json_object_seed(0); // before there are threads
    server_run(endpoint, socket, role == ROLE_PRIVATE, idle_seconds());
    return true;
}

int main(int count, char **words) {
    if (count == 2 && text_equal(words[1], "--version"))
        return puts("atlasd " ATLASD_VERSION) < 0;
    if (count == 2 && (text_equal(words[1], "--help") || text_equal(words[1], "-h")))
        return fputs(USAGE, stdout) < 0;
    Arguments arguments = {0};
    if (!read_arguments(words + 1, &arguments)) {
        fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    Endpoint endpoint = endpoint_find(arguments.project, arguments.cache);
    Error error;
    bool served = serve(arguments.role, &endpoint, &error);
    if (!served)
        fprintf(stderr, "atlasd: %s%s%s\n", error.path, error.path[0] ? ": " : "", error.message);
    endpoint_free(&endpoint);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
