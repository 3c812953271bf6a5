/* The tree of processes below one, as /proc shows it. */
#pragma once

#include "base/file.h"

#include <stdint.h>
#include <sys/types.h>

struct resource_usage {
    uint32_t threads;
    uint64_t resident_bytes; /* Of the largest process. */
    uint64_t nameless_bytes; /* In files that are open, but in no folder. */
};

/* Kills and reaps all that are below the caller, which must be a subreaper. */
void processes_end_all(void);
/* The CPU time of `root` and of all below it, the reaped ones included. */
double processes_cpu_seconds(pid_t root);
/* What all below `root` hold. */
struct resource_usage processes_usage(pid_t root);
/* Appends the mappings of all below `root`, as /proc lists them. */
void processes_mappings(pid_t root, byte_array *text);
