#include "exec/trace.h"

#include "base/hash.h"

/* A campaign stores its symptoms. Those that stood for other things must not be met again. */
enum { SYMPTOM_VERSION = 2 };

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {"exit",   "rejected", "crash",     "hang",
                                        "memory", "leak",     "difference"};
    return names[outcome];
}

uint64_t trace_symptom(const struct trace *trace)
{
    const uint32_t signal = trace->outcome == OUTCOME_CRASH ? (uint32_t)trace->status : 0;
    const uint32_t parts[] = {SYMPTOM_VERSION, trace->outcome,     trace->limit,
                              signal,          trace->last_branch, trace->fault_site};
    return hash_bytes(parts, sizeof parts) + trace->has_failed_call;
}

uint64_t suspicion_symptom(suspicion suspected)
{
    return hash_combine(SYMPTOM_VERSION, suspected);
}

#define SAME(a, b) \
    ((a).count == (b).count && memcmp((a).items, (b).items, (a).count * sizeof *(a).items) == 0)

bool trace_agrees(const struct trace *a, const struct trace *b)
{
    return a->outcome == b->outcome && a->status == b->status && SAME(a->covered, b->covered) &&
           SAME(a->path, b->path) && SAME(a->conditions, b->conditions);
}

size_t trace_seek_covered(const struct trace *trace, uint32_t branch)
{
    size_t low = 0;
    for (size_t high = trace->covered.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (trace->covered.items[middle] < branch)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define TRACE_ARRAYS(X) \
    X(input)            \
    X(nodes)            \
    X(tables)           \
    X(conditions) X(outputs) X(path) X(covered) X(counts) X(losses) X(notices) X(fallible_calls)

void trace_copy(struct trace *to, const struct trace *from)
{
    const struct trace room = *to;
    *to = *from;
#define X(name)           \
    to->name = room.name; \
    ARRAY_ASSIGN(to->name, from->name.items, from->name.count);
    TRACE_ARRAYS(X)
#undef X
}

void trace_free(struct trace *trace)
{
#define X(name) ARRAY_FREE(trace->name);
    TRACE_ARRAYS(X)
#undef X
}
