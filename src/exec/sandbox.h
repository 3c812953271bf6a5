/* Everything around the program that a traced run and a replay have in common: its scratch folder,
 * arguments, environment and standard streams. */
#pragma once

#include "exec/supervisor.h"
#include "exec/trace.h"

#include <termios.h>

struct sandbox {
    struct scratch scratch;
    struct launch launch; /* Ready for supervisor_start; more descriptors may be added. */
    string_array argv, environment;
    int32_t stdin_fd, terminal_fd; /* The program's ends, or -1. */
    struct termios terminal_modes;
    uint64_t runs;
};

/* Symbolic arguments and variables of the environment are left for the runtime to fill. Close it
 * even after a failure. */
bool sandbox_open(struct sandbox *sandbox, const struct command *command, bool is_server,
                  struct error *err);
void sandbox_close(struct sandbox *sandbox);

void sandbox_hand_over(struct sandbox *sandbox, int32_t from, int32_t to);
/* Prepares the sandbox for a run on `input`. */
bool sandbox_prepare(struct sandbox *sandbox, const struct input *input, struct error *err);
/* For a program that runs by itself: replaces `argv` and `environment` with those that `input`
 * gives. The launch's are then the caller's to set. */
bool sandbox_spell_out(struct sandbox *sandbox, const struct input *input, enum speed speed,
                       struct error *err);
