/* A run that is restricted to a window: by whichever route input arrives, only the bytes in it are
 * symbolic, and those outside it leave nothing in the trace. */
#include "calls.h"

#include "runtime/shadow.h"
#include "runtime/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { LENGTH = 5000, CAPACITY = 6000, VARIABLES = CAPACITY + 2, START = 4000, END = 4010 };

ssize_t __pathsmith_libc_read(int fd, void *buffer, size_t size);
size_t __pathsmith_libc_fread(void *buffer, size_t size, size_t count, FILE *stream);
char *__pathsmith_libc_fgets(char *line, int size, FILE *stream);
int __pathsmith_libc_fgetc(FILE *stream);
void *__pathsmith_libc_mmap(void *hint, size_t size, int protection, int flags, int fd,
                            off_t position);

static const struct source *const source = runtime.setup.sources;
static FILE *file;
static char buffer[CAPACITY];

/* `bytes` are the first LENGTH of a source. */
static void expect_window(const char *bytes, uint32_t source_offset)
{
    for (uint32_t i = 0; i < LENGTH; i++) {
        const struct term byte = shadow_byte(bytes + i);
        assert_int_equal(byte.expr != 0, i >= START && i < END);
        if (byte.expr)
            assert_int_equal(term_node(byte.expr)->a, source_offset + i);
    }
    assert_in_range(runtime.channel->tally.condition_count, 0, END - START + 1);
}

static void a_read_labels_the_window_and_clears_the_rest(void **unused)
{
    (void)unused;
    sources_restrict(0, UINT32_MAX);
    sources_label(source, 0, buffer, LENGTH);
    sources_restrict(START, END);
    assert_int_equal(__pathsmith_libc_read(fileno(file), buffer, CAPACITY), LENGTH);
    expect_window(buffer, 0);
}

static void so_do_blocks_of_a_stream(void **unused)
{
    (void)unused;
    for (size_t done = 0; done < LENGTH;)
        done += __pathsmith_libc_fread(buffer + done, 1, 7, file);
    expect_window(buffer, 0);
}

static void so_does_a_line(void **unused)
{
    (void)unused;
    expect_window(__pathsmith_libc_fgets(buffer, CAPACITY, file), 0);
}

static void so_does_a_mapping(void **unused)
{
    (void)unused;
    expect_window(__pathsmith_libc_mmap(NULL, LENGTH, PROT_READ, MAP_PRIVATE, fileno(file), 0), 0);
}

static void so_does_a_marked_variable(void **unused)
{
    (void)unused;
    sources_restrict(VARIABLES + START, VARIABLES + END);
    sources_mark(buffer, LENGTH, (struct draw){0});
    expect_window(buffer, VARIABLES);
}

static void characters_outside_it_leave_no_trace(void **unused)
{
    (void)unused;
    for (uint32_t i = 0; i < LENGTH; i++) {
        assert_int_equal(__pathsmith_libc_fgetc(file), 'x');
        assert_int_equal(__pathsmith_call.results[0] != 0, i >= START && i < END);
    }
    assert_in_range(runtime.channel->tally.condition_count, 1, END - START + 1);
}

/* The stream fills its buffer again on the way, with the same bytes. */
static void characters_and_lines_keep_their_places(void **unused)
{
    (void)unused;
    sources_restrict(0, UINT32_MAX);
    for (uint32_t at = 0; at < LENGTH; at += 10) {
        __pathsmith_libc_fgetc(file);
        assert_int_equal(term_node(term_node((expr_id)__pathsmith_call.results[0])->a)->a, at);
        __pathsmith_libc_fgets(buffer, 6, file);
        assert_int_equal(term_node(shadow_byte(buffer).expr)->a, at + 1);
        __pathsmith_libc_fread(buffer, 2, 2, file);
        assert_int_equal(term_node(shadow_byte(buffer).expr)->a, at + 6);
    }
}

static void the_length_is_symbolic_unless_much_is_left_out(void **unused)
{
    (void)unused;
    assert_int_equal(sources_length(source).expr, 0);
    assert_int_equal(sources_length(source).value, LENGTH);
    sources_restrict(START, CAPACITY);
    assert_int_not_equal(sources_has(source, LENGTH).expr, 0);
    sources_restrict(100, LENGTH - 100);
    assert_int_not_equal(sources_length(source).expr, 0);
}

static int begin_run(void **unused)
{
    (void)unused;
    runtime.channel->tally.condition_count = 0;
    shadow_clear((uintptr_t)buffer, sizeof buffer);
    sources_restrict(START, END);
    rewind(file);
    return fflush(file);
}

/* Stands in for the engine: the file is the symbolic standard input. */
static int open_channel(void **unused)
{
    struct channel *channel = runtime.channel = calloc(1, sizeof *channel);
    struct stat status;
    (void)unused;
    memset(channel->input, 'x', LENGTH);
    memcpy(channel->input + CAPACITY, &(uint16_t){LENGTH}, 2);
    file = fdopen(calls_setup(), "r");
    if (write(fileno(file), channel->input, LENGTH) != LENGTH || fstat(fileno(file), &status) != 0)
        return -1;
    channel->tally.node_count = 1;
    channel->files[0] = (struct file_identity){status.st_dev, status.st_ino};
    runtime = (struct runtime){
        .channel = channel,
        .setup = {.sources = {{"stdin", SOURCE_STDIN, 0, 0, CAPACITY, 2},
                              {"variables", SOURCE_VARIABLES, 1, VARIABLES, LENGTH, 0}},
                  .source_count = 2},
        .order.has_files = true,
        .tracing = true,
    };
    term_setup();
    shadow_setup();
    return 0;
}

#define TEST(name) cmocka_unit_test_setup(name, begin_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_read_labels_the_window_and_clears_the_rest),
        TEST(so_do_blocks_of_a_stream),
        TEST(so_does_a_line),
        TEST(so_does_a_mapping),
        TEST(so_does_a_marked_variable),
        TEST(characters_outside_it_leave_no_trace),
        TEST(the_length_is_symbolic_unless_much_is_left_out),
        TEST(characters_and_lines_keep_their_places),
    };
    return cmocka_run_group_tests(tests, open_channel, NULL);
}
