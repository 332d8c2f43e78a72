#pragma once
// The packer window: a page for the user's browser, served on the loopback address.

#include "base/error.h"
#include "c/atlasd.h"

typedef struct {
    AtlasdOptions daemon;
    const json_t *params; // of every pack
    int port;             // 0 for any free one
    bool open_browser;
    // Called once, when the daemon has taken on the first pack. `problem` says why no browser was opened, or is NULL.
    void (*announce)(void *owner, const char *url, const char *problem);
    void *owner;
} ViewerOptions;

// Serves until the process is interrupted or terminated, which is no failure. The caller ignores SIGPIPE.
bool viewer_run(const ViewerOptions *options, Error *error);
