/* KLEE's tests, in version 3 of their format: a command line and a list of named objects, with
 * big-endian counts. Sources become the options and objects of KLEE's POSIX runtime, in the order
 * in which that makes them: arguments, the file, standard input, its own version. */
#include "report/export/variables.h"
#include "report/memstream.h"
#include "report/replace.h"

#include <endian.h>
#include <sys/stat.h>

enum { KTEST_VERSION = 3, POSIX_MODEL_VERSION = 1 };

/* A list whose count goes before it. */
struct list {
    struct memstream buffer;
    uint32_t count;
};

struct ktest {
    struct list words, objects;
    const struct layout *layout;
    const struct input *input;
};

static void put_number(FILE *out, size_t number)
{
    const uint32_t big_endian = htobe32((uint32_t)number);
    fwrite(&big_endian, sizeof big_endian, 1, out);
}

static void put_sized(FILE *out, const void *bytes, size_t size)
{
    put_number(out, size);
    fwrite(bytes, 1, size, out);
}

static void put_list(FILE *out, struct list *list)
{
    char *bytes = memstream_take(&list->buffer);
    put_number(out, list->count);
    fwrite(bytes, 1, list->buffer.size, out);
    free(bytes);
}

static void add_word(struct ktest *test, const char *word)
{
    put_sized(test->words.buffer.out, word, strlen(word));
    test->words.count++;
}

static void add_size(struct ktest *test, size_t size)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", size);
    add_word(test, digits);
}

static void add_object(struct ktest *test, const char *name, const void *bytes, size_t size)
{
    put_sized(test->objects.buffer.out, name, strlen(name));
    put_sized(test->objects.buffer.out, bytes, size);
    test->objects.count++;
}

static size_t size_of(const struct ktest *test, const struct source *source)
{
    return source ? input_length(test->input, source) : 0;
}

static void add_argument(struct ktest *test, const struct source *source, uint32_t number)
{
    const size_t size = size_of(test, source);
    char *name = memory_format("arg%02u", number);
    char *value = memory_format("%.*s", (int)size, input_bytes(test->input, source));
    add_word(test, "-sym-arg");
    add_size(test, size);
    add_object(test, name, value, size + 1);
    free(value);
    free(name);
}

/* KLEE calls the file A, and cannot make an empty one. */
static void add_command(struct ktest *test, const struct command *command)
{
    const char *file = size_of(test, layout_named(test->layout, "file")) ? "A" : "/dev/null";
    command_line words = command_words(command);
    uint32_t number = 0;
    ARRAY_EACH(word, words) {
        if (word->source && input_gives(test->input, word->source))
            add_argument(test, word->source, number++);
        if (word->source)
            continue;
        size_t size = strlen(word->text);
        char *text = replace_all(word->text, &size, FILE_MARK, file);
        add_word(test, text);
        free(text);
    }
    ARRAY_FREE(words);
}

static void add_stream(struct ktest *test, enum source_kind kind)
{
    const struct source *source = layout_find(test->layout, kind);
    const size_t size = size_of(test, source);
    const bool is_file = kind == SOURCE_FILE;
    const struct stat status = {.st_ino = 1 + is_file,
                                .st_mode = S_IFREG | 0644,
                                .st_nlink = 1,
                                .st_size = (off_t)size,
                                .st_blksize = 4096};
    if (!size)
        return;
    add_word(test, is_file ? "-sym-files" : "-sym-stdin");
    if (is_file)
        add_size(test, 1);
    add_size(test, size);
    add_object(test, is_file ? "A_data" : "stdin", input_bytes(test->input, source), size);
    add_object(test, is_file ? "A_data_stat" : "stdin_stat", &status, sizeof status);
}

static void put_test(FILE *out, const struct report_model *report, const struct kept_input *kept,
                     const variable_values *variables)
{
    const struct command *command = report->request.command;
    struct ktest test = {.layout = &command->layout, .input = &kept->input};
    memstream_open(&test.words.buffer);
    memstream_open(&test.objects.buffer);
    add_command(&test, command);
    add_stream(&test, SOURCE_FILE);
    add_stream(&test, SOURCE_STDIN);
    if (layout_count_read(&command->layout))
        add_object(&test, "model_version", &(int32_t){POSIX_MODEL_VERSION}, sizeof(int32_t));
    ARRAY_EACH(variable, *variables)
        add_object(&test, *variable->mark.name ? variable->mark.name : "unnamed", variable->bytes,
                   variable->mark.size);
    fputs("KTEST", out);
    put_number(out, KTEST_VERSION);
    put_list(out, &test.words);
    put_number(out, 0); /* Two counts of symbolic arguments that KLEE no longer uses. */
    put_number(out, 0);
    put_list(out, &test.objects);
}

bool export_ktest(struct export_job *job)
{
    const struct layout *layout = &job->report->request.command->layout;
    LAYOUT_EACH(source, layout)
        if (source->kind == SOURCE_SOCKET ||
            (source->kind == SOURCE_FILE && strchr(source->name, '.')))
            return FAIL(job->err, "a .ktest file cannot hold the source %s; export a suite",
                        source->name);
    if (layout_find(layout, SOURCE_ENV))
        REPORT_LACKS(job->report, "%s", "a .ktest file cannot hold the environment");
    return variables_ship(job, ".ktest", put_test);
}
