/* Few tests that take all the branches that the tests take. */
#pragma once

#include "report/model.h"

/* Fills `chosen` with kept inputs, in order; none of them could be left out. Without the campaign's
 * build it takes every test, and notes the gap. What the `given` tests take needs no other. */
void cover_choose(index_array *chosen, struct report_model *report, const struct test *given,
                  size_t given_count);
