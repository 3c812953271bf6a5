/* Adds to a suite that exists. Nothing that it has is changed, but for a runner that is too old. */
#pragma once

#include "report/export/job.h"

enum { SUITE_FORMAT = 3 };

#define SUITE_SETTINGS "settings.sh"

bool suite_exists(const char *path);

/* Has a whole suite written beside the one at `path`, and then moves what is new into that. */
bool suite_add(struct export_job *job, export_writer *write, const char *path);

typedef ARRAY(struct test) test_list;

/* Appends the suite's tests that have the same command as these settings. */
void suite_list_tests(const char *suite, const char *settings, test_list *tests);
