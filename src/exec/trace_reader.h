/* Turns what a run left in the channel into a trace. */
#pragma once

#include "exec/trace.h"
#include "protocol/channel.h"

/* If the run has broken a seal, empties the channel, marks it as truncated and gives true. */
bool trace_reader_discard_if_corrupt(struct channel *channel, uint32_t branch_count);

/* The channel may hold anything. This fills the rest of `trace`, given its outcome, limit, status
 * and the input as it was sent, and clears the channel's hits for the next run. */
void trace_reader_read(struct channel *channel, const struct layout *layout, uint32_t branch_count,
                       struct trace *trace);
