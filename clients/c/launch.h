#pragma once
// Finding atlasd, and starting it.

#include <sys/types.h>

#include "rpc/endpoint.h"

// As AtlasdOptions.program describes. The caller frees it. NULL where there is none.
char *launch_find_program(const char *named, Error *error);

// Each gives a connection to the daemon, or -1.
int launch_shared(const char *program, const Endpoint *endpoint, Error *error); // starts one only where none listens
int launch_private(const char *program, const Endpoint *endpoint, pid_t *child, Error *error);

int launch_wait(pid_t child); // its wait status
