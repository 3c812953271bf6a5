/* The cone of influence of some expressions: the input bytes that they read. */
#pragma once

#include "exec/trace.h"
#include "program/graph.h"

/* All zeros is ready for use. */
struct cone {
    ARRAY(bool) is_read; /* For each node up to the newest root. */
    index_array bytes;   /* The offsets, once it is closed. */
};

/* Clear it, add the roots, and close it. */
void cone_clear(struct cone *cone);
void cone_add(struct cone *cone, expr_id root);
void cone_close(struct cone *cone, const struct trace *trace);

void cone_free(struct cone *cone);
