/* Makes calls fail as the input's plan says, and lists those that could have. */
#pragma once

#include "protocol/failures.h"
#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

extern bool failures_are_on;

/* Takes the plan from the input; or without an engine, from its file. */
void failures_begin_run(void);
/* For each run of a batch. It counts on from where the first began. */
void failures_begin_again(const uint8_t *text, size_t size);

/* Counts a call. `frame` is that of a function that the program has called for it. */
enum failure_manner failures_decide(enum fallible function, const void *frame);

/* True, with errno set, if an allocation of so many bytes is to fail. */
static inline bool failures_refuse(enum fallible function, bool has_size, const void *frame)
{
    return failures_are_on && has_size && failures_decide(function, frame) && (errno = ENOMEM);
}

bool failures_have_struck(void);

/* In branches. A program may log before it aborts, but an assertion that a call has succeeded comes
 * at once. */
enum { ENDING_REACH = 50, ASSERTION_REACH = 4 };

/* True if the latest was so few branches ago that to give up now is the program's answer to it.
 * Without an engine none are counted, and any plan is enough. */
bool failures_explain_ending(uint64_t reach);

/* Keeps the injector from counting the runtime's own calls, in an ordinary build of a harness. */
void failures_spare(int32_t change);

#pragma GCC visibility pop
