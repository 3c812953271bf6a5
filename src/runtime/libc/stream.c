/* The place of a stream, and the functions that move it or tell it.
 *
 * The kernel tells which file a stream reads, so fopen, fdopen and freopen need no model. But a
 * program may take a byte at a time, so what is known of the latest stream is kept for as long as
 * its buffer lasts. */
#include "runtime/libc/stream.h"

#include "runtime/bounds.h"
#include "runtime/kernel.h"
#include "runtime/libc/conduits.h"
#include "runtime/relatives.h"
#include "runtime/short_read.h"

#include <errno.h>
#include <sys/stat.h>

static _Thread_local struct {
    const FILE *stream;
    struct cursor buffer_end; /* What the buffer's end stands for. */
    const char *read_end;     /* That end, if no more can come after it; otherwise NULL. */
    /* The place in the buffer where the latest call left off, if the buffer outlasted that call. */
    const char *resumption;
    uint64_t buffered; /* At the latest cursor. */
    bool is_random;
    bool was_sent_to_end; /* By a seek, and it has not read since. */
} latest;

/* The latest byte from ungetc, which need not be the one that the stream had in that place. */
static _Thread_local struct {
    const FILE *stream;
    const char *place;    /* In the stream's buffer. */
    struct cursor cursor; /* At that byte, which may lie before the start of the file. */
} pushed;

/* The latest stream from fmemopen. */
static struct {
    const FILE *stream;
    struct cursor start;
} in_memory;

static bool has_read[MAX_SOURCES];

bool stream_has_read(const struct source *source)
{
    return has_read[source->index];
}

static uint64_t buffered(const FILE *stream)
{
    return (uint64_t)(stream->_IO_read_end - stream->_IO_read_ptr);
}

/* The models of streams look ahead, so what another process is about to write must be there. */
static void await_writer(int32_t fd)
{
    struct stat status = {0};
    if (!runtime_is_alone() && !runtime.setup.is_fast && KERNEL(fstat, fd, &status) == 0 &&
        S_ISFIFO(status.st_mode) && !conduits_queued(fd))
        relatives_give_way(USUAL_PATIENCE);
}

static void identify(FILE *stream)
{
    const int fd = fileno(stream);
    if (!buffered(stream))
        await_writer(fd);
    latest.stream = stream;
    latest.buffer_end = stream == in_memory.stream ? in_memory.start : reading_cursor(fd);
    if (latest.buffer_end.source)
        has_read[latest.buffer_end.source->index] = true;
    latest.is_random = !cursor_is_traced(&latest.buffer_end) && reading_is_random(fd);
}

/* False if the stream has no position. */
static bool locate(FILE *stream)
{
    const off_t position =
        reading_is_queue(&latest.buffer_end)
            ? (off_t)(reading_position(&latest.buffer_end, fileno(stream)) - buffered(stream))
            : ftello(stream);
    const struct source *source = latest.buffer_end.source;
    latest.buffer_end.position = (uint64_t)position + buffered(stream);
    const bool is_last = position >= 0 && source && buffered(stream) &&
                         latest.buffer_end.position == sources_length(source).value;
    latest.read_end = is_last ? stream->_IO_read_end : NULL;
    return position >= 0;
}

struct cursor stream_cursor(FILE *stream)
{
    if (!runtime.tracing)
        return (struct cursor){0};
    const int saved = errno;
    /* A stream changes files only while its buffer is empty. */
    const bool is_same = latest.stream == stream && buffered(stream);
    if (!is_same)
        identify(stream);
    latest.was_sent_to_end = false;
    const bool has_same_buffer = is_same && (latest.read_end == stream->_IO_read_end ||
                                             latest.resumption == stream->_IO_read_ptr);
    const bool is_placed =
        cursor_is_traced(&latest.buffer_end) && (has_same_buffer || locate(stream));
    latest.resumption = NULL;
    latest.buffered = is_placed && pushed.stream != stream ? buffered(stream) : 0;
    errno = saved;
    struct cursor cursor = latest.buffer_end;
    cursor.position -= buffered(stream);
    if (pushed.stream == stream) {
        /* Until a stream has a buffer, ftello overlooks the byte. */
        if (pushed.place == stream->_IO_read_ptr &&
            (!is_placed || !stream->_IO_buf_base || pushed.cursor.position == cursor.position))
            return pushed.cursor;
        pushed.stream = NULL;
    }
    return is_placed ? cursor : (struct cursor){0};
}

void stream_note_read(const FILE *stream, uint64_t most)
{
    if (latest.stream == stream && most < latest.buffered)
        latest.resumption = stream->_IO_read_ptr;
}

uint64_t stream_position_after(FILE *stream, uint64_t most)
{
    stream_note_read(stream, most);
    const uint64_t position = stream_cursor(stream).position;
    stream_note_read(stream, 0);
    return position;
}

MODEL(int, ungetc, (int c, FILE *stream))
{
    const struct call call = ENTER(ungetc);
    const struct term character = ARGUMENT(call, 0, c);
    struct cursor cursor = stream_cursor(stream);
    const int result = ungetc(c, stream);
    if (!runtime.tracing)
        return result;
    const struct bounds bounds = bounds_of(character);
    if (bounds.low <= EOF)
        path_decide(call.site, term_with(OP_EQ, character, (uint64_t)EOF));
    if (result == EOF)
        return result;
    if (cursor.pushed.width)
        notices_unfollowed("a second ungetc", 0);
    cursor.pushed_at = --cursor.position;
    cursor.pushed = term_resize(character, 8, false);
    pushed.stream = stream;
    pushed.place = stream->_IO_read_ptr;
    pushed.cursor = cursor;
    return (int)model_return(&call, term_resize(cursor.pushed, 32, false));
}

bool stream_is_random(void)
{
    return runtime.tracing && latest.is_random;
}

MODEL(FILE *, fmemopen, (void *memory, size_t size, const char *mode))
{
    const struct call call = ENTER(fmemopen);
    CONCRETISE(call, 1, size);
    FILE *stream = fmemopen(memory, size, mode);
    if (mode[0] != 'r' || mode[1] == '+' || in_memory.stream)
        notices_unfollowed("a stream in memory that is written, or a second one", 0);
    if (runtime.tracing) {
        in_memory.stream = stream;
        in_memory.start = (struct cursor){.memory = memory, .size = size};
    }
    return stream;
}

MODEL(int, fclose, (FILE * stream))
{
    ENTER(fclose);
    latest.stream = pushed.stream = NULL;
    if (in_memory.stream == stream)
        in_memory.stream = NULL;
    return fclose(stream);
}

/* This comes before the real seek. */
static void seek(const struct call *call, FILE *stream, off_t offset, int whence)
{
    const struct cursor cursor = stream_cursor(stream);
    latest.read_end = NULL;
    pushed.stream = NULL;
    if (cursor.source)
        latest.was_sent_to_end = reading_seek(call->site, cursor.source, cursor.position,
                                              ARGUMENT(*call, 1, offset), whence)
                                     .expr != 0;
    else
        CONCRETISE(*call, 1, offset);
}

static off_t told(const struct call *call, FILE *stream, off_t position)
{
    if (!runtime.tracing || latest.stream != stream || !latest.was_sent_to_end) {
        if (notices_all_followed() && stream_cursor(stream).source)
            short_read_settle();
        else
            notices_unfollowed("the position in a stream that is no input", 0);
        return position;
    }
    const struct term length = sources_length(latest.buffer_end.source);
    return (off_t)model_return(call, model_agreed(length, (uint64_t)position));
}

#define SEEK_AND_TELL(seeker, teller)                             \
    MODEL(int, seeker, (FILE * stream, off_t offset, int whence)) \
    {                                                             \
        const struct call call = ENTER(seeker);                   \
        seek(&call, stream, offset, whence);                      \
        return seeker(stream, offset, whence);                    \
    }                                                             \
    MODEL(off_t, teller, (FILE * stream))                         \
    {                                                             \
        const struct call call = ENTER(teller);                   \
        return told(&call, stream, teller(stream));               \
    }

SEEK_AND_TELL(fseek, ftell)
SEEK_AND_TELL(fseeko, ftello)
