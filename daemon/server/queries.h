#pragma once
// Quick methods of the pipeline, run on libuv's pool beside the job.

#include "build/builder.h"
#include "server/connection.h"

void queries_start(Caller caller, const Method *method, json_t *params);
