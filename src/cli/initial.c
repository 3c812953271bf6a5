/* Tells by its looks what a path holds: a campaign, a test, a folder of tests or raw files, a
 * list of numbers, or one raw file. */
#include "cli/initial.h"

#include "base/map.h"
#include "cli/terminal.h"
#include "store/finding.h"
#include "store/number_list.h"
#include "store/store.h"
#include "store/test.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define NUMBER_LIST_SUFFIX ".input"

struct loader {
    struct subject *subject;
    const struct layout *layout;
    struct target *probe;
    uint64_t random_seed;
    struct error *err;
    size_t cut_count;
    char *first_cut;    /* The path of the first input that was too long. */
    struct map folders; /* Those that have been entered. */
};

/* Appends a random input, for the caller to fill. `given` is a source that it will, or NULL. */
static struct input *add_input(const struct loader *loader, const struct source *given)
{
    struct subject *subject = loader->subject;
    struct random random = {hash_combine(loader->random_seed, subject->initial.count)};
    struct input input = {0};
    input_draw(&input, loader->layout, &random, given);
    ARRAY_PUSH(subject->initial, input);
    return &subject->initial.items[subject->initial.count - 1];
}

static void note_cut(struct loader *loader, const char *path)
{
    if (loader->cut_count++ == 0)
        loader->first_cut = memory_format("%s", path);
}

static void load_raw(struct loader *loader, const char *path, const byte_array *bytes)
{
    const struct source *source = layout_main(loader->layout);
    if (!input_set(add_input(loader, source), source, bytes->items, bytes->count))
        note_cut(loader, path);
}

/* Only the program knows the sizes of its variables. `is_used` is false if it marks none. */
static bool load_numbers(const struct loader *loader, const number_list *numbers, bool *is_used)
{
    struct trace trace = {0};
    struct input *input = add_input(loader, NULL);
    const bool ok = target_run_numbers(loader->probe, input, numbers->items, numbers->count,
                                       loader->random_seed, &trace, loader->err);
    if (ok)
        ARRAY_ASSIGN(*input, trace.input.items, trace.input.count);
    *is_used = ok && input_length(input, layout_find(loader->layout, SOURCE_VARIABLES)) > 0;
    trace_free(&trace);
    return ok;
}

static bool load_named_list(const struct loader *loader, const char *path, const byte_array *bytes)
{
    number_list numbers = {0};
    bool is_used;
    const bool ok = number_list_parse(&numbers, path, bytes->items, bytes->count, loader->err) &&
                    load_numbers(loader, &numbers, &is_used);
    if (ok && !is_used)
        terminal_note("warning: %s is a list for marked variables, and the program marked "
                      "none; to use it as raw bytes, rename it",
                      path);
    ARRAY_FREE(numbers);
    return ok;
}

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

/* CREST itself writes to a file that is called `input`. */
static bool is_named_like_list(const char *path)
{
    return has_suffix(path, NUMBER_LIST_SUFFIX) || strcasecmp(basename(path), "input") == 0;
}

static void drop_last_input(const struct loader *loader)
{
    struct subject *subject = loader->subject;
    subject->initial.count--;
    ARRAY_FREE(subject->initial.items[subject->initial.count]);
}

/* Digits with no line end may as well be text for an array, so such a file is taken both ways. */
static bool load_possible_list(struct loader *loader, const char *path, const byte_array *bytes)
{
    number_list numbers = {0};
    struct error why_not;
    bool ok = true, is_used = false;
    if (number_list_parse(&numbers, path, bytes->items, bytes->count, &why_not)) {
        ok = load_numbers(loader, &numbers, &is_used);
        if (!is_used)
            drop_last_input(loader);
    } else if (!layout_count_read(loader->layout) &&
               (is_named_like_list(path) || has_suffix(path, ".txt"))) {
        terminal_note("warning: %s is taken as raw bytes, since it is no list of numbers (%s)",
                      path, why_not.message);
    }
    if (!is_used || !(is_named_like_list(path) || memchr(bytes->items, '\n', bytes->count)))
        load_raw(loader, path, bytes);
    ARRAY_FREE(numbers);
    return ok;
}

static bool load_bytes(struct loader *loader, const char *path, const byte_array *bytes)
{
    const char *suffix = strrchr(path, '.');
    const struct source *source = layout_main(loader->layout);
    const bool may_be_list =
        is_named_like_list(path) ||
        (source->kind == SOURCE_VARIABLES && strcmp(basename(path), source->name) != 0);
    if (loader->probe && suffix && strcmp(suffix, NUMBER_LIST_SUFFIX) == 0)
        return load_named_list(loader, path, bytes);
    if (loader->probe && may_be_list)
        return load_possible_list(loader, path, bytes);
    load_raw(loader, path, bytes);
    return true;
}

/* -i itself may name a pipe, as `-i <(command)` does, or a device. So this can be interrupted, and
 * stops where any input would be cut. */
static bool read_to_end(int fd, byte_array *bytes)
{
    enum { CHUNK = 1 << 16, WAIT_MILLISECONDS = 100 };
    for (ssize_t got = -1; got != 0 && bytes->count <= MAX_INPUT_SIZE;) {
        ARRAY_RESERVE(*bytes, bytes->count + CHUNK);
        if (terminal_interrupted()) {
            errno = EINTR;
            return false;
        }
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, WAIT_MILLISECONDS) <= 0)
            continue;
        if ((got = read(fd, bytes->items + bytes->count, CHUNK)) < 0 && errno != EAGAIN)
            return false;
        bytes->count += (size_t)MAX(got, 0);
    }
    return true;
}

static bool load_file(struct loader *loader, const char *path)
{
    byte_array bytes = {0};
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const bool ok = fd >= 0 && read_to_end(fd, &bytes)
                        ? load_bytes(loader, path, &bytes)
                        : FAIL(loader->err, "cannot read %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    ARRAY_FREE(bytes);
    return ok;
}

/* A test of one file suits any program: a test of standard input can seed a file, say. */
bool initial_read_test(struct input *input, const struct layout *layout, const char *path,
                       bool *is_whole, struct error *err)
{
    struct test test;
    bool ok = test_read(&test, path, err);
    ARRAY_EACH(file, test.files) {
        const struct source *source = test_source(file, layout);
        if (!source && file->kind == SOURCE_FAILURES) /* The rest is a seed all the same. */
            continue;
        if (!source && test.files.count == 1)
            source = layout_main(layout);
        if (source)
            *is_whole &= input_set(input, source, file->bytes.items, file->bytes.count);
        else
            ok = FAIL(err,
                      "the test %s has a source that this command lacks, %s; give the "
                      "input options that the test was made with",
                      path, file->name);
    }
    test_count_arguments(&test, layout, input);
    test_release(&test);
    return ok;
}

/* Seeds may well be called file.png and file.gif. */
static bool is_test(const char *path, const struct layout *layout)
{
    struct test test = {0};
    bool is = test_exists(path);
    if (is && !folder_has(path, FINDING_FILE))
        test_read(&test, path, &(struct error){0});
    ARRAY_EACH(file, test.files)
        is &= file->kind != SOURCE_FILE || !strchr(file->name, '.') || test_source(file, layout);
    test_release(&test);
    return is;
}

static bool load_test(struct loader *loader, const char *path)
{
    bool is_whole = true;
    /* Its random bytes are replaced, and their room is given back. */
    struct input *input = add_input(loader, NULL), roomy = *input;
    const bool ok = initial_read_test(&roomy, loader->layout, path, &is_whole, loader->err);
    *input = (struct input){0};
    input_copy(input, &roomy);
    ARRAY_FREE(roomy);
    if (!is_whole)
        note_cut(loader, path);
    return ok;
}

static bool skip(const char *path, const char *reason)
{
    terminal_note("warning: %s is skipped: %s", path, reason);
    return true;
}

static bool load_folder(struct loader *loader, const char *folder);

static bool load_entry(struct loader *loader, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || errno == ELOOP || errno == ENOTDIR
                   ? skip(path, "it is a link that leads nowhere")
                   : FAIL(loader->err, "cannot read %s: %s", path, strerror(errno));
    if (S_ISREG(status.st_mode))
        return load_file(loader, path);
    if (!S_ISDIR(status.st_mode))
        return skip(path, "it is a pipe, a socket or a device");
    if (is_test(path, loader->layout))
        return load_test(loader, path);
    return map_add(&loader->folders, hash_combine(status.st_dev, status.st_ino))
               ? load_folder(loader, path)
               : skip(path, "it leads to a folder that has been read");
}

static bool load_folder(struct loader *loader, const char *folder)
{
    string_array names = {0};
    bool ok = folder_list(folder, &names, loader->err);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = folder_join(folder, names.items[i]);
        ok = load_entry(loader, path);
        free(path);
    }
    strings_free(&names);
    return ok;
}

static bool load_path(struct loader *loader, const char *path)
{
    if (access(path, F_OK) != 0)
        return FAIL(loader->err, "cannot read %s: %s; give -i a file or a folder of inputs", path,
                    strerror(errno));
    if (!folder_exists(path))
        return load_file(loader, path);
    if (!store_exists(path))
        return load_entry(loader, path);
    char *tests = folder_join(path, STORE_TESTS),
         *differences = folder_join(path, STORE_DIFFERENCES);
    const bool ok = load_folder(loader, tests) &&
                    (!folder_exists(differences) || load_folder(loader, differences));
    free(differences);
    free(tests);
    return ok;
}

/* All the runs of a campaign may have gone wrong. */
static bool has_findings(const char *path)
{
    json_t *findings = finding_list(path, STORE_FINDINGS);
    json_object_update_new(findings, finding_list(path, STORE_UNCONFIRMED));
    const bool has_any = json_object_size(findings) > 0;
    json_decref(findings);
    return has_any;
}

bool initial_load(struct subject *subject, struct target *probe, const char *path,
                  uint64_t random_seed, struct error *err)
{
    struct loader loader = {subject, &subject->command.layout, probe, random_seed, .err = err};
    const size_t before = subject->initial.count;
    const bool ok = load_path(&loader, path) &&
                    (subject->initial.count > before || has_findings(path) ||
                     FAIL(err, "%s holds no input; put a file in it, or leave out -i", path));
    if (ok && loader.cut_count == 1)
        terminal_note("warning: %s is longer than the symbolic input, and was cut; raise N to use "
                      "all of it",
                      loader.first_cut);
    else if (ok && loader.cut_count > 1)
        terminal_note("warning: %s and %zu more are longer than the symbolic input, and were cut; "
                      "raise N to use all of them",
                      loader.first_cut, loader.cut_count - 1);
    map_free(&loader.folders);
    free(loader.first_cut);
    return ok;
}
