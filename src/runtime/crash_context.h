/* Records where an examined run went wrong. In any other run these do nothing. */
#pragma once

#include "runtime/runtime.h"

#include <signal.h>
#include <ucontext.h>

#pragma GCC visibility push(hidden)

/* Sets the alarm that finds a hang without branches. */
void crash_context_begin_run(void);

/* Records the caller's state, unless there is a crash context already that the run cannot have got
 * over. */
void crash_context_capture(enum crash_kind kind);
/* Records that of the code which called a gate with so many arguments. `gate` is its frame. */
void crash_context_capture_gate(enum crash_kind kind, const uint64_t *gate, uint32_t arguments);
/* Records the state that a signal interrupted, in place of any earlier crash context. */
void crash_context_capture_signal(const siginfo_t *info, const ucontext_t *context);

/* Appends what a sanitizer prints. */
void crash_context_add_report(const char *text);
/* Says why the run is about to abort. */
void crash_context_explain(const char *message);

/* The step from which crash_context_watch_loop wants to hear of every branch. */
uint64_t crash_context_watch_start(void);
/* `depth` is an address in the caller's frame. */
void crash_context_watch_loop(uint64_t step, uint32_t branch, uintptr_t depth);

#pragma GCC visibility pop
