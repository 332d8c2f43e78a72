#include "server/listeners.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "server/server.h"

static void on_connection(uv_stream_t *listener, int status) {
    if (status == 0)
        connection_accept(listener->data, listener);
}

static uint64_t socket_inode(const Server *server) {
    struct stat status;
    return stat(server->endpoint->socket, &status) == 0 ? status.st_ino : 0;
}

void listeners_open_socket(Server *server, int socket) {
    Listeners *listeners = &server->listeners;
    listeners->socket_inode = socket_inode(server);
    listeners->socket_open = true;
    uv_pipe_init(&server->loop, &listeners->socket, false);
    listeners->socket.data = server;
    if (uv_pipe_open(&listeners->socket, socket) ||
        uv_listen((uv_stream_t *)&listeners->socket, SOMAXCONN, on_connection))
        server_stop(server);
}

bool listeners_lost_socket(const Server *server) {
    uint64_t inode = server->listeners.socket_inode;
    return server->listeners.socket_open && (!inode || socket_inode(server) != inode);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void close_tcp(Listeners *listeners) {
    if (listeners->tcp)
        uv_close((uv_handle_t *)listeners->tcp, free_handle);
    listeners->tcp = NULL;
}

// The files go while the socket still listens: until then, no successor can have made its own.
void listeners_close(Server *server) {
    Listeners *listeners = &server->listeners;
    if (!listeners->socket_open)
        return;
    if (!listeners_lost_socket(server)) {
        unlink(server->endpoint->token);
        unlink(server->endpoint->socket);
    }
    listeners->socket_open = false;
    uv_close((uv_handle_t *)&listeners->socket, NULL);
    close_tcp(listeners);
}

static bool make_token(Listeners *listeners, const char *path, Error *error) {
    uint8_t random[TOKEN_BYTES];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL))
        return FAIL(error, ERROR_READ, NULL, "the system gave no random bytes for a token");
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(listeners->token + 2 * i, 3, "%02x", random[i]);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool written = (file >= 0 && dprintf(file, "%s", listeners->token) == 2 * TOKEN_BYTES) ||
                   FAIL(error, ERROR_WRITE, path, "cannot write the token: %s", strerror(errno));
    if (file >= 0)
        close(file);
    return written;
}

static int listen_on_loopback(uv_tcp_t *tcp, int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof address;
    int status = uv_tcp_bind(tcp, (struct sockaddr *)&address, 0);
    status = status ? status : uv_listen((uv_stream_t *)tcp, SOMAXCONN, on_connection);
    status = status ? status : uv_tcp_getsockname(tcp, (struct sockaddr *)&address, &size);
    *port = ntohs(address.sin_port);
    return status;
}

bool listeners_open_tcp(Server *server, Error *error) {
    Listeners *listeners = &server->listeners;
    if (listeners->tcp)
        return true;
    if (!listeners->socket_open)
        return FAIL(error, ERROR_NO_DAEMON, NULL, "this daemon takes no new clients");
    if (!make_token(listeners, server->endpoint->token, error))
        return false;
    listeners->tcp = NEW(uv_tcp_t, 1);
    uv_tcp_init(&server->loop, listeners->tcp);
    listeners->tcp->data = server;
    int status = listen_on_loopback(listeners->tcp, &listeners->port);
    if (status)
        close_tcp(listeners);
    return !status || FAIL(error, ERROR_NO_DAEMON, NULL, "cannot listen on 127.0.0.1: %s", uv_strerror(status));
}

bool listeners_admit(const Server *server, const Message *request) {
    const char *token = server->listeners.token, *given = member_text(request->value, "token");
    if (!text_equal(json_string_value(request->name), "hello") || strlen(given) != strlen(token))
        return false;
    int difference = 0; // found in the same time wherever it lies
    for (size_t i = 0; token[i]; i++)
        difference |= token[i] ^ given[i];
    return !difference;
}
