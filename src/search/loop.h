/* Concolic testing itself: the paper's Algorithm 1. */
#pragma once

#include "search/monitor.h"
#include "search/subject.h"

/* What a trial runs on. */
struct resources {
    struct runner runner;
    struct solver *solver;
    struct meter meter;
};

/* Runs one trial. False if the runner fails. */
bool loop_run(const struct subject *subject, const struct resources *resources,
              const struct trial *trial, const struct trial_observer *observer,
              struct trial_totals *totals, struct error *err);
