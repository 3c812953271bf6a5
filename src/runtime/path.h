/* Records the path: the program's branches, and the conditions that held on the way. */
#pragma once

#include "runtime/term.h"

#pragma GCC visibility push(hidden)

void path_begin_run(void);

/* Another site, for the n-th kind of test that one place makes. */
static inline uint32_t path_site(uint32_t site, uint32_t n)
{
    return site * 31 + n * 0x1003;
}

/* Takes a hidden branch on a one-bit term, and returns its value. */
bool path_decide(uint32_t site, struct term condition);
/* A site for checks, below CHECK_SITES, that differs with the latest of the program's branches that
 * depended on input. That is what guards an access in a function with many callers. */
uint32_t path_guarded_site(uint32_t site);
void path_check(uint32_t site, enum check check, struct term is_safe);
/* Lets a query leave out the latest hidden branches on the bytes that `term` reads. */
void path_soften(struct term term);
/* These go on with the value of `term` as a constant, and return it. The search may try other
 * values for a concretisation, but not for a preference. It keeps both where it can. */
uint64_t path_concretise(uint32_t site, struct term term);
uint64_t path_prefer(struct term term);
/* No input may give `term` another value. */
void path_assume(struct term term);

#pragma GCC visibility pop
