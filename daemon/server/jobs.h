#pragma once
// The queue of jobs, and who waits for each. A job lasts only while somebody does.

#include "server/connection.h"
#include "server/runner.h"

enum { JOBS_ALL = 0, JOBS_PER_CLIENT = 64 };

typedef struct {
    int64_t number; // from 1; 0 for housekeeping, of which clients hear nothing
    const Method *method;
    json_t *params;
    ARRAY(Caller) callers;
    bool requested;  // by a client, and not only by a change to a file
    bool announced;  // subscribers have heard of its progress
    json_t *changed; // a set of the paths whose changes it answers
    uint64_t started_ns;
    Runner runner;
} Job;

typedef struct {
    ARRAY(Job *) queue; // the first one is running
    uv_async_t done;
    uv_timer_t progress;
    int64_t last_number, done_count;
} Jobs;

void jobs_init(Server *server);
void jobs_free(Server *server);

void jobs_request(Caller caller, const Method *method, json_t *params);
// A pack on behalf of a subscriber, which gets no reply.
void jobs_pack_for(Connection *subscriber, json_t *params);
void jobs_add_subscriber(Job *job, Connection *subscriber);
void jobs_rest(Server *server); // gives memory back

// Both answer the requests with ERROR_CANCELLED, and count them.
int jobs_withdraw(Connection *connection, const uint32_t *id); // one request of a client, or with NULL all
int jobs_cancel(Server *server, int64_t number);               // one job or JOBS_ALL, whoever waits

bool job_is_awaited_by(const Job *job, const Connection *connection);
bool job_is_pack(const Job *job);      // `pack` or `repack`
json_t *jobs_describe(Server *server); // for `status`
