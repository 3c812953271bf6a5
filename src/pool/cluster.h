/* This process as a rank of an MPI job. Rank 0 coordinates, and the others lend it workers.
 *
 * MPI lives in a proxy process beside each rank. So Pathsmith starts where there is no MPI
 * library, and no process that forks or is confined has MPI's threads, sockets or pinned memory. */
#pragma once

#include "pool/worker.h"

struct cluster {
    uint32_t rank, size;
    pid_t proxy;
    int control;
};

/* The name of the MPI library, which the caller frees; NULL if there is none that can be used. */
char *cluster_library(struct error *err);

/* Waits for all ranks. On failure there is nothing to leave. */
bool cluster_join(struct cluster *cluster, struct error *err);
/* At rank 0 this ends the job. */
void cluster_leave(struct cluster *cluster);

/* For rank 0: a socket whose other end `rank` will answer, or -1. */
int cluster_connect(const struct cluster *cluster, uint32_t rank, struct error *err);
/* For rank 0: true once the MPI proxy has gone, and all tunnels with it. */
bool cluster_is_lost(const struct cluster *cluster);

/* For other ranks: waits for the next tunnel. It is -1 once the job is over. */
bool cluster_answer(const struct cluster *cluster, int *tunnel, struct error *err);
/* For other ranks: puts a worker on each further tunnel, until the job is over. */
bool cluster_lend_workers(const struct cluster *cluster, const struct subject *subject,
                          struct error *err);

/* The message for the user when MPI has failed. */
#define CLUSTER_LOST "the MPI job has lost a process; run the command again with --resume"
