#include "runtime/sources.h"

#include "runtime/completeness.h"
#include "runtime/kernel.h"
#include "runtime/notices.h"
#include "runtime/path.h"
#include "runtime/shadow.h"

#include "runtime/memory/checks.h"
#include "runtime/sanitizers.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NULL_DEVICE = 0x103 }; /* Linux's number. */

/* A program may compare its input's length with every position that it passes. So the length is
 * concrete if the window leaves out more bytes than this, or those tests would fill the trace. */
enum { MOST_LEFT_OUT = 1024 };

enum { MESSAGE_SITE = 0xf41 }; /* Any number serves. */

static struct term lengths[MAX_SOURCES]; /* Their width is 0 until they are first needed. */
static uint32_t marked_bytes;
static const struct conversation *conversation;
static const struct source *socket_source; /* Its messages are the next. */

void sources_restrict(uint32_t start, uint32_t end)
{
    term_window = (struct window){start, MAX(start, end)};
}

static bool is_file(const struct file_identity *file, uint64_t device, uint64_t inode)
{
    return file->inode == inode && file->device == device;
}

const struct source *sources_identify(uint64_t device, uint64_t inode)
{
    if (!runtime.tracing || !runtime.order.has_files)
        return NULL;
    const struct channel *channel = runtime.channel;
    EACH_SOURCE(source) {
        if (source->kind <= SOURCE_FILE && is_file(&channel->files[source->index], device, inode))
            return source;
        if (channel->tally.copied_source == source->index + 1 &&
            is_file(&channel->tally.copy, device, inode)) {
            notices_unfollowed("a copy of the input in a file", 0);
            return source;
        }
    }
    return NULL;
}

/* Other files are taken to stay as they are, until the program may have written input to one. Those
 * of /proc have no size. */
static bool is_steady(const struct stat *status)
{
    return S_ISCHR(status->st_mode)
               ? status->st_rdev == NULL_DEVICE
               : S_ISREG(status->st_mode) && status->st_size && !runtime.channel->tally.read_input;
}

/* Asking the kernel costs little, and is right however the descriptor came to be. */
const struct source *sources_behind(int32_t fd)
{
    struct stat status = {0};
    if (!runtime.tracing || (!runtime.order.has_files && !notices_all_followed()))
        return NULL;
    const struct source *source =
        KERNEL(fstat, fd, &status) == 0 ? sources_identify(status.st_dev, status.st_ino) : NULL;
    if (conversation && runtime.order.has_files && S_ISSOCK(status.st_mode) &&
        status.st_ino == conversation->inode)
        source = socket_source;
    runtime.channel->tally.read_input |= source != NULL; /* The read may crash. */
    if (!source && !is_steady(&status))
        notices_unfollowed("a read of a device, a pipe or another file", 0);
    return source;
}

uint32_t sources_extent(const struct source *source)
{
    uint32_t length = source->length_size ? 0 : source->capacity;
    for (uint32_t i = 0; i < source->length_size; i++)
        length |= (uint32_t)runtime.channel->input[source->offset + source->capacity + i] << 8 * i;
    return MIN(length, source->capacity);
}

static struct term symbolic_length(const struct source *source)
{
    struct term *length = &lengths[source->index];
    if (length->expr && term_notes[term_node(length->expr)->a].is_settled)
        length->expr = 0;
    if (length->width)
        return *length;
    const uint32_t offset = source->offset + source->capacity;
    struct term word = term_length_byte(offset);
    for (uint32_t i = 1; i < source->length_size; i++)
        word = term_binary(OP_CONCAT, term_length_byte(offset + i), word);
    path_assume(term_with(OP_ULE, word, source->capacity));
    return *length = term_resize(word, 64, false);
}

static struct term whole_length(const struct source *source)
{
    const uint32_t length = sources_extent(source);
    const struct window seen = term_window_within(source->offset, length);
    const bool is_shut = term_window.start == term_window.end;
    return is_shut || length - (seen.end - seen.start) > MOST_LEFT_OUT ? term_constant(64, length)
                                                                       : symbolic_length(source);
}

/* The cut that may end the latest message; 0 if there can be none. */
static struct term latest_cut(void)
{
    const struct source *messages = socket_source + 1;
    const uint32_t index = conversation->sent - 1;
    return index < messages->capacity && !conversation->is_uncut
               ? term_resize(term_input(messages->offset + index), 64, false)
               : term_constant(64, 0);
}

static struct term is_cut_short(struct term length)
{
    const struct term cut = latest_cut();
    return term_binary(OP_AND, term_with(OP_NE, cut, 0),
                       term_binary(OP_ULT, term_with(OP_ADD, cut, conversation->start), length));
}

/* How much of a source of this length has arrived. */
static struct term arrived(const struct source *source, struct term length)
{
    return source != socket_source
               ? length
               : term_select(is_cut_short(length),
                             term_with(OP_ADD, latest_cut(), conversation->start), length);
}

struct term sources_length(const struct source *source)
{
    return arrived(source, whole_length(source));
}

struct term sources_has(const struct source *source, uint32_t position)
{
    const bool is_seen = term_is_in_window(source->offset + position);
    return term_binary(OP_ULE, term_constant(64, position + UINT64_C(1)),
                       arrived(source, is_seen ? symbolic_length(source) : whole_length(source)));
}

bool __pathsmith_is_serving(void)
{
    return runtime.channel && !runtime.tracing;
}

bool __pathsmith_conversation_begins(struct conversation *begun)
{
    EACH_SOURCE(source)
        if (runtime.tracing && source->kind == SOURCE_SOCKET)
            socket_source = source;
    if (!socket_source)
        return false;
    notices_unfollowed("the order of events on a socket", 0);
    conversation = begun;
    begun->bytes = runtime.channel->input + socket_source->offset;
    begun->size = sources_extent(socket_source);
    begun->cuts = runtime.channel->input + socket_source[1].offset;
    begun->cut_count = socket_source[1].capacity;
    begun->is_heard = runtime.setup.is_compared;
    return true;
}

/* Whether another message follows is a branch of its own after each state of the program. So a
 * negation keeps all that the earlier messages have to be. */
void __pathsmith_conversation_pauses(void)
{
    if (conversation && runtime.order.has_files &&
        path_decide(path_guarded_site(MESSAGE_SITE + conversation->sent),
                    is_cut_short(whole_length(socket_source))))
        path_prefer(latest_cut());
}

const struct conversation *sources_conversation(void)
{
    return conversation;
}

void sources_label(const struct source *source, uint64_t position, const void *address,
                   uint64_t size)
{
    const uint32_t extent = sources_extent(source);
    const uint64_t inside = position < extent ? MIN(size, extent - position) : 0;
    runtime.channel->tally.read_input = true;
    shadow_label((uintptr_t)address, source->offset + (uint32_t)position, inside);
    shadow_clear((uintptr_t)address + inside, size - inside);
}

/* To the check of leaks this is a call of exit, whose callers are all alive. */
static _Noreturn void end_normally(void)
{
    runtime.is_out_of_variables = true;
    __pathsmith_call.callee = __pathsmith_call.ending = (uintptr_t)exit;
    exit(0);
}

static uint64_t limit_without_engine(void)
{
    const char *digit = runtime_getenv(VARIABLES_LIMIT_VARIABLE);
    uint64_t limit = 0;
    for (; digit && *digit >= '0' && *digit <= '9'; digit++)
        limit = 10 * limit + (uint64_t)(*digit - '0');
    return limit ? limit : UINT64_MAX;
}

/* Without an engine, variables come from the file of a test, and are zero past its end. */
static void read_variable(void *address, size_t size)
{
    if (marked_bytes + size > limit_without_engine())
        end_normally();
    const char *path = runtime_getenv(VARIABLES_VARIABLE);
    const int64_t fd = path ? KERNEL(open, path, O_RDONLY | O_CLOEXEC) : -1;
    bytes_clear(address, size);
    if (fd >= 0) {
        KERNEL(pread64, fd, address, size, marked_bytes);
        KERNEL(close, fd);
    }
    marked_bytes += (uint32_t)size;
}

static uint8_t drawn_byte(uint32_t offset)
{
    uint64_t x = (runtime.order.random_seed + offset) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    return (uint8_t)((x ^ x >> 32) * 0xd6e8feb86659fd93 >> 56);
}

static uint8_t drawn_from(struct draw draw, uint32_t offset, uint32_t index)
{
    if (!draw.count)
        return drawn_byte(offset + index);
    uint64_t word = 0;
    for (uint32_t i = 0; i < sizeof word; i++)
        word = word << 8 | drawn_byte(offset + i);
    return (uint8_t)(((uint64_t)draw.low + word % draw.count) >> 8 * index);
}

static void describe_variable(struct mark *mark, uint32_t size, struct draw draw)
{
    uint32_t length = 0;
    mark->caller = draw.caller;
    mark->size = size;
    mark->is_real = draw.is_real;
    for (; draw.name && draw.name[length] && length + 1 < sizeof mark->name; length++)
        mark->name[length] = draw.name[length];
    mark->name[length] = 0;
}

/* Makes the input hold the variable at `offset`: from the list of numbers, as it is, or drawn. */
static void supply_variable(uint32_t offset, uint32_t size, struct draw draw)
{
    struct channel *channel = runtime.channel;
    const uint32_t number = runtime_reserve(&channel->tally.variable_count, 1);
    if (runtime.order.is_examined)
        describe_variable(&channel->marks[number % MAX_NUMBERS], size, draw);
    for (uint32_t i = 0; i < size; i++) {
        if (number < runtime.order.number_count)
            channel->input[offset + i] = (uint8_t)(channel->numbers[number] >> MIN(8 * i, 63));
        else if (offset + i >= channel->tally.input_size)
            channel->input[offset + i] = drawn_from(draw, offset, i);
    }
    channel->tally.input_size = MAX(channel->tally.input_size, offset + size);
}

void sources_mark(void *address, size_t size, struct draw draw)
{
    sanitizers_initialise(address, size);
    checks_call(address, size, WRITING);
    if (!runtime.channel) {
        read_variable(address, size);
        return;
    }
    const struct source *source = &runtime.setup.sources[runtime.setup.source_count - 1];
    if (marked_bytes + size > source->capacity) {
        if (source->ends_run)
            end_normally();
        runtime.channel->tally.truncated = true;
        bytes_clear(address, size);
        shadow_clear((uintptr_t)address, size);
        return;
    }
    const uint32_t position = runtime_reserve(&marked_bytes, (uint32_t)size);
    supply_variable(source->offset + position, (uint32_t)size, draw);
    bytes_copy(address, runtime.channel->input + source->offset + position, size);
    sources_label(source, position, address, size);
}

/* One that holds is a branch too, though it cannot be negated: there the search sees that it has
 * mended a rejected run. */
void sources_assume(uint32_t site, struct term truth)
{
    if (truth.value)
        path_assume(truth);
    if (!path_decide(site, truth))
        sources_reject(__pathsmith_call.place, (uint32_t)__pathsmith_call.line);
}

void sources_reject(const char *place, uint32_t line)
{
    notices_add(NOTICE_rejection, place ? place : "an assumption", line);
    __pathsmith_call.callee = 0;
    completeness_note_exit();
    runtime_stop(STOP_REJECTED);
}

void __pathsmith_symbolic(const volatile void *address, size_t size)
{
    __pathsmith_call.callee = 0;
    sources_mark((void *)address, size,
                 (struct draw){.caller = (uintptr_t)__builtin_return_address(0)});
}

void __pathsmith_mark(const char *name, const volatile void *address, size_t size)
{
    __pathsmith_call.callee = 0;
    sources_mark((void *)address, size,
                 (struct draw){.name = name, .caller = (uintptr_t)__builtin_return_address(0)});
}

void __pathsmith_assume(int holds)
{
    const bool is_ours = __pathsmith_call.callee == (uintptr_t)__pathsmith_assume;
    const expr_id expr = is_ours ? (expr_id)__pathsmith_call.arguments[0] : 0;
    __pathsmith_call.callee = 0;
    sources_assume(CALLER_SITE(), term_with(OP_NE, term_checked(expr, 32, (uint32_t)holds), 0));
}
