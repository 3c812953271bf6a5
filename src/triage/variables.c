#include "triage/variables.h"

#include "triage/values.h"

#include <ctype.h>

#define MARKED_LOCAL "__pathsmith_marked" /* In pathsmith.h, it points to the variable. */

void variables_list_ends(const struct target *target, index_array *ends)
{
    size_t count;
    const struct mark *marks = target_marks(target, &count);
    ARRAY_RESIZE(*ends, count);
    for (size_t i = 0; i < count; i++)
        ends->items[i] = (i ? ends->items[i - 1] : 0) + MIN(marks[i].size, MAX_INPUT_SIZE);
}

/* One that has none is known by its place, or else by its turn. */
static void put_name(FILE *out, const struct mark *mark, size_t number, struct symbols *symbols)
{
    frame_array frames = {0};
    if (!*mark->name && symbols->dwfl)
        symbols_describe(symbols, mark->caller - 1, &frames);
    for (size_t i = 0; i < sizeof mark->name && mark->name[i]; i++)
        putc(iscntrl((uint8_t)mark->name[i]) ? ' ' : mark->name[i], out);
    if (frames.count && frames.items->line)
        fprintf(out, "bytes at %s:%u", basename(frames.items->file), frames.items->line);
    else if (!*mark->name)
        fprintf(out, "variable %zu", number);
    ARRAY_FREE(frames);
}

static void put_variable(FILE *out, struct mark mark, size_t number, const uint8_t *bytes,
                         struct symbols *symbols)
{
    Dwarf_Die type;
    const bool has_type = symbols_find_local(symbols, mark.caller - 1, MARKED_LOCAL, &type) &&
                          values_enter_type(&type) && values_enter_type(&type);
    put_name(out, &mark, number, symbols);
    putc('\t', out);
    if (has_type)
        values_put_type(out, type);
    putc('\t', out);
    if (mark.is_real && mark.size <= sizeof(double))
        values_put_real(out, bytes, mark.size);
    else
        values_put(out, has_type ? &type : NULL, bytes, mark.size);
    putc('\n', out);
}

void variables_describe(struct diagnosis *diagnosis, const struct target *target,
                        const struct input *input, const struct layout *layout,
                        struct symbols *symbols)
{
    enum { ROOM_FOR_REST = 64 };
    const struct source *source = layout_variables(layout);
    const uint8_t *at = input_bytes(input, source), *end = at + input_length(input, source);
    size_t count, done = 0;
    const struct mark *marks = target_marks(target, &count);
    FILE *out = fmemopen(diagnosis->variables, sizeof diagnosis->variables, "w");
    for (; done < count; done++) {
        const struct mark mark = marks[done];
        const long start = ftell(out);
        if (mark.size > (size_t)(end - at))
            break;
        put_variable(out, mark, done + 1, at, symbols);
        at += mark.size;
        if (ftell(out) > (long)sizeof diagnosis->variables - ROOM_FOR_REST) {
            fflush(out);
            fseek(out, start, SEEK_SET);
            break;
        }
    }
    if (done < count)
        fprintf(out, "the other %zu\t\t...\n%c", count - done, 0);
    fclose(out);
}
