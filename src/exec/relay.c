#include "exec/relay.h"

#include "base/file.h"

#include "protocol/sanitizers.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool relay_open(struct relay *relay, int32_t to, struct error *err)
{
    int ends[2] = {-1, -1};
    const bool ok = pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
    *relay = (struct relay){.from = ends[0], .inlet = ends[1], .to = to};
    return ok || FAIL(err, "cannot make a pipe: %s", strerror(errno));
}

void relay_close(struct relay *relay)
{
    if (relay->from < 0)
        return;
    while (relay_carry(relay))
        continue;
    close(relay->from);
    close(relay->inlet);
}

/* A terminal would obey them. */
static void mask_controls(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (iscntrl(bytes[i]) && !isspace(bytes[i]))
            bytes[i] = '?';
}

bool relay_carry(struct relay *relay)
{
    uint8_t bytes[1 << 16];
    const ssize_t got = relay->from < 0 ? 0 : read(relay->from, bytes, sizeof bytes);
    if (got <= 0)
        return false;
    const size_t kept = MIN((size_t)got, MAX_RELAYED - MIN(relay->total, MAX_RELAYED));
    if (relay->total < sizeof relay->start)
        memcpy(relay->start + relay->total, bytes,
               MIN((size_t)got, sizeof relay->start - 1 - relay->total));
    relay->total += (size_t)got;
    relay->has_leak_report |= memmem(bytes, (size_t)got, LEAK_MARK, strlen(LEAK_MARK)) != NULL;
    if (relay->to < 0)
        return true;
    if (isatty(relay->to))
        mask_controls(bytes, kept);
    file_write_all(relay->to, bytes, kept);
    return true;
}
