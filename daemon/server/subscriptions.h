#pragma once
// What subscribers get: the events of jobs, and a new pack once changes to the project have settled.

#include "server/jobs.h"
#include "server/watcher.h"

typedef struct {
    Watcher watcher;
    uv_timer_t settle;
    uint64_t first_change_at; // of the changes that `settle` is waiting on
    json_t *open_files;       // a set of those among them that are still being written
    json_t *last_options;     // of the last pack, or NULL
    json_t *last_errors;      // of the last report that was sent, or NULL
    bool warned;              // of a folder that cannot be watched
} Subscriptions;

void subscriptions_init(Server *server);
void subscriptions_free(Server *server);
void subscriptions_tick(Server *server); // once a second, while no job runs

void subscriptions_add(Connection *connection, bool watching, json_t *options); // `options` may be NULL
void subscriptions_remove(Connection *connection);
bool subscriptions_watching(const Server *server);
void subscriptions_broadcast(Server *server, const char *event, const json_t *params);

WatchHooks subscriptions_job_starts(Server *server, Job *job); // before it has read anything
void subscriptions_job_progressed(Server *server, Job *job);
void subscriptions_job_finished(Server *server, Job *job);
