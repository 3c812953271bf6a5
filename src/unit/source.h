/* Whole files of C: the tests, and one for each finding. They need nothing of ours. */
#pragma once

#include "unit/library.h"
#include "unit/shortlist.h"

#define SOURCE_TESTS "unit_test.c"

/* What stands on a line of the tests, and on those that follow up to the next. */
struct source_mark {
    uint32_t line;
    struct unit_test *test; /* NULL after the last. */
    struct fact *fact;      /* NULL unless it is an assertion. */
};

typedef ARRAY(struct source_mark) mark_array;

/* Leaves out what is dropped, and replaces the marks. */
bool source_write_tests(const struct library *library, const test_array *tests, const char *folder,
                        mark_array *marks, struct error *err);
/* `what` is for its first comment. */
bool source_write_finding(const struct library *library, const struct script *script,
                          const char *what, const char *folder, const char *name,
                          struct error *err);
