/* Sees each fatal signal before the program does, and then lets it take its course. */
#pragma once

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

void fault_setup(void);
/* Of a fault whose signal it has blocked, only its parent would hear. */
void fault_setup_child(void);
/* For a new thread, so that an examined run can tell of an overflow of its stack too. */
void fault_setup_thread(void);

/* Around a call that reads or sets the action of a signal, these show the program its own action,
 * and then put ours in front of the one that it has chosen. */
void fault_release(int32_t signal);
void fault_claim(int32_t signal);

/* Notes that an allocation failed. `site` tells the places apart. */
void fault_note_refusal(uint128 size, uint32_t site);
/* Makes the run a crash, at the place of its next fatal signal. */
void fault_note_breach(enum breach breach);
/* The same for a check of pathsmith.h that has failed. */
void fault_note_check(const char *message);

#pragma GCC visibility pop
