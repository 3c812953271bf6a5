#include "failures.h"

#include "transcript.h"

enum { KINDS = 5 };

struct counts {
    uint32_t of[KINDS];
};

/* These two are the runtime's, and libFuzzer has neither. */
__attribute__((weak)) extern struct counts __pathsmith_fallible_counts;
void __pathsmith_call_fails(int kind, unsigned ordinal, int manner);

static struct counts before;
static bool have_struck;

void __pathsmith_call_fails(int kind, unsigned ordinal, int manner)
{
    have_struck = true;
    unit_transcribe(EVENT_fails, (size_t)kind, ordinal - before.of[kind % KINDS],
                    (struct unit_datum){TAG_INTEGER, {manner}, 0});
    unit_transcript_flush();
}

void unit_failures_begin_run(void)
{
    have_struck = false;
}

void unit_failures_begin_call(void)
{
    if (&__pathsmith_fallible_counts)
        before = __pathsmith_fallible_counts;
}

bool unit_failures_have_struck(void)
{
    return have_struck;
}
