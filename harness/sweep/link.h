// The supervisor's end of a worker.
#pragma once

#include "harness/base/process.h"
#include "harness/sweep/messages.h"

#include <sys/types.h>

// All zero before the first worker runs.
typedef struct {
    pid_t process;
    int socket;
    GString *received;
    process_ending ending; // of the latest, until the next one starts
} worker_link;

// Starts a worker if none runs.
sf_status link_send(worker_link *link, const worker_job *job);

// Gives REPLY_NONE if none comes within the wait. Fails, saying how, if the worker has died.
sf_status link_receive(worker_link *link, int wait_ms, worker_reply *reply);

// Lets an idle worker end by itself, for a while.
void link_close(worker_link *link);
void link_kill(worker_link *link);
