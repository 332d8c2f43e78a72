#pragma once
// Where a project's daemon listens. The place follows from the user and the cache folder alone, so that a shell, an
// editor and a cron job all find one daemon; and it lies outside the cache, which may be deleted or read-only.

#include "base/error.h"

enum {
    ENDPOINT_PATH_BYTES = 80,      // a socket's address holds 108
    ENDPOINT_PASSED_DESCRIPTOR = 3 // where a daemon finds the socket that its starter made for it
};

typedef struct {
    char *project, *cache; // resolved
    char folder[ENDPOINT_PATH_BYTES], socket[ENDPOINT_PATH_BYTES], token[ENDPOINT_PATH_BYTES];
    char job_lock[ENDPOINT_PATH_BYTES];
} Endpoint;

// Either may be NULL: for the current folder, and for the project's usual cache. Changes no file.
Endpoint endpoint_find(const char *project, const char *cache);
void endpoint_free(Endpoint *endpoint);
bool endpoint_check_project(const Endpoint *endpoint, Error *error); // that it is a folder

// Makes the folder where it is missing, and checks that it is this user's alone.
bool endpoint_check_folder(const Endpoint *endpoint, Error *error);

// These give a descriptor that is closed on exec, or -1.

// Does not block, and nor does the socket. ERROR_NOT_FOUND where nobody listens.
int endpoint_connect(const Endpoint *endpoint, Error *error);
// As endpoint_connect, but where nobody listens, first makes `*listener`; else that is -1. Of all who try at once,
// one gets the listener, and the others wait in its backlog for the daemon that it is given to.
int endpoint_connect_or_listen(const Endpoint *endpoint, int *listener, Error *error);
// Keeps others from making a listener until it is closed.
int endpoint_lock(const Endpoint *endpoint, Error *error);

// Tells one build of atlasd from another, without running it. Empty where there is no such file.
typedef struct {
    char text[80];
} BuildName;

BuildName endpoint_build_name(const char *program);
