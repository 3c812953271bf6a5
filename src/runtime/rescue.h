/* Abandons a run of a batch where AddressSanitizer would report it, or at a costly request for
 * memory, and saves the process.
 *
 * To start another takes as long as a thousand runs, and a shallow fault fails every tenth mutant.
 * The bad access has not been made, so memory is sound. What the run holds is lost, and what it
 * was in the middle of stays so; the engine watches for harm from that. */
#pragma once

#include "runtime/runtime.h"

#include <ucontext.h>

/* Calls the harness once. False if it could not. */
typedef bool batch_call(uint8_t *bytes, size_t size);

#pragma GCC visibility push(hidden)

/* A run that is abandoned says so in `run`. */
bool rescue_call(batch_call *call, struct batch_run *run);

/* For a fault that would go to AddressSanitizer. If true, the handler must return. */
bool rescue_from_signal(int32_t signal, uint32_t site, ucontext_t *context);

/* These do not return if they abandon the run. The second is for a block that would be granted:
 * to poison 100 MB, or to fill it on a build with no sanitizer, takes a thousand runs. */
void rescue_from_refusal(uint32_t site);
void rescue_from_request(uint64_t size);

#pragma GCC visibility pop
