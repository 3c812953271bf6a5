/* Runs the campaign that a request stands for, and then writes CREST's files from it. */
#include "crest/run_crest.h"

#include "cli/setup.h"
#include "crest/log.h"
#include "crest/request.h"
#include "store/number_list.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define COVERAGE_FILE "coverage"

/* What the command for `pathsmith run` points to, beside the request. */
struct places {
    char *out;              /* Ours, even if several run_crest start in one folder at once. */
    char *temporary, *list; /* A folder, and in it the initial input under a name that -i knows. */
};

static bool claim_folder(struct places *places, struct error *err)
{
    for (uint32_t number = 1;; number++) {
        char *name = memory_format("crest-out-%u", number);
        const int failure = mkdir(name, 0777) == 0 ? 0 : errno;
        if (!failure) {
            places->out = name;
            return true;
        }
        free(name);
        if (failure != EEXIST)
            return FAIL(err, "cannot make a folder here: %s; run this in one that you can write to",
                        strerror(failure));
    }
}

/* It is parsed here too, so that a fault is told of under the user's own name for it. */
static bool copy_list(struct places *places, const char *input, struct error *err)
{
    byte_array bytes = {0};
    number_list numbers = {0};
    bool ok = file_read(input, &bytes, err) &&
              number_list_parse(&numbers, input, bytes.items, bytes.count, err);
    places->temporary = ok ? file_temporary_folder(err) : NULL;
    places->list = places->temporary ? folder_join(places->temporary, "initial.input") : NULL;
    ok = places->list && file_write(places->list, bytes.items, bytes.count, err);
    ARRAY_FREE(numbers);
    ARRAY_FREE(bytes);
    return ok;
}

static void leave(struct places *places)
{
    if (places->out)
        rmdir(places->out); /* If no campaign began in it. */
    if (places->temporary)
        file_remove_tree(AT_FDCWD, places->temporary);
    free(places->out);
    free(places->temporary);
    free(places->list);
}

static void compose(word_list *words, const struct request *request, const struct places *places)
{
    const char *const start[] = {"run", "--jobs", "1", "--out", places->out};
    ARRAY_ASSIGN(*words, start, LENGTH(start));
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) /* CREST's programs inherit the terminal. */
        ARRAY_PUSH(*words, "--tty");
    if (places->list) {
        ARRAY_PUSH(*words, "--initial");
        ARRAY_PUSH(*words, places->list);
    }
    ARRAY_EACH(word, request->options)
        ARRAY_PUSH(*words, *word);
    ARRAY_PUSH(*words, "--");
    for (size_t i = 0; i <= request->program.we_wordc; i++)
        ARRAY_PUSH(*words, request->program.we_wordv[i]);
}

static FILE *open_file(const char *path, const char *mode, struct error *err)
{
    FILE *file = fopen(path, mode);
    if (!file)
        error_set(err, "cannot write %s: %s", path, strerror(errno));
    return file;
}

static bool close_file(FILE *file, const char *path, struct error *err)
{
    const bool had_failed = ferror(file);
    return (fclose(file) == 0 && !had_failed) ||
           FAIL(err, "cannot write %s: %s", path, strerror(errno));
}

/* Finds out before the campaign, and leaves an earlier log as it is. */
static bool check_log(const char *path, struct error *err)
{
    const bool is_new = access(path, F_OK) != 0;
    FILE *file = open_file(path, "a", err);
    if (file && is_new)
        unlink(path);
    return file && close_file(file, path, err);
}

static bool write_log(struct store *store, const char *path, struct options *options,
                      struct error *err)
{
    struct command command;
    struct program program;
    if (!setup_command(&command, options, err) || !setup_program(&program, &command, err))
        return false;
    FILE *log = path ? open_file(path, "w", err) : stderr;
    if (log)
        log_iterations(store, &program, options->executions == 0, log);
    program_free(&program);
    return !path || (log && close_file(log, path, err));
}

static bool write_coverage(struct store *store, struct error *err)
{
    FILE *file = open_file(COVERAGE_FILE, "w", err);
    if (file)
        log_coverage(store, file);
    return file && close_file(file, COVERAGE_FILE, err);
}

static bool write_files(const struct request *request, struct options *options, struct error *err)
{
    struct store store;
    if (!store_open_to_read(&store, options->out, err))
        return false;
    fflush(stdout);
    const bool ok = write_log(&store, request->log, options, err) && write_coverage(&store, err) &&
                    database_check(&store.db, err);
    store_close(&store);
    return ok;
}

/* Findings do not change the exit status: scripts for CREST take any but 0 for a failure. */
static bool carry_out(const struct request *request, const struct places *places, struct error *err)
{
    word_list words = {0};
    struct options options;
    compose(&words, request, places);
    const bool ok = options_parse(&options, words.items, err) &&
                    verb_run(&options, err) != STATUS_ERROR && write_files(request, &options, err);
    options_free(&options);
    ARRAY_FREE(words);
    return ok;
}

enum status run_crest(const char *const *words, struct error *err)
{
    struct request request;
    struct places places = {0};
    const bool ok = request_parse(&request, words, err) &&
                    (!request.input ||
                     (copy_list(&places, request.input, err) && check_log(request.log, err))) &&
                    claim_folder(&places, err) && carry_out(&request, &places, err);
    leave(&places);
    request_free(&request);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
