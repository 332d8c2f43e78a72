#include "server/subscriptions.h"

#include "base/path.h"
#include "server/server.h"

enum { QUIET_MS = 30, LONGEST_WAIT_MS = 2000, NAMED_CHANGES = 100 };

static void add_path(json_t *set, const char *path) {
    if (json_object_size(set) < NAMED_CHANGES)
        json_object_set_new_nocheck(set, path, json_null());
}

// NULL where it does not watch, or has nothing to pack with yet.
static json_t *watched_options(const Connection *connection) {
    const Subscription *subscription = &connection->subscription;
    if (!subscription->watching)
        return NULL;
    return subscription->options ? subscription->options : connection->server->subscriptions.last_options;
}

static void pack_for_subscribers(uv_timer_t *settle) {
    Server *server = settle->data;
    json_object_clear(server->subscriptions.open_files);
    for (size_t i = 0; i < server->connections.count && server->state == SERVER_SERVING; i++) {
        Connection *connection = server->connections.items[i];
        if (connection->subscription.dirty)
            jobs_pack_for(connection, watched_options(connection));
    }
}

static void wait_to_settle(Server *server) {
    Subscriptions *all = &server->subscriptions;
    uint64_t now = uv_now(&server->loop);
    if (!uv_is_active((uv_handle_t *)&all->settle))
        all->first_change_at = now;
    uint64_t left = LONGEST_WAIT_MS - MIN(now - all->first_change_at, LONGEST_WAIT_MS);
    uv_timer_start(&all->settle, pack_for_subscribers, json_object_size(all->open_files) ? left : MIN(left, QUIET_MS),
                   0);
}

static void note_change(void *listener, Change change, const char *path) {
    Server *server = listener;
    json_t *open_files = server->subscriptions.open_files;
    if (change == CHANGE_WRITING)
        add_path(open_files, path);
    else if (change == CHANGE_DONE)
        json_object_del(open_files, path);
    const char *inside = path ? path_relative(path, server->endpoint->project) : NULL;
    for (size_t i = 0; i < server->connections.count; i++) {
        Connection *connection = server->connections.items[i];
        if (!watched_options(connection))
            continue;
        connection->subscription.dirty = true;
        if (path)
            add_path(connection->subscription.changed, !inside ? path : inside[0] ? inside : ".");
    }
    wait_to_settle(server);
}

void subscriptions_tick(Server *server) {
    Subscriptions *all = &server->subscriptions;
    Error fault;
    bool blind = watcher_take_fault(&all->watcher, &fault);
    if (blind && !all->warned) {
        json_t *params = value_from_error(&fault);
        subscriptions_broadcast(server, "warning", params);
        json_decref(params);
        all->warned = true;
    }
    // No event tells that the project's own folder is back after it was away.
    if (blind || watcher_lacks(&all->watcher, server->endpoint->project))
        note_change(server, CHANGE_UNKNOWN, NULL);
}

bool subscriptions_watching(const Server *server) {
    for (size_t i = 0; i < server->connections.count; i++)
        if (server->connections.items[i]->subscription.watching)
            return true;
    return false;
}

void subscriptions_remove(Connection *connection) {
    json_decref(connection->subscription.options);
    json_decref(connection->subscription.changed);
    connection->subscription = (Subscription){0};
    if (!subscriptions_watching(connection->server))
        watcher_stop(&connection->server->subscriptions.watcher);
}

void subscriptions_add(Connection *connection, bool watching, json_t *options) {
    Server *server = connection->server;
    subscriptions_remove(connection);
    connection->subscription =
        (Subscription){.active = true, .watching = watching, .options = json_incref(options), .changed = json_object()};
    if (!watching)
        return;
    watcher_start(&server->subscriptions.watcher);
    server->subscriptions.warned = false;
    // Only a pack knows which folders to watch.
    connection->subscription.dirty = watched_options(connection);
    wait_to_settle(server);
}

void subscriptions_broadcast(Server *server, const char *event, const json_t *params) {
    for (size_t i = 0; i < server->connections.count; i++)
        if (server->connections.items[i]->subscription.active)
            connection_send_event(server->connections.items[i], event, params);
}

// The mark is cleared before the pack reads anything, so a change during the pack brings another.
static void answer_changes(Server *server, Job *job) {
    for (size_t i = 0; i < server->connections.count; i++) {
        Connection *connection = server->connections.items[i];
        Subscription *subscription = &connection->subscription;
        if (!subscription->dirty || !json_equal(watched_options(connection), job->params))
            continue;
        subscription->dirty = false;
        json_object_update(job->changed, subscription->changed);
        json_object_clear(subscription->changed);
        jobs_add_subscriber(job, connection);
    }
}

WatchHooks subscriptions_job_starts(Server *server, Job *job) {
    Subscriptions *all = &server->subscriptions;
    if (job_is_pack(job) && job->requested && !member_flag(job->params, "check")) {
        json_decref(all->last_options);
        all->last_options = json_incref(job->params);
    }
    if (job_is_pack(job))
        answer_changes(server, job);
    return watcher_hooks(&all->watcher);
}

static json_t *describe_job(const Job *job) {
    return json_pack("{sI ss}", "job", (json_int_t)job->number, "method", job->method->name);
}

void subscriptions_job_progressed(Server *server, Job *job) {
    Progress progress = runner_progress(&job->runner);
    json_t *params = describe_job(job);
    json_object_update_new(params, json_pack("{ss sI sI}", "stage", progress.stage, "done", (json_int_t)progress.done,
                                             "total", (json_int_t)progress.total));
    for (size_t i = 0; i < server->connections.count; i++) {
        Connection *connection = server->connections.items[i];
        if (connection->subscription.active && !connection_is_behind(connection))
            connection_send_event(connection, "progress", params);
    }
    job->announced = true;
    json_decref(params);
}

static bool is_news(const Subscriptions *all, const json_t *report) {
    const json_t *work = json_object_get(report, "work"), *errors = json_object_get(report, "errors");
    bool same_errors = all->last_errors ? json_equal(errors, all->last_errors) : !json_array_size(errors);
    return !report || member_integer(work, "files_written") || member_integer(work, "files_removed") ||
           member_integer(report, "changed_count") || !same_errors;
}

// The pack knows the sprites behind a moved folder; the watcher knows of rules and scripts.
static json_t *list_changes(const Job *job) {
    json_t *set = json_object(), *list = json_array(), *item;
    const char *path;
    size_t index;
    json_array_foreach(json_object_get(job->runner.result, "changed"), index, item) {
        add_path(set, json_string_value(item));
    }
    json_object_foreach(job->changed, path, item) {
        add_path(set, path);
    }
    json_object_foreach(set, path, item) {
        json_array_append_new(list, json_string_nocheck(path));
    }
    json_decref(set);
    return list;
}

void subscriptions_job_finished(Server *server, Job *job) {
    Subscriptions *all = &server->subscriptions;
    json_t *result = job->runner.result;
    if (!job->announced && !is_news(all, result))
        return;
    json_t *params = describe_job(job);
    json_object_update_new(params, json_pack("{ss so sf}", "cause", job->requested ? "request" : "watch", "changed",
                                             job_is_pack(job) ? list_changes(job) : json_array(), "seconds",
                                             (double)(uv_hrtime() - job->started_ns) / 1e9));
    if (!result) {
        json_object_set_new(params, "error", value_from_error(&job->runner.error));
    } else if (job_is_pack(job)) {
        json_object_set(params, "report", result);
        json_decref(all->last_errors);
        all->last_errors = json_incref(json_object_get(result, "errors"));
    }
    for (size_t i = 0; i < server->connections.count; i++) {
        Connection *connection = server->connections.items[i];
        json_object_set_new(params, "own", json_boolean(job_is_awaited_by(job, connection)));
        if (connection->subscription.active)
            connection_send_event(connection, "finished", params);
    }
    json_decref(params);
}

void subscriptions_init(Server *server) {
    Subscriptions *all = &server->subscriptions;
    watcher_init(&all->watcher, &server->loop, note_change, server);
    uv_timer_init(&server->loop, &all->settle);
    uv_unref((uv_handle_t *)&all->settle);
    all->settle.data = server;
    all->open_files = json_object();
}

void subscriptions_free(Server *server) {
    Subscriptions *all = &server->subscriptions;
    watcher_free(&all->watcher);
    json_decref(all->open_files);
    json_decref(all->last_options);
    json_decref(all->last_errors);
}
