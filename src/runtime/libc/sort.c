/* qsort and bsearch. libc calls the program's comparator through one of ours, which takes a hidden
 * branch on each verdict.
 *
 * libc would move symbolic elements without their shadows. So it sorts pointers to them instead,
 * which takes the same comparisons, and the elements are moved afterwards. */
#include "runtime/kernel.h"
#include "runtime/libc/text.h"

#include <errno.h>
#include <stdlib.h>

typedef int comparator(const void *a, const void *b);
typedef int comparator_with_context(const void *a, const void *b, void *context);

struct sorting {
    uint32_t site;
    comparator *compare; /* NULL if the next one is to be used. */
    comparator_with_context *compare_with_context;
    void *context;
    bool is_indirect;
};

/* The innermost one, since a comparator may sort too. */
static _Thread_local const struct sorting *current;

/* The term for what `function` has just returned. */
static struct term verdict_of(uintptr_t function, int verdict)
{
    const bool is_known = __pathsmith_call.returner == function;
    __pathsmith_call.returner = 0;
    return term_checked(is_known ? (expr_id)__pathsmith_call.results[0] : 0, 32, (uint32_t)verdict);
}

static int compare_for_sorting(const void *a, const void *b)
{
    const struct sorting *sorting = current;
    if (sorting->is_indirect) {
        a = *(const void *const *)a;
        b = *(const void *const *)b;
    }
    const struct term verdict =
        sorting->compare ? verdict_of((uintptr_t)sorting->compare, sorting->compare(a, b))
                         : verdict_of((uintptr_t)sorting->compare_with_context,
                                      sorting->compare_with_context(a, b, sorting->context));
    current = sorting;
    path_decide(sorting->site, term_with(OP_SLE, verdict, 0));
    return (int)verdict.value;
}

static void move(void *to, const void *from, size_t size)
{
    bytes_copy(to, from, size);
    shadow_copy((uintptr_t)to, (uintptr_t)from, size);
}

/* `order` has room for `count` pointers, and then for all the elements. */
static void sort_indirectly(char *base, size_t count, size_t size, const char **order)
{
    char *sorted = (char *)(order + count);
    for (size_t i = 0; i < count; i++)
        order[i] = base + i * size;
    qsort(order, count, sizeof *order, compare_for_sorting);
    for (size_t i = 0; i < count; i++)
        move(sorted + i * size, order[i], size);
    move(base, sorted, count * size);
    shadow_clear((uintptr_t)sorted, count * size);
}

static void sort(const struct call *call, struct sorting sorting, void *base, size_t count,
                 size_t size)
{
    CONCRETISE_ADDRESS(*call, 0, base);
    CONCRETISE(*call, 1, count);
    checks_call(base, count * size, WRITING);
    const int saved = errno;
    const char **order =
        text_is_concrete(base, count * size) ? NULL : malloc(count * (sizeof *order + size));
    errno = saved;
    sorting.is_indirect = order != NULL;
    current = &sorting;
    if (order)
        sort_indirectly(base, count, size, order);
    else
        qsort(base, count, size, compare_for_sorting);
    current = NULL;
    free(order);
}

MODEL(void, qsort, (void *base, size_t count, size_t size, comparator *compare))
{
    const struct call call = ENTER(qsort);
    if (runtime.tracing)
        sort(&call, (struct sorting){.site = call.site, .compare = compare}, base, count, size);
    else
        qsort(base, count, size, compare);
}

MODEL(void, qsort_r,
      (void *base, size_t count, size_t size, comparator_with_context *compare, void *context))
{
    const struct call call = ENTER(qsort_r);
    if (runtime.tracing)
        sort(&call, (struct sorting){call.site, NULL, compare, context, false}, base, count, size);
    else
        qsort_r(base, count, size, compare, context);
}

struct probe {
    uint32_t site;
    comparator *compare;
    const void *key;
    const char *base;
    size_t size;
};

/* Each element has branches of its own, which lead the search down the whole tree. */
static int compare_for_finding(const void *context, const void *element)
{
    const struct probe *probe = context;
    const size_t index = (size_t)((const char *)element - probe->base) / MAX(probe->size, 1);
    const struct term verdict =
        verdict_of((uintptr_t)probe->compare, probe->compare(probe->key, element));
    if (!path_decide(path_site(probe->site, 2 * (uint32_t)index), term_with(OP_EQ, verdict, 0)))
        path_decide(path_site(probe->site, 2 * (uint32_t)index + 1), term_with(OP_SLT, verdict, 0));
    return (int)verdict.value;
}

MODEL(void *, bsearch,
      (const void *key, const void *base, size_t count, size_t size, comparator *compare))
{
    const struct call call = ENTER(bsearch);
    if (!runtime.tracing)
        return bsearch(key, base, count, size, compare);
    CONCRETISE_ADDRESS(call, 0, key);
    CONCRETISE(call, 2, count);
    const struct probe probe = {call.site, compare, key, base, size};
    return bsearch(&probe, base, count, size, compare_for_finding);
}
