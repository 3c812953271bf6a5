/* Concolic testing itself: the paper's Algorithm 1. */
#pragma once

#include "concolic/state.h"

/* Runs one trial, and sets all of `totals` but the CPU times. False if the runner fails. */
bool loop_run(const struct subject *subject, struct runner runner, struct solver *solver,
                const struct trial *trial, const struct trial_observer *observer,
                struct trial_totals *totals, struct error *err);
