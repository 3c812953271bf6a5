#include "runtime/harness/fuzzer.h"
#include "runtime/blocks.h"

#include "runtime/harness/harness.h"
#include "runtime/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EXPORT __attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

struct content {
    uint8_t *bytes;
    size_t size;
};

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

/* The harness gets a block of the exact size, so that a sanitizer sees a step past its end. */
static int run_on(fuzzer_test *test, struct content content, const struct source *source)
{
    uint8_t *data = malloc(content.size); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    if (!data && content.size)
        return ENOMEM;
    blocks_add((uintptr_t)data, content.size);
    bytes_copy(data, content.bytes, content.size);
    if (source)
        sources_label(source, 0, data, content.size);
    __pathsmith_call.arguments[0] = 0;
    __pathsmith_call.arguments[1] = source ? sources_length(source).expr : 0;
    __pathsmith_call.callee = (uintptr_t)test;
    test(data, content.size);
    free(data);
    return 0;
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

static int run_file(fuzzer_test *test, const char *path)
{
    const int fd = (int)KERNEL(open, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -fd;
    const int failure = run_descriptor(test, fd);
    KERNEL(close, fd);
    return failure;
}

static int complain(const char *program, const char *input, int failure)
{
    fprintf(stderr, "%s: cannot read %s: %s\n", program, input, strerror(failure));
    return 2;
}

int __pathsmith_fuzzer_main(int argc, char **argv, fuzzer_test *test)
{
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    bool has_files = false;
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '-')
            continue;
        has_files = true;
        const int failure = run_file(test, argv[i]);
        if (failure)
            return complain(argv[0], argv[i], failure);
    }
    const int failure = has_files ? 0 : run_descriptor(test, 0);
    return failure ? complain(argv[0], "standard input", failure) : 0;
}

/* Custom mutators call this, so a harness that has one needs it to link. It changes nothing. */
HARNESS(size_t, LLVMFuzzerMutate, (const uint8_t *data, size_t size, size_t room))
{
    (void)data;
    return MIN(size, room);
}
