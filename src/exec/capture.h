/* Keeps what a server's runs write, in two files that lie in memory. */
#pragma once

#include "exec/sandbox.h"

/* All zeros keeps nothing. */
struct capture {
    bool is_open;
    int32_t files[STREAM_COUNT];
};

/* Makes them the program's standard output and standard error. Close it even after a failure. */
bool capture_open(struct capture *capture, struct sandbox *sandbox, struct error *err);
void capture_close(struct capture *capture);

/* Moves what has been written to the end of `bytes`, and says where each stream then is. */
void capture_take(const struct capture *capture, byte_array *bytes, struct stream_part *streams);
