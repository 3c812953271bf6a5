/* Reads and writes test folders. A file's name says which source it is for. */
#include "store/test.h"

#include "base/hash.h"
#include "protocol/failures.h"
#include "protocol/peer.h"
#include "store/names.h"

#include <sys/stat.h>

static bool is_argument_name(const char *name)
{
    if (strncmp(name, "arg", 3) != 0)
        return false;
    const char *number = name + 3;
    return *number && strspn(number, "0123456789") == strlen(number);
}

static bool kind_of(const char *name, enum source_kind *kind)
{
    if (strcmp(name, "stdin") == 0)
        *kind = SOURCE_STDIN;
    else if (strcmp(name, "file") == 0 || strncmp(name, FILE_PREFIX, strlen(FILE_PREFIX)) == 0)
        *kind = SOURCE_FILE;
    else if (strcmp(name, SOCKET_NAME) == 0)
        *kind = SOURCE_SOCKET;
    else if (strcmp(name, MESSAGES_NAME) == 0)
        *kind = SOURCE_MESSAGES;
    else if (strcmp(name, FAILURES_NAME) == 0)
        *kind = SOURCE_FAILURES;
    else if (strcmp(name, "variables") == 0)
        *kind = SOURCE_VARIABLES;
    else if (strncmp(name, ENV_PREFIX, strlen(ENV_PREFIX)) == 0)
        *kind = SOURCE_ENV;
    else if (is_argument_name(name))
        *kind = SOURCE_ARG;
    else
        return false;
    return true;
}

/* Reading a pipe or a device may never end. */
static bool has_plain_file(const char *folder, const char *name)
{
    char *path = folder_join(folder, name);
    struct stat status;
    const bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    free(path);
    return is_plain;
}

bool test_exists(const char *path)
{
    string_array names = {0};
    struct error unreadable;
    size_t sources = 0;
    enum source_kind kind;
    folder_list(path, &names, &unreadable);
    ARRAY_EACH(name, names)
        sources += kind_of(*name, &kind) && has_plain_file(path, *name);
    const bool found = sources > 0 && (sources == names.count || folder_has(path, FINDING_FILE));
    strings_free(&names);
    return found;
}

static bool check_failures(const byte_array *text, const char *path, struct error *err)
{
    struct failure_plan plan;
    return (failure_plan_read(&plan, text->items, text->count) && text->count <= FAILURES_SIZE) ||
           FAIL(err,
                "%s has a mistake in failure %u; write up to %d, in %d bytes, such as \"alloc 3\" "
                "or \"write 2+ ENOSPC\"",
                path, plan.count + 1, MOST_FAILURES, FAILURES_SIZE);
}

bool test_read(struct test *test, const char *path, struct error *err)
{
    string_array names = {0};
    bool ok = folder_list(path, &names, err);
    *test = (struct test){0};
    ARRAY_EACH(name, names) {
        struct test_file file = {0};
        if (!ok || !kind_of(*name, &file.kind))
            continue;
        char *file_path = folder_join(path, *name);
        file.name = memory_format("%s", *name);
        ok = has_plain_file(path, *name)
                 ? file_read(file_path, &file.bytes, err)
                 : FAIL(err, "%s is no plain file, as a test's are", file_path);
        ok = ok && (file.kind != SOURCE_FAILURES || check_failures(&file.bytes, file_path, err));
        ARRAY_PUSH(test->files, file);
        free(file_path);
    }
    strings_free(&names);
    return ok;
}

void test_release(struct test *test)
{
    ARRAY_EACH(file, test->files) {
        free(file->name);
        ARRAY_FREE(file->bytes);
    }
    ARRAY_FREE(test->files);
}

/* An argument that is not given has no file. No folder is left empty, which would be no test. */
static bool has_file(const struct source *source, const struct input *input, size_t files_before)
{
    if (source->kind == SOURCE_VARIABLES)
        return input_length(input, source) || !files_before;
    return source->kind >= SOURCE_MESSAGES
               ? input_length(input, source) > 0
               : source->kind != SOURCE_COUNT && input_gives(input, source);
}

bool test_write(const char *path, const struct layout *layout, const struct input *input,
                struct error *err)
{
    bool ok = true;
    size_t files = 0;
    LAYOUT_EACH(source, layout) {
        if (!ok || !has_file(source, input, files))
            continue;
        char *file_path = folder_join(path, source->name);
        ok = file_write(file_path, input_bytes(input, source), input_length(input, source), err);
        free(file_path);
        files++;
    }
    return ok;
}

uint64_t test_hash(const struct test *test)
{
    uint64_t hash = 0;
    ARRAY_EACH(file, test->files)
        hash = hash_combine(hash_combine(hash, hash_bytes(file->name, strlen(file->name))),
                            hash_bytes(file->bytes.items, file->bytes.count));
    return hash;
}

const struct source *test_source(const struct test_file *file, const struct layout *layout)
{
    return layout_named(layout, file->name);
}

void test_count_arguments(const struct test *test, const struct layout *layout, struct input *input)
{
    LAYOUT_EACH(count, layout)
        if (count->kind == SOURCE_COUNT)
            input_set_count(input, count, 0);
    ARRAY_EACH(file, test->files) {
        const struct source *source = test_source(file, layout);
        if (source && !input_gives(input, source))
            input_set_count(input, source - source->rank, source->rank);
    }
}

void test_make_input(const struct test *test, const struct layout *layout, struct input *input)
{
    input_clear(input, layout);
    ARRAY_EACH(file, test->files) {
        const struct source *source = test_source(file, layout);
        if (source)
            input_set(input, source, file->bytes.items, file->bytes.count);
    }
    test_count_arguments(test, layout, input);
}

bool test_read_input(const char *path, const struct layout *layout, struct input *input)
{
    struct test test;
    struct error ignored;
    const bool ok = test_read(&test, path, &ignored) && test.files.count > 0;
    test_make_input(&test, layout, input);
    test_release(&test);
    return ok;
}
