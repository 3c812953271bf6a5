#include "triage/violation.h"

#include "base/label.h"
#include "triage/fault.h"

#include <inttypes.h>
#include <stdio.h>

#define SET(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

const char *violation_heading(const struct violation *violation)
{
    switch (violation->kind) {
    case VIOLATION_MEMBER:
        return "intra-object-overflow";
    case VIOLATION_USE_AFTER_FREE:
        return "heap-use-after-free";
    case VIOLATION_DOUBLE_FREE:
        return "double-free";
    case VIOLATION_BAD_FREE:
        return "bad-free";
    case VIOLATION_LEAK:
        return outcome_name(OUTCOME_LEAK);
    default:
        return violation->region == REGION_HEAP    ? "heap-buffer-overflow"
               : violation->region == REGION_STACK ? "stack-buffer-overflow"
                                                   : "global-buffer-overflow";
    }
}

static bool is_wrapper(const char *function)
{
    static const char *const stems[] = {"alloc", "strdup", "strndup", "memdup"};
    for (size_t i = 0; i < LENGTH(stems); i++)
        if (strcasestr(function, stems[i]))
            return true;
    return strcmp(function, "xfree") == 0;
}

const struct frame *violation_caller(const frame_array *frames)
{
    const struct frame *outermost = NULL;
    ARRAY_EACH(frame, *frames) {
        outermost = frame->is_own ? frame : outermost;
        if (frame->is_own && !is_wrapper(frame->function))
            break;
    }
    return outermost;
}

static void list_frames(struct symbols *symbols, const uint64_t *addresses, frame_array *frames)
{
    frames->count = 0;
    for (size_t i = 0; symbols->dwfl && i < HISTORY_DEPTH && addresses[i]; i++)
        symbols_describe(symbols, addresses[i] - 1, frames);
}

static struct frame place_of(struct symbols *symbols, const uint64_t *addresses)
{
    frame_array frames = {0};
    list_frames(symbols, addresses, &frames);
    const struct frame *caller = violation_caller(&frames);
    const struct frame place = caller ? *caller : (struct frame){0};
    ARRAY_FREE(frames);
    return place;
}

static void name_object(struct misused_object *object, const struct violation *violation)
{
    const int length = (int)strnlen(violation->name, sizeof violation->name);
    const bool is_local = violation->region == REGION_STACK;
    if (violation->kind == VIOLATION_MEMBER)
        SET(object->name, "an array in a struct");
    else if (!length)
        SET(object->name, violation->region == REGION_HEAP ? "a heap block" : "an array");
    else if (violation->region == REGION_HEAP)
        SET(object->name, "%.*s", length, violation->name);
    else
        SET(object->name, "the %s '%.*s'", is_local ? "local" : "global", length, violation->name);
}

static void put_bytes(FILE *out, const char *before, uint64_t count, const char *after)
{
    fprintf(out, "%s%" PRIu64 " byte%s%s", before, count, label_plural(count), after);
}

static void put_deed(FILE *out, const struct violation *violation)
{
    const uint64_t offset = (uint64_t)violation->offset;
    if (violation->kind == VIOLATION_DOUBLE_FREE || violation->kind == VIOLATION_LEAK) {
        fputs(violation->kind == VIOLATION_LEAK ? "nothing points to " : "second free of ", out);
    } else if (violation->kind == VIOLATION_BAD_FREE) {
        fprintf(out, "free at offset %" PRId64 " of ", violation->offset);
    } else {
        put_bytes(out, violation->is_write ? "write of " : "read of ", violation->size, " ");
        if (violation->kind == VIOLATION_USE_AFTER_FREE)
            fprintf(out, "at offset %" PRId64 " of ", violation->offset);
        else if (violation->offset < 0)
            put_bytes(out, "starts ", -offset, " before ");
        else
            put_bytes(out, "ends ", offset + violation->size - violation->object_size, " past ");
    }
}

static void put_object(FILE *out, const struct misused_object *object, enum region region)
{
    const struct frame *allocated = &object->allocated, *freed = &object->freed;
    fputs(object->name, out);
    if (allocated->line && region == REGION_STACK)
        fprintf(out, " of %s", allocated->function);
    put_bytes(out, " (", object->size, ")");
    if (allocated->line && region == REGION_HEAP)
        fprintf(out, ", allocated at %s:%u", allocated->file, allocated->line);
    if (freed->line)
        fprintf(out, " and freed at %s:%u", freed->file, freed->line);
}

/* Whether an overflow meets a redzone or no memory at all is chance, so both are one fault. */
void violation_describe(struct diagnosis *diagnosis, const struct violation *violation,
                        struct symbols *symbols, frame_array *frames)
{
    struct misused_object *object = &diagnosis->object;
    *object = (struct misused_object){.size = violation->object_size,
                                      .offset = violation->offset,
                                      .access_size = violation->size,
                                      .is_written = violation->is_write,
                                      .allocated = place_of(symbols, violation->history.allocated),
                                      .freed = place_of(symbols, violation->history.freed)};
    name_object(object, violation);
    SET(diagnosis->heading, "%s", violation_heading(violation));
    if (violation->is_sanitized)
        fault_set_as_sanitizer(diagnosis, violation->is_write);
    else
        SET(diagnosis->fault, "%s",
            violation->kind <= VIOLATION_MEMBER ? FAULT_INVALID_ACCESS
                                                : violation_heading(violation));
    FILE *out = fmemopen(diagnosis->detail, sizeof diagnosis->detail - 1, "w");
    if (out) {
        put_deed(out, violation);
        put_object(out, object, violation->region);
        fclose(out);
    }
    if (violation->kind == VIOLATION_LEAK)
        list_frames(symbols, violation->history.allocated, frames);
}
