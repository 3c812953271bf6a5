/* A process that examines and minimises findings, one at a time, while the trials go on. */
#pragma once

#include "pool/worker.h"
#include "triage/triage.h"

/* It needs only `subject` to begin with. The process starts with the first question. */
struct triage_worker {
    const struct subject *subject;
    struct worker process;
    byte_array inbox;
};

enum triage_answer { TRIAGE_WORKER_BUSY, TRIAGE_WORKER_DONE, TRIAGE_WORKER_FAILED };

/* Asks for the diagnosis of an input: see differential_examine. */
void triage_worker_examine(struct triage_worker *worker, const struct input *input,
                           suspicion suspected);
/* Asks for a smaller input than the one that it examined last, and for its diagnosis. */
void triage_worker_minimise(struct triage_worker *worker, struct effort effort);

/* Never waits. Only when it is done does this fill `input` and `diagnosis`. */
enum triage_answer triage_worker_poll(struct triage_worker *worker, struct input *input,
                                      struct diagnosis *diagnosis);
/* Becomes readable when there is something to hear; -1 if there is no process. */
int triage_worker_descriptor(const struct triage_worker *worker);

/* Ends the process, after up to `timeout` seconds. The triage worker can be used again. */
void triage_worker_stop(struct triage_worker *worker, double timeout);
