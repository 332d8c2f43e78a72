#pragma once
// The ways in: the Unix socket, and on request a loopback TCP port behind a token.

#include "server/connection.h"

enum { TOKEN_BYTES = 32 };

typedef struct {
    uv_pipe_t socket;
    uint64_t socket_inode; // tells our socket's file from a successor's
    bool socket_open;
    uv_tcp_t *tcp; // NULL until it is asked for
    int port;
    char token[TOKEN_BYTES * 2 + 1];
} Listeners;

void listeners_open_socket(Server *server, int socket); // takes a descriptor that already listens
bool listeners_open_tcp(Server *server, Error *error);  // may be called again
void listeners_close(Server *server);

bool listeners_lost_socket(const Server *server); // its file is gone, so no new client can find this daemon
bool listeners_admit(const Server *server, const Message *request); // whether it is `hello` with the token
