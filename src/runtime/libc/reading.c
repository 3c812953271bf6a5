/* The helpers of reading.h. */
#include "runtime/libc/reading.h"

#include "runtime/kernel.h"
#include "runtime/libc/conduits.h"
#include "runtime/short_read.h"

#include "runtime/memory/overruns.h"
#include <stdio.h>
#include <sys/stat.h>

enum { RANDOM_DEVICE = 0x108, URANDOM_DEVICE = 0x109 }; /* Linux's numbers. */

/* Where a short read has stopped: not at a number, but at the end, wherever that is. */
static uint64_t drained_at[MAX_SOURCES];

struct cursor reading_cursor(int32_t fd)
{
    const struct source *source = sources_behind(fd);
    return (struct cursor){.source = source, .conduit = source ? NULL : conduits_behind(fd)};
}

bool reading_is_queue(const struct cursor *cursor)
{
    return cursor->source ? cursor->source->kind == SOURCE_SOCKET
                          : cursor->conduit && cursor->conduit->is_pipe;
}

uint64_t reading_position(const struct cursor *cursor, int32_t fd)
{
    if (!reading_is_queue(cursor))
        return (uint64_t)KERNEL(lseek, fd, 0, SEEK_CUR);
    return (cursor->source ? sources_conversation()->end : cursor->conduit->size) -
           conduits_queued(fd);
}

static bool source_reaches(uint32_t site, const struct source *source, uint64_t end)
{
    if (source->kind == SOURCE_SOCKET && sources_conversation()->end > drained_at[source->index])
        drained_at[source->index] = 0;
    if (end <= drained_at[source->index])
        short_read_settle();
    if (end > source->capacity || (end > 1 && drained_at[source->index] == end - 1))
        return false;
    return !end || path_decide(site, sources_has(source, (uint32_t)end - 1));
}

bool reading_reaches(uint32_t site, const struct cursor *cursor, uint64_t count)
{
    const uint64_t end = cursor->position + MIN(count, UINT32_MAX);
    if (cursor->source)
        return source_reaches(site, cursor->source, end);
    if (cursor->conduit)
        return end <= cursor->conduit->size;
    if (cursor->size != SIZE_MAX)
        return end <= cursor->size;
    return !path_decide(site, term_with(OP_EQ, shadow_byte(cursor->memory + end - 1), 0));
}

static bool is_at_pushed(const struct cursor *cursor)
{
    return cursor->pushed.width && cursor->position == cursor->pushed_at;
}

struct term reading_byte(const struct cursor *cursor)
{
    if (is_at_pushed(cursor))
        return cursor->pushed;
    if (cursor->conduit)
        return conduit_byte(cursor->conduit, cursor->position);
    return cursor->source ? term_input(cursor->source->offset + (uint32_t)cursor->position)
                          : shadow_byte(cursor->memory + cursor->position);
}

void reading_label(const struct cursor *cursor, const void *buffer, uint64_t count)
{
    const uint64_t skipped = count && is_at_pushed(cursor), position = cursor->position + skipped;
    const char *rest = (const char *)buffer + skipped;
    checks_call(buffer, count, WRITING);
    if (skipped)
        shadow_store((uintptr_t)buffer, cursor->pushed);
    if (cursor->source)
        sources_label(cursor->source, position, rest, count - skipped);
    else if (cursor->conduit)
        conduit_label(cursor->conduit, position, rest, count - skipped);
    else if (cursor->memory)
        shadow_copy((uintptr_t)rest, (uintptr_t)cursor->memory + position, count - skipped);
    else
        shadow_clear((uintptr_t)rest, count - skipped);
}

static struct term bytes_left(const struct cursor *cursor)
{
    return term_with(OP_SUB, sources_length(cursor->source), cursor->position);
}

/* Whether a read gets all that it wants without that being, by its very form, all that is left. */
static bool is_satisfied(uint32_t site, const struct cursor *cursor, const void *buffer,
                         struct term wanted)
{
    if (!wanted.expr)
        return !wanted.value || reading_reaches(site, cursor, wanted.value);
    if (wanted.expr == bytes_left(cursor).expr || !reading_reaches(site, cursor, 1) ||
        !path_decide(path_site(site, 2), term_binary(OP_ULE, wanted, bytes_left(cursor))))
        return false;
    overruns_test(site, term_constant(64, (uintptr_t)buffer), wanted);
    path_concretise(site, wanted);
    return true;
}

struct term reading_account(uint32_t site, const struct cursor *cursor, const void *buffer,
                            struct term wanted, uint64_t got)
{
    reading_label(cursor, buffer, got);
    if (!cursor->source)
        return term_constant(64, got);
    if (!wanted.expr && wanted.value == got)
        overruns_test_concrete(site, (uintptr_t)buffer, got);
    if (is_satisfied(site, cursor, buffer, wanted))
        return model_agreed(wanted, got);
    if ((!wanted.expr && wanted.value == 1) || !reading_reaches(path_site(site, 1), cursor, 1))
        return term_constant(64, got);
    const uint64_t rest = cursor->source->capacity - cursor->position;
    overruns_test(path_site(site, 4), term_constant(64, (uintptr_t)buffer), bytes_left(cursor));
    short_read_open(path_site(site, 5), buffer, bytes_left(cursor), 1,
                    wanted.expr ? rest : MIN(rest, wanted.value - 1));
    drained_at[cursor->source->index] = cursor->position + got;
    return model_agreed(bytes_left(cursor), got);
}

/* An offset from the input is seldom inside the file by chance, so a branch asks for that. */
struct term reading_seek(uint32_t site, const struct source *source, uint64_t position,
                         struct term offset, int32_t whence)
{
    short_read_settle();
    if (whence == SEEK_END && !offset.expr && !offset.value)
        return sources_length(source);
    const struct term start = whence == SEEK_END   ? sources_length(source)
                              : whence == SEEK_CUR ? term_constant(64, position)
                                                   : term_constant(64, 0);
    const struct term target = term_binary(OP_ADD, start, offset);
    if (target.expr) {
        path_decide(path_site(site, 3), term_with(OP_ULE, target, source->capacity));
        path_concretise(path_site(site, 3), target);
    }
    return term_constant(64, target.value);
}

bool reading_is_random(int32_t fd)
{
    struct stat status = {0};
    return KERNEL(fstat, fd, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == RANDOM_DEVICE || status.st_rdev == URANDOM_DEVICE);
}
