/* Builds the harness with pathsmith-cc. The library is compiled once, and the rules may change. */
#pragma once

#include "unit/library.h"

#define BUILDER_PROGRAM "program"

struct builder {
    struct library *library;
    struct toolchain toolchain;
    char *compiler, *prefix;
    char *folder; /* Where the harness is. */
    char *program;
};

/* Compiles the library, and gives each function that does not link an obstacle. Close it even after
 * a failure. */
bool builder_open(struct builder *builder, struct library *library, struct error *err);
/* From now on the harness is in `folder`, with the driver's sources. */
bool builder_move(struct builder *builder, const char *folder, struct error *err);
/* Makes the program, under the present plan. */
bool builder_build(struct builder *builder, struct error *err);
void builder_close(struct builder *builder);
