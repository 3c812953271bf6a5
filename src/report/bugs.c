#include "report/bugs.h"

#include "store/finding.h"

/* X(name, what it does), the worst first. */
#define HARMS(X)                          \
    X(corrupts, "corrupts memory")        \
    X(misreads, "reads what it must not") \
    X(crashes, "crashes")                 \
    X(aborts, "fails a check")            \
    X(hangs, "hangs")                     \
    X(exhausts, "exhausts memory")        \
    X(leaks, "leaks")

enum harm {
#define X(name, text) HARM_##name,
    HARMS(X)
#undef X
        HARM_COUNT
};

enum { COMPARED_CALLERS = 2, NEAR_LINES = 10 };

struct ranked {
    uint32_t kept;
    enum harm harm;
    bool is_set_aside; /* It is old, or the caller's fault. */
};

bool bugs_read_sanitizer_report(const struct kept_input *kept, byte_array *text)
{
    char *path = memory_format("%s/%s/" FINDING_REPORT, kept->request->out, kept->name);
    const bool has_one = file_read_regular(path, text);
    free(path);
    return has_one;
}

static bool mentions(const char *text, const char *words)
{
    return text && strstr(text, words);
}

static enum harm harm_of_crash(const struct kept_input *kept)
{
    byte_array bytes = {0};
    const char *report = bugs_read_sanitizer_report(kept, &bytes) ? (char *)bytes.items : NULL;
    const char *access = json_text_at(json_object_get(kept->finding, FINDING_OBJECT), "access"),
               *heading = json_text_at(kept->finding, "heading");
    const bool writes = mentions(access, "write") || mentions(report, "WRITE of size"),
               reads = mentions(access, "read") || mentions(report, "READ of size");
    ARRAY_FREE(bytes);
    if (writes || mentions(heading, "free") ||
        mentions(json_text_at(kept->finding, "detail"), "free()"))
        return HARM_corrupts;
    if (reads || mentions(heading, "uninit"))
        return HARM_misreads;
    return mentions(heading, "SIGABRT") || mentions(heading, "undefined") ? HARM_aborts
                                                                          : HARM_crashes;
}

static struct ranked rank(const struct report_model *report, uint32_t index)
{
    const struct kept_input *kept = &report->inputs.items[index];
    const json_t *finding = kept->finding;
    return (struct ranked){index,
                           finding_is(finding, OUTCOME_HANG)     ? HARM_hangs
                           : finding_is(finding, OUTCOME_MEMORY) ? HARM_exhausts
                           : finding_is(finding, OUTCOME_LEAK)   ? HARM_leaks
                                                                 : harm_of_crash(kept),
                           finding_is_old(finding) || json_object_get(finding, FINDING_EXCUSE)};
}

static int worst_first(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;
    if (x->is_set_aside != y->is_set_aside)
        return x->is_set_aside ? 1 : -1;
    return x->harm != y->harm ? (int)x->harm - (int)y->harm : x->kept < y->kept ? -1 : 1;
}

/* Kinship */

static bool share(const json_t *a, const json_t *b, const char *key)
{
    return json_text_at(a, key) && json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* From 1. A stack may start in a sanitizer, or in libc. */
static const json_t *caller_of(const json_t *finding, size_t depth)
{
    const json_t *stack = json_object_get(finding, "stack");
    size_t own = 0;
    while (own < json_array_size(stack) && !share(json_array_get(stack, own), finding, "location"))
        own++;
    return json_array_get(stack, own + depth);
}

static bool share_callers(const json_t *a, const json_t *b)
{
    for (size_t i = 1; i <= COMPARED_CALLERS; i++)
        if ((caller_of(a, i) || caller_of(b, i)) && !json_equal(caller_of(a, i), caller_of(b, i)))
            return false;
    return true;
}

static long line_of(const json_t *finding)
{
    const char *colon = strrchr(json_text_at(finding, "location"), ':');
    return colon ? strtol(colon + 1, NULL, 10) : 0;
}

/* They go wrong in one stretch of code, on one object, or after one failed call. Two checks that
 * fail are two statements, however near. */
static bool are_related(const json_t *a, const json_t *b, bool are_checks)
{
    const json_t *failed = json_array_get(json_object_get(a, FINDING_FAILED_CALLS), 0);
    const bool are_near = share(a, b, "heading") && share(a, b, "function") &&
                          share_callers(a, b) &&
                          labs(line_of(a) - line_of(b)) <= (are_checks ? 0 : NEAR_LINES);
    return share(a, b, "kind") &&
           (are_near ||
            share(json_object_get(a, FINDING_OBJECT), json_object_get(b, FINDING_OBJECT),
                  "allocated") ||
            json_equal(failed, json_array_get(json_object_get(b, FINDING_FAILED_CALLS), 0)));
}

static struct bug *bug_of(const bug_array *bugs, const struct report_model *report,
                          const struct ranked *ranked)
{
    const struct kept_input *inputs = report->inputs.items;
    ARRAY_EACH(bug, *bugs)
        ARRAY_EACH(kept, bug->findings)
            if (are_related(inputs[*kept].finding, inputs[ranked->kept].finding,
                            ranked->harm == HARM_aborts))
                return bug;
    return NULL;
}

bug_array bugs_list(const struct report_model *report)
{
#define X(name, text) text,
    static const char *const harms[HARM_COUNT] = {HARMS(X)};
#undef X
    ARRAY(struct ranked) all = {0};
    bug_array bugs = {0};
    for (uint32_t i = 0; i < report->inputs.count; i++)
        if (report->inputs.items[i].finding)
            ARRAY_PUSH(all, rank(report, i));
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, worst_first);
    ARRAY_EACH(ranked, all) {
        struct bug *bug = bug_of(&bugs, report, ranked);
        if (!bug) {
            ARRAY_PUSH(bugs, (struct bug){.harm = harms[ranked->harm]});
            bug = &bugs.items[bugs.count - 1];
        }
        ARRAY_PUSH(bug->findings, ranked->kept);
    }
    ARRAY_FREE(all);
    return bugs;
}

void bugs_free(bug_array *bugs)
{
    ARRAY_EACH(bug, *bugs)
        ARRAY_FREE(bug->findings);
    ARRAY_FREE(*bugs);
}
