/* libFuzzer's contract holds: a harness must not exit or write to its input, and by returning -1 it
 * asks that the input not be kept. */
#include "runtime/harness/fuzzer.h"

#include "runtime/failures.h"
#include "runtime/fault.h"
#include "runtime/harness/batch.h"
#include "runtime/harness/harness.h"
#include "runtime/harness/mutator.h"
#include "runtime/kernel.h"
#include "runtime/notices.h"
#include "runtime/short_read.h"

#include "runtime/libc/heap.h"
#include "runtime/sanitizers.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

EXPORT __attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

/* Any numbers serve as the sites of hidden branches. */
enum { LENGTH_SITE = 0xf21, RESULT_SITE, WRITE_SITE };

struct content {
    uint8_t *bytes;
    size_t size;
};

static fuzzer_test *harness;
static int64_t own_process; /* A child of the harness may exit. */
static bool is_testing;
static uint32_t files_run;

/* Returns 0 or an error number. The caller frees the bytes either way. */
static int read_all(int fd, struct content *content)
{
    for (size_t room = 0;;) {
        if (content->size == room) {
            room = MAX(2 * room, PAGE_BYTES);
            uint8_t *larger = realloc(content->bytes, room);
            if (!larger)
                return ENOMEM;
            content->bytes = larger;
        }
        const int64_t got = KERNEL(read, fd, content->bytes + content->size, room - content->size);
        if (got <= 0 && got != -EINTR)
            return (int)-got;
        content->size += (size_t)MAX(got, 0);
    }
}

static void forbid_exit(void)
{
    if (!is_testing || own_process != KERNEL(getpid, 0) || runtime.is_out_of_variables ||
        failures_explain_ending(ENDING_REACH))
        return;
    fault_note_breach(BREACH_EXIT);
    fputs("the harness exits, where it must return\n", stderr);
    abort();
}

/* To find the line, an examined run calls the harness again, on bytes that cannot be written. */
static _Noreturn void blame_write(fuzzer_test *test, struct content content)
{
    fault_note_breach(BREACH_OVERWRITE);
    const int64_t copy = runtime.order.is_examined
                             ? KERNEL(mmap, 0, content.size, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                             : -1;
    if (copy > 0) {
        bytes_copy((void *)copy, content.bytes, content.size);
        KERNEL(mprotect, copy, content.size, PROT_READ);
        test((const uint8_t *)copy, content.size);
    }
    fputs("the harness writes to its input\n", stderr);
    abort();
}

/* A byte that is written back as it was, as by tolower, may be changed on another input. */
static void decide_writes(const uint8_t *data, size_t size, const struct source *source)
{
    for (uint32_t at = 0;; at++) {
        at +=
            (uint32_t)shadow_labelled_span((uintptr_t)(data + at), source->offset + at, size - at);
        if (at >= size)
            return;
        path_decide(WRITE_SITE,
                    term_binary(OP_EQ, shadow_byte(data + at), term_input(source->offset + at)));
    }
}

static bool is_intact(const uint8_t *data, struct content content)
{
    enum { BLOCK = 32 }; /* A fixed length, so that the compiler uses vector instructions. */
    uint8_t changes[BLOCK] = {0}, any = 0;
    size_t done = 0;
    for (; done + BLOCK <= content.size; done += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            changes[i] |= data[done + i] ^ content.bytes[done + i];
    for (; done < content.size; done++)
        any |= data[done] ^ content.bytes[done];
    for (size_t i = 0; i < BLOCK; i++)
        any |= changes[i];
    return !any;
}

/* False if the harness does not want the input to be kept. */
static bool call_harness(fuzzer_test *test, const uint8_t *data, size_t size,
                         const struct source *source)
{
    is_testing = true;
    __pathsmith_call.arguments[0] = 0;
    __pathsmith_call.arguments[1] = source ? sources_length(source).expr : 0;
    __pathsmith_call.callee = (uintptr_t)test;
    __pathsmith_call.returner = 0;
    sanitizers_initialise_arguments(2);
    failures_spare(-1);
    const uint32_t result = (uint32_t)test(data, size);
    failures_spare(1);
    is_testing = false;
    if (!__pathsmith_is_traced)
        return result != UINT32_MAX;
    const bool is_instrumented = __pathsmith_call.returner == (uintptr_t)test;
    if (!is_instrumented)
        notices_lose("LLVMFuzzerTestOneInput, which pathsmith-cc did not instrument", 0);
    const expr_id expr = is_instrumented ? (expr_id)__pathsmith_call.results[0] : 0;
    return path_decide(RESULT_SITE, term_with(OP_NE, term_checked(expr, 32, result), UINT32_MAX));
}

/* The harness gets a block of the exact size, so that a sanitizer sees a step past its end. */
static int run_on(fuzzer_test *test, struct content content, const struct source *source)
{
    uint8_t *data = malloc(content.size); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    if (!data && content.size)
        return ENOMEM;
    struct object *object = heap_adopt(
        data, term_checked(source ? sources_length(source).expr : 0, 64, content.size), NULL);
    if (object)
        object->name = "the harness's input";
    bytes_copy(data, content.bytes, content.size);
    sanitizers_initialise(data, content.size);
    if (source) {
        runtime.channel->tally.is_harness = true;
        runtime.channel->tally.has_mutator = mutator_exists();
        sources_label(source, 0, data, content.size);
        short_read_open(LENGTH_SITE, data, sources_length(source), 0, source->capacity);
    }
    const bool is_wanted = call_harness(test, data, content.size, source);
    if (source && !runtime.order.is_examined)
        decide_writes(data, MIN(content.size, source->capacity), source);
    if (!is_intact(data, content))
        blame_write(test, content);
    if (source || runtime.setup.is_fast)
        runtime.channel->tally.wants_no_test = !is_wanted;
    heap_disown(data);
    free(data);
    return 0;
}

static bool run_in_batch(uint8_t *bytes, size_t size)
{
    return run_on(harness, (struct content){bytes, size}, NULL) == 0;
}

static int run_descriptor(fuzzer_test *test, int fd)
{
    struct content content = {0};
    int failure = read_all(fd, &content);
    if (!failure)
        failure = run_on(test, content, sources_behind(fd));
    free(content.bytes);
    return failure;
}

static bool complain(const char *input, int failure)
{
    if (failure)
        fprintf(stderr, "%s: cannot read %s: %s\n", program_invocation_name, input,
                strerror(failure));
    return !failure;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool run_path(fuzzer_test *test, const char *path);

static bool run_folder(fuzzer_test *test, const char *path)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_visible, alphasort);
    bool ok = complain(path, count < 0 ? errno : 0);
    for (int i = 0; i < count; i++) {
        char inner[PATH_MAX + NAME_MAX + 1];
        snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
        ok = ok && run_path(test, inner);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool run_path(fuzzer_test *test, const char *path)
{
    const int fd = (int)KERNEL(open, path, O_RDONLY | O_CLOEXEC);
    const int failure = fd < 0 ? -fd : run_descriptor(test, fd);
    KERNEL(close, fd);
    if (failure == EISDIR)
        return run_folder(test, path);
    if (files_run++)
        notices_unfollowed("several files for a libFuzzer harness", 0);
    return complain(path, failure);
}

int __pathsmith_fuzzer_main(int argc, char **argv, fuzzer_test *test)
{
    sanitizers_initialise(&argc, sizeof argc);
    sanitizers_initialise(&argv, sizeof argv);
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    failures_spare(1);
    harness = test;
    own_process = KERNEL(getpid, 0);
    atexit(forbid_exit);
    if (runtime.order.batch_size)
        batch_serve(run_in_batch);
    bool has_paths = false;
    for (int i = 1; i < argc; i++) {
        if (runtime.tracing && !shadow_concrete_span((uintptr_t)argv[i], 1))
            notices_unfollowed("a symbolic argument of a libFuzzer harness", 0);
        has_paths |= argv[i][0] != '-';
        if (argv[i][0] != '-' && !run_path(test, argv[i]))
            return 2;
    }
    if (runtime.tracing && files_run > 1)
        runtime.channel->tally.is_harness = false;
    return has_paths || complain("standard input", run_descriptor(test, 0)) ? 0 : 2;
}

/* For a harness that has a main of its own. */
HARNESS(int, LLVMFuzzerRunDriver, (int *argc, char ***argv, fuzzer_test *test))
{
    HARNESS_ENTER(LLVMFuzzerRunDriver);
    return __pathsmith_fuzzer_main(*argc, *argv, test);
}
