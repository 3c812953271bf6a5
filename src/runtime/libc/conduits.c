/* A write is recorded before it is made, since its reader may wake at once. */
#include "runtime/libc/conduits.h"

#include "runtime/kernel.h"
#include "runtime/notices.h"
#include "runtime/shadow.h"
#include "runtime/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>

/* Where a write goes. */
struct outlet {
    bool may_come_back; /* It is a pipe, a file, or a socket other than the peer's. */
    struct stat status;
    uint64_t position;
};

/* A program may print a byte at a time. A stream keeps its file while its buffer fills. */
static _Thread_local struct {
    const FILE *stream;
    const char *write_pointer;
    struct outlet outlet; /* As it was at that place in the buffer. */
} latest;

uint64_t conduits_queued(int32_t fd)
{
    int32_t count = 0;
    KERNEL(ioctl, fd, FIONREAD, &count);
    return (uint32_t)count;
}

static struct conduit *find(const struct stat *status)
{
    struct channel *channel = runtime.channel;
    for (uint32_t i = 0; i < MIN(channel->tally.conduit_count, MAX_CONDUITS); i++)
        if (channel->conduits[i].identity.inode == status->st_ino &&
            channel->conduits[i].identity.device == status->st_dev)
            return &channel->conduits[i];
    return NULL;
}

/* Reading */

const struct conduit *conduits_behind(int32_t fd)
{
    struct stat status = {0};
    const struct conduit *conduit =
        runtime.tracing && runtime.channel->tally.conduit_count && KERNEL(fstat, fd, &status) == 0
            ? find(&status)
            : NULL;
    if (conduit && *conduit->loss)
        notices_lose(conduit->loss, conduit->loss_line);
    return conduit;
}

static uint64_t known_from(const struct conduit *conduit, uint64_t position)
{
    const uint64_t end = MIN(conduit->size, CONDUIT_SIZE);
    return position < end ? end - position : 0;
}

struct term conduit_byte(const struct conduit *conduit, uint64_t position)
{
    const uint8_t byte = known_from(conduit, position) ? conduit->bytes[position] : 0;
    conduit_label(conduit, position, &byte, 1);
    const struct term term = shadow_peek((uintptr_t)&byte, 8, byte);
    shadow_clear((uintptr_t)&byte, 1);
    return term;
}

void conduit_map(const struct conduit *conduit, uint64_t position, const void *memory,
                 uint64_t size)
{
    const uint64_t known = MIN(size, known_from(conduit, position));
    if (known)
        shadow_import((uintptr_t)memory, conduit->cells + position, known);
    shadow_clear((uintptr_t)memory + known, size - known);
}

/* A pipe is out of step after a write that was not seen, or that is not yet through. */
void conduit_label(const struct conduit *conduit, uint64_t position, const void *buffer,
                   uint64_t size)
{
    const uint64_t known = MIN(size, known_from(conduit, position));
    bool agrees = true;
    for (uint64_t i = 0; i < known; i++)
        agrees &= !conduit->cells[position + i] ||
                  conduit->bytes[position + i] == ((const uint8_t *)buffer)[i];
    if (!agrees && conduit->is_pipe)
        notices_lose("a pipe that is read while a write to it is under way", 0);
    conduit_map(conduit, position, buffer, size);
}

/* Writing */

/* Nothing is lost unless it is read back. */
static void spoil(struct conduit *conduit)
{
    size_t length = 0;
    for (; __pathsmith_call.place[length] && length + 1 < sizeof conduit->loss; length++)
        conduit->loss[length] = __pathsmith_call.place[length];
    conduit->loss[length] = 0;
    conduit->loss_line = (uint32_t)__pathsmith_call.line;
}

static struct outlet outlet_of_descriptor(int32_t fd)
{
    struct outlet outlet = {0};
    KERNEL(fstat, fd, &outlet.status);
    const mode_t mode = outlet.status.st_mode;
    const struct conversation *conversation = sources_conversation();
    outlet.may_come_back =
        S_ISREG(mode) || S_ISFIFO(mode) ||
        (S_ISSOCK(mode) && !(conversation && conversation->inode == outlet.status.st_ino));
    if (S_ISFIFO(mode))
        outlet.position = conduits_queued(fd);
    else if (S_ISREG(mode))
        outlet.position = KERNEL(fcntl, fd, F_GETFL) & O_APPEND
                              ? (uint64_t)outlet.status.st_size
                              : (uint64_t)KERNEL(lseek, fd, 0, SEEK_CUR);
    return outlet;
}

static struct outlet outlet_of_stream(FILE *stream, uint64_t size)
{
    const uint64_t pending = (uint64_t)(stream->_IO_write_ptr - stream->_IO_write_base);
    if (latest.stream != stream || !pending ||
        (latest.outlet.may_come_back && latest.write_pointer != stream->_IO_write_ptr)) {
        const int saved = errno;
        latest.stream = stream;
        latest.outlet = outlet_of_descriptor(stream->_fileno);
        latest.outlet.position = S_ISREG(latest.outlet.status.st_mode)
                                     ? (uint64_t)ftello(stream)
                                     : latest.outlet.position + pending;
        errno = saved;
    }
    const struct outlet outlet = latest.outlet;
    latest.write_pointer = stream->_IO_write_ptr + size;
    latest.outlet.position += size;
    return outlet;
}

static void extend(struct conduit *conduit, uint64_t size)
{
    for (uint64_t i = conduit->size; i < MIN(size, CONDUIT_SIZE); i++)
        conduit->bytes[i] = (uint8_t)(conduit->cells[i] = 0);
    conduit->size = (uint32_t)MIN(MAX(conduit->size, size), UINT32_MAX);
}

/* NULL if it can have none. */
static struct conduit *open_conduit(const struct outlet *outlet)
{
    struct channel *channel = runtime.channel;
    const uint32_t index =
        S_ISSOCK(outlet->status.st_mode) || channel->tally.conduit_count >= MAX_CONDUITS
            ? MAX_CONDUITS
            : runtime_reserve(&channel->tally.conduit_count, 1);
    if (index >= MAX_CONDUITS) {
        notices_lose(__pathsmith_call.place, (uint32_t)__pathsmith_call.line);
        return NULL;
    }
    struct conduit *conduit = &channel->conduits[index];
    conduit->identity = (struct file_identity){outlet->status.st_dev, outlet->status.st_ino};
    conduit->is_pipe = S_ISFIFO(outlet->status.st_mode);
    conduit->size = 0;
    *conduit->loss = 0;
    extend(conduit, conduit->is_pipe ? outlet->position : 0);
    return conduit;
}

/* A file that holds just one whole source stands for that, and so has its symbolic length. */
static void note_copy(const struct outlet *outlet, uint64_t data, uint64_t size)
{
    struct channel_tally *tally = &runtime.channel->tally;
    const struct file_identity file = {outlet->status.st_dev, outlet->status.st_ino};
    if (tally->copy.inode == file.inode && tally->copy.device == file.device)
        tally->copied_source = 0;
    if (!S_ISREG(outlet->status.st_mode) || outlet->position || outlet->status.st_size)
        return;
    EACH_SOURCE(source) {
        if (source->kind <= SOURCE_FILE && size && sources_extent(source) == size &&
            !shadow_is_concrete(data, size) &&
            shadow_labelled_span(data, source->offset, size) == size) {
            tally->copied_source = source->index + 1;
            tally->copy = file;
        }
    }
}

static void record(struct conduit *conduit, uint64_t position, uint64_t data, uint64_t size)
{
    const uint64_t kept = position < CONDUIT_SIZE ? MIN(size, CONDUIT_SIZE - position) : 0;
    if (kept && !(kernel_can_read(data) && kernel_can_read(data + kept - 1)))
        return;
    if (!shadow_is_concrete(data + kept, size - kept))
        spoil(conduit);
    extend(conduit, position + size);
    if (!kept)
        return;
    bytes_copy(conduit->bytes + position, (const void *)data, kept);
    shadow_export(conduit->cells + position, data, kept);
}

struct destination {
    FILE *stream; /* Or NULL. */
    int32_t fd;
    int64_t position;
};

static struct outlet outlet_of(struct destination to, uint64_t size)
{
    struct outlet outlet =
        to.stream ? outlet_of_stream(to.stream, size) : outlet_of_descriptor(to.fd);
    outlet.position = to.position < 0 ? outlet.position : (uint64_t)to.position;
    return outlet;
}

/* `ahead` bytes of the same call come before these. */
static void write_bytes(struct destination to, uint64_t data, uint64_t size, uint64_t ahead)
{
    size = MIN(size, MAX_INPUT_SIZE);
    const bool is_concrete = shadow_is_concrete(data, size);
    if (is_concrete && !runtime.channel->tally.conduit_count)
        return;
    struct outlet outlet = outlet_of(to, size);
    outlet.position += ahead;
    if (!outlet.may_come_back)
        return;
    note_copy(&outlet, data, size);
    struct conduit *conduit = find(&outlet.status);
    if (conduit || (!is_concrete && (conduit = open_conduit(&outlet))))
        record(conduit, conduit->is_pipe ? conduit->size : outlet.position, data, size);
}

static void write_character(struct destination to, struct term character)
{
    const uint8_t byte = (uint8_t)character.value;
    if (character.expr)
        shadow_store((uintptr_t)&byte, term_resize(character, 8, false));
    else
        shadow_clear((uintptr_t)&byte, 1);
    write_bytes(to, (uintptr_t)&byte, 1, 0);
    shadow_clear((uintptr_t)&byte, 1);
}

static void write_text(struct destination to, const char *text, bool ends_line)
{
    size_t length = 0;
    while (text && text[length])
        length++;
    write_bytes(to, (uintptr_t)text, length, 0);
    if (ends_line)
        write_bytes(to, (uintptr_t) "\n", 1, length);
}

static void write_vector(struct destination to, const struct iovec *parts, uint32_t count)
{
    uint64_t ahead = 0;
    for (uint32_t i = 0; i < MIN(count, UIO_MAXIOV) && kernel_can_read((uintptr_t)&parts[i]); i++) {
        write_bytes(to, (uintptr_t)parts[i].iov_base, parts[i].iov_len, ahead);
        ahead += parts[i].iov_len;
    }
}

static void write_message(struct destination to, const struct msghdr *message)
{
    if (kernel_can_read((uintptr_t)message))
        write_vector(to, message->msg_iov, (uint32_t)message->msg_iovlen);
}

static void spoil_outlet(const struct outlet *outlet)
{
    struct conduit *conduit = find(&outlet->status);
    if (conduit || (conduit = open_conduit(outlet)))
        spoil(conduit);
}

/* What is written may depend on any input so far. */
static void write_opaque(struct destination to)
{
    if (!runtime.channel->tally.read_input && shadow_is_empty())
        return;
    const struct outlet outlet = outlet_of(to, 0);
    if (!outlet.may_come_back)
        return;
    note_copy(&outlet, 0, UINT64_MAX);
    spoil_outlet(&outlet);
}

static bool follows_writes(void)
{
    return runtime.tracing && !runtime.setup.is_fast && !runtime_is_concrete();
}

void conduits_share(int32_t fd)
{
    if (!follows_writes())
        return;
    const struct outlet outlet = outlet_of_descriptor(fd);
    __pathsmith_call.place = "a shared mapping of a file";
    __pathsmith_call.line = 0;
    if (outlet.may_come_back)
        spoil_outlet(&outlet);
}

void __pathsmith_written(uint32_t form, uint64_t data, uint64_t size, uint64_t destination,
                         int64_t position)
{
    if (!follows_writes())
        return;
    FILE *stream = !(form & WRITTEN_TO_STREAM) ? NULL : destination ? (FILE *)destination : stdout;
    const struct destination to = {stream, (int32_t)destination, position};
    form &= WRITTEN_TO_STREAM - 1;
    if (form == WRITTEN_BYTES)
        write_bytes(to, data, size, 0);
    else if (form == WRITTEN_TEXT || form == WRITTEN_LINE)
        write_text(to, (const char *)data, form == WRITTEN_LINE);
    else if (form == WRITTEN_CHARACTER)
        write_character(to, term_checked((expr_id)size, 32, data));
    else if (form == WRITTEN_VECTOR)
        write_vector(to, (const struct iovec *)data, (uint32_t)size);
    else if (form == WRITTEN_MESSAGE)
        write_message(to, (const struct msghdr *)data);
    else if (form != WRITTEN_COPY || sources_behind((int32_t)data) ||
             conduits_behind((int32_t)data))
        write_opaque(to);
}
