#include "runtime/short_read.h"

#include "runtime/filter.h"
#include "runtime/path.h"

static struct {
    uint64_t buffer;
    struct term count;
    uint64_t least, most; /* What the branches so far allow it to be. */
    uint32_t site;
} latest;

void short_read_open(uint32_t site, const void *buffer, struct term count, uint64_t least,
                     uint64_t most)
{
    if (!notices_all_followed() || !count.expr)
        return;
    short_read_settle();
    latest = (__typeof__(latest)){(uintptr_t)buffer, count, least, most, site};
    filter_watch((uintptr_t)buffer, most + 1);
}

/* The bytes are tested in order, so that all runs on one path take the same branches. */
void short_read_test(uint64_t address, uint64_t size)
{
    while (size && latest.least < latest.most && address < latest.buffer + latest.most &&
           address + size > latest.buffer + latest.least) {
        const struct term count = term_checked(latest.count.expr, 64, latest.count.value);
        if (path_decide(latest.site, term_with(OP_ULE, count, latest.least)))
            latest.most = latest.least;
        else
            latest.least++;
    }
}

void short_read_settle(void)
{
    short_read_touch(latest.buffer, latest.most);
}
