/* A process that examines and minimises findings, one at a time, while the trials go on. */
#pragma once

#include "pool/worker.h"
#include "triage/triage.h"

/* It needs only `subject` to begin with. The process starts with the first question. */
struct examiner {
    const struct subject *subject;
    struct worker worker;
    byte_array mail;
};

enum examiner_answer { EXAMINER_BUSY, EXAMINER_DONE, EXAMINER_FAILED };

/* Asks for the diagnosis of an input. */
void examiner_examine(struct examiner *examiner, const struct input *input);
/* Asks for a smaller input than the one that it examined last, and for its diagnosis. */
void examiner_minimise(struct examiner *examiner, enum effort effort);

/* Never waits. Only when it is done does this fill `input` and `diagnosis`. */
enum examiner_answer examiner_hear(struct examiner *examiner, struct input *input,
                                   struct diagnosis *diagnosis);
/* Becomes readable when there is something to hear; -1 if there is no process. */
int examiner_descriptor(const struct examiner *examiner);

/* Ends the process, after up to `patience` seconds. The examiner can be used again. */
void examiner_stop(struct examiner *examiner, double patience);
