/* Everything around the program that a traced run and a replay have in common: its scratch folder,
 * arguments, environment and standard streams. */
#pragma once

#include "exec/keeper.h"

#include <termios.h>

struct stage {
    struct scratch scratch;
    struct launch launch; /* Ready for keeper_start; more descriptors may be added. */
    string_array argv, environment;
    int32_t stdin_fd, terminal_fd; /* The program's ends, or -1. */
    struct termios terminal_modes;
    uint64_t runs;
};

/* With `input`, symbolic arguments and variables of the environment get its values, for a program
 * that runs by itself. With NULL they are left for the runtime to fill. Close it even after a
 * failure. */
bool stage_open(struct stage *stage, const struct command *command, const byte_array *input,
                struct error *err);
void stage_close(struct stage *stage);

void stage_hand_over(struct stage *stage, int32_t from, int32_t to);
/* Sets the stage for a run on `input`. */
bool stage_prepare(struct stage *stage, const byte_array *input, struct error *err);
