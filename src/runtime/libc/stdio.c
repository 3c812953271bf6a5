/* Reading bytes, blocks and lines from streams. */
#include "runtime/libc/fortified.h"
#include "runtime/libc/heap.h"
#include "runtime/libc/random.h"
#include "runtime/libc/stream.h"
#include "runtime/libc/text.h"
#include "runtime/sanitizers.h"

/* The term for the byte that the stream will give next. */
static struct term next_byte(uint32_t site, FILE *stream)
{
    const struct cursor cursor = stream_cursor(stream);
    return cursor.pushed.width || (cursor_is_traced(&cursor) && reading_reaches(site, &cursor, 1))
               ? reading_byte(&cursor)
               : term_constant(8, 0);
}

static struct term get_byte(uint32_t site, FILE *stream)
{
    if (!runtime.tracing)
        return term_constant(32, (uint32_t)fgetc(stream));
    const struct term expected = term_resize(next_byte(site, stream), 32, false);
    int byte = fgetc(stream);
    stream_note_read(stream, 1);
    if (byte != EOF && stream_is_random())
        random_fill(&byte, 1);
    return model_agreed(expected, (uint32_t)byte);
}

MODEL(int, fgetc, (FILE * stream))
{
    const struct call call = ENTER(fgetc);
    return (int)model_return(&call, get_byte(call.site, stream));
}

MODEL(int, getchar, (void))
{
    const struct call call = ENTER(getchar);
    return (int)model_return(&call, get_byte(call.site, stdin));
}

/* `terms` has the size of an item, and their number. */
static size_t account_items(const struct call *call, const struct cursor *cursor, FILE *stream,
                            void *buffer, const struct term terms[2], size_t got)
{
    const uint64_t size = terms[0].value;
    if (!runtime.tracing)
        return got;
    if (stream_is_random())
        random_fill(buffer, got * size);
    if (got == terms[1].value)
        stream_note_read(stream, got * size);
    const uint64_t bytes = got == terms[1].value || !cursor_is_traced(cursor)
                               ? got * size
                               : stream_cursor(stream).position - cursor->position;
    const struct term taken =
        reading_account(call->site, cursor, buffer, term_binary(OP_MUL, terms[0], terms[1]), bytes);
    if (!size || (!taken.expr && !got))
        return got;
    return model_return(call, got == terms[1].value
                                  ? terms[1]
                                  : model_agreed(term_binary(OP_UDIV, taken, terms[0]), got));
}

MODEL(size_t, fread, (void *buffer, size_t size, size_t count, FILE *stream))
{
    const struct call call = ENTER(fread);
    const struct term terms[] = {ARGUMENT(call, 1, size), ARGUMENT(call, 2, count)};
    const struct cursor cursor = stream_cursor(stream);
    return account_items(&call, &cursor, stream, buffer, terms, fread(buffer, size, count, stream));
}

MODEL(size_t, __fread_chk, (void *buffer, size_t room, size_t size, size_t count, FILE *stream))
{
    const struct call call = ENTER(__fread_chk);
    const struct term terms[] = {ARGUMENT(call, 2, size), ARGUMENT(call, 3, count)};
    const struct cursor cursor = stream_cursor(stream);
    return account_items(&call, &cursor, stream, buffer, terms,
                         __fread_chk(buffer, room, size, count, stream));
}

/* Accounts for a line of `length` bytes that was read into `line` and terminated. It ended at the
 * delimiter, at the end of the input, or because it had `most` bytes. The input's length is tested
 * only at the line's two ends, unless the run is checked for completeness. */
static void account_line(uint32_t site, const struct cursor *cursor, const char *line,
                         uint64_t length, uint64_t most, char delimiter)
{
    if (!most || !reading_reaches(site, cursor, 1) || !length || !line)
        return;
    checks_call(line, length + 1, WRITING);
    reading_label(cursor, line, length);
    model_clear((uintptr_t)line + length, 1);
    EACH_SYMBOLIC(i, line, length) {
        if (notices_all_followed())
            reading_reaches(path_site(site, 1), cursor, i + 1);
        text_decide(path_site(site, 2), i, text_is(line, i, delimiter));
    }
    reading_reaches(path_site(site, 1), cursor, length);
    if (length < most && line[length - 1] != delimiter)
        reading_reaches(path_site(site, 1), cursor, length + 1);
}

static char *got_line(const struct call *call, const struct cursor *cursor, FILE *stream, int size,
                      char *line)
{
    if (cursor_is_traced(cursor) && size > 0)
        account_line(call->site, cursor, line,
                     line ? stream_position_after(stream, (uint64_t)size) - cursor->position : 0,
                     (uint64_t)size - 1, '\n');
    else if (runtime.tracing && line)
        model_clear((uintptr_t)line, text_length(line, SIZE_MAX) + 1);
    return line;
}

MODEL(char *, fgets, (char *line, int size, FILE *stream))
{
    const struct call call = ENTER(fgets);
    CONCRETISE(call, 1, size);
    const struct cursor cursor = stream_cursor(stream);
    return got_line(&call, &cursor, stream, size, fgets(line, size, stream));
}

MODEL(char *, __fgets_chk, (char *line, size_t room, int size, FILE *stream))
{
    const struct call call = ENTER(__fgets_chk);
    CONCRETISE(call, 2, size);
    const struct cursor cursor = stream_cursor(stream);
    return got_line(&call, &cursor, stream, size, __fgets_chk(line, room, size, stream));
}

static ssize_t get_line(const struct call *call, char **line, size_t *size, int delimiter,
                        FILE *stream)
{
    const struct cursor cursor = stream_cursor(stream);
    EXPECT_CONCRETE(line);
    EXPECT_CONCRETE(size);
    if (heap_watch == HEAP_LISTED && line) /* It may be moved unseen. */
        heap_disown(*line);
    const ssize_t length = getdelim(line, size, delimiter, stream);
    if (length > 0 && line && size) {
        heap_adopt(*line, term_constant(64, *size), call->frame);
        stream_note_read(stream, (uint64_t)length);
    }
    if (cursor_is_traced(&cursor) && line)
        account_line(call->site, &cursor, *line, (uint64_t)MAX(length, 0), UINT64_MAX,
                     (char)delimiter);
    else if (line && length > 0)
        model_clear((uintptr_t)*line, (uint64_t)length + 1);
    return length;
}

MODEL(ssize_t, getdelim, (char **line, size_t *size, int delimiter, FILE *stream))
{
    const struct call call = ENTER(getdelim);
    CONCRETISE(call, 2, delimiter);
    return get_line(&call, line, size, delimiter, stream);
}

MODEL(ssize_t, getline, (char **line, size_t *size, FILE *stream))
{
    const struct call call = ENTER(getline);
    return get_line(&call, line, size, '\n', stream);
}

/* This does the reading itself, since the linker would warn every program of a call to gets. */
MODEL(char *, gets, (char *line))
{
    const struct call call = ENTER(gets);
    for (size_t i = 0;; i++) {
        const struct term c = get_byte(call.site, stdin);
        const bool is_over = (int)c.value == EOF;
        if (is_over && !i)
            return NULL;
        const bool ends =
            is_over || text_decide(path_site(call.site, 2), i, term_with(OP_EQ, c, '\n'));
        const struct term byte = ends ? term_constant(8, 0) : term_resize(c, 8, false);
        line[i] = (char)byte.value;
        sanitizers_initialise(line + i, 1);
        model_store((uintptr_t)line + i, byte);
        if (ends)
            return line;
    }
}
