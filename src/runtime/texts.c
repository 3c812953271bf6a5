#include "runtime/texts.h"

#include "runtime/kernel.h"
#include "runtime/path.h"
#include "runtime/shadow.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COUNT_SITE = 0xf31 }; /* Any number serves. */

static char *texts[MAX_SOURCES];
static char **arguments;
static uint32_t left_out; /* Of those, until main has been told. */

static const char *bytes_of(const struct source *source)
{
    return (const char *)runtime.channel->input + source->offset;
}

/* Where the source's own text starts in `word`; NULL if that is not its place. */
static char *place_in(char *word, const struct source *source)
{
    const bool is_variable = source->kind == SOURCE_ENV;
    const char *name = is_variable ? word : text_after(word, ARGUMENT_MARK);
    const char *rest =
        name ? text_after(name, source->name + (is_variable ? sizeof ENV_PREFIX - 1 : 0)) : NULL;
    if (!rest || *rest != (is_variable ? '=' : 0))
        return NULL;
    return is_variable ? word + (rest + 1 - word) : word;
}

static char **words_for(const struct source *source, char **argv)
{
    static char *none[] = {NULL};
    return source->kind == SOURCE_ARG ? argv : source->kind == SOURCE_ENV ? environ : none;
}

/* Moves the string at `slot` to room of its own, with `kept` bytes of it before the source's. */
static void make_room(char **slot, size_t kept, const struct source *source, bool may_use_malloc)
{
    const size_t size = kept + source->capacity + 1;
    char *room = may_use_malloc ? malloc(size)
                                : (char *)KERNEL(mmap, 0, size, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if ((intptr_t)room <= 0)
        kernel_exit(127);
    bytes_clear(room, size);
    bytes_copy(room, *slot, kept);
    *slot = room;
    texts[source->index] = room + kept;
}

void texts_setup(char **argv, bool may_use_malloc)
{
    arguments = argv;
    EACH_SOURCE(source) {
        for (char **slot = words_for(source, argv); *slot; slot++) {
            const char *place = place_in(*slot, source);
            if (place)
                make_room(slot, (size_t)(place - *slot), source, may_use_malloc);
        }
    }
}

static void leave_out(const char *argument)
{
    char **slot = arguments;
    while (*slot && *slot != argument)
        slot++;
    for (left_out += *slot != NULL; *slot; slot++)
        slot[0] = slot[1];
}

static void count_arguments(const struct source *count)
{
    const struct term given = term_with(OP_UREM, term_input(count->offset), count->rank + 1);
    for (uint32_t rank = 0; rank < count->rank; rank++)
        if (path_decide(path_site(COUNT_SITE, count->index + rank), term_with(OP_ULE, given, rank)))
            break;
    for (uint64_t rank = given.value + 1; rank <= count->rank; rank++)
        leave_out(texts[count->index + rank]);
}

void texts_begin_run(void)
{
    EACH_SOURCE(source) {
        if (source->kind == SOURCE_COUNT)
            count_arguments(source);
        if (!texts[source->index])
            continue;
        bytes_copy(texts[source->index], bytes_of(source), source->capacity);
        shadow_label((uintptr_t)texts[source->index], source->offset, source->capacity);
    }
}

uint32_t __pathsmith_argument_count(uint32_t given)
{
    given -= left_out;
    left_out = 0;
    return given;
}

static void recognise(char *text, const struct source *source)
{
    uint32_t length = 0;
    while (length < source->capacity && text[length] && text[length] == bytes_of(source)[length])
        length++;
    if (text[length] || (length < source->capacity && bytes_of(source)[length]))
        return;
    texts[source->index] = text;
    shadow_label((uintptr_t)text, source->offset, MIN(length + 1, source->capacity));
}

void texts_recognise(char **argv)
{
    EACH_SOURCE(source) {
        for (char **slot = words_for(source, argv); *slot; slot++) {
            char *text = source->kind == SOURCE_ENV ? place_in(*slot, source) : *slot;
            if (text && !texts_has(text) && !texts[source->index])
                recognise(text, source);
        }
    }
}

bool texts_has(const char *text)
{
    EACH_SOURCE(source)
        if (texts[source->index] == text)
            return true;
    return false;
}
