/* The engine's side of a server: an instrumented program, or the launcher, that is started once,
 * confined, and then asked for runs at one speed. */
#pragma once

#include "exec/capture.h"

struct server {
    const struct command *command;
    enum speed speed;
    struct sandbox sandbox;
    struct capture capture; /* Open for the fast runs of a command that is compared. */
    struct supervisor supervisor;
    struct channel *channel;
    int32_t channel_fd;
    /* While it runs. We keep its end of the requests open too, so writing raises no SIGPIPE. */
    int32_t requests[2], replies;
    byte_array maps;
    uint32_t branch_count;
    bool is_probe;
    bool has_memory_sanitizer;
    double past_cpu_seconds; /* Of the processes that have ended. */
};

/* How a request was answered. */
struct ending {
    bool is_done;    /* False if the program declined, or its server had gone. */
    bool is_unfit;   /* No run can use a snapshot. */
    bool is_paused;  /* The child for a batch awaits the next request... */
    bool wants_edit; /* ...to go on with its mutator. */
    enum outcome outcome;
    enum limit limit;
    int32_t status; /* The exit status, or the signal of a crash. */
    double seconds;
};

/* See target_open. NULL on failure. */
struct server *server_open(const struct command *command, const byte_array *maps, enum speed speed,
                           struct error *err);
void server_close(struct server *server);

/* Puts `input` in the program's files, and gives the channel a fresh tally and this order. */
bool server_prepare(struct server *server, const struct input *input, struct channel_order order,
                    struct error *err);
/* The same for a child that goes on, whose files must stay as it left them. */
void server_give_order(struct server *server, struct channel_order order);
/* Adds the input to the channel. */
void server_write_input(struct server *server, const struct input *input);

/* Asks for the run that has been prepared, and waits for it, up to so many seconds. */
struct ending server_request(struct server *server, enum request request, double seconds);

/* The CPU time that the program has used since server_open. */
double server_cpu_seconds(const struct server *server);
