/* pathsmith show: tells by its looks what a path is, and describes it. */
#include "cli/setup.h"
#include "cli/show_heuristic.h"
#include "cli/show_test.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "exec/executable.h"
#include "store/overview.h"
#include "store/test.h"

#include <unistd.h>

enum { MOST_FUNCTIONS = 20 };

static void add_file(json_t *report, const struct store *store, const char *key, const char *name)
{
    char *path = store_path(store, name);
    if (access(path, F_OK) == 0)
        json_object_set_new(report, key, json_text(path));
    free(path);
}

static json_t *command_json(struct store *store)
{
    string_array words = {0};
    json_t *command = json_array();
    store_arguments(store, &words);
    ARRAY_EACH(word, words)
        json_array_append_new(command, json_text(*word));
    strings_free(&words);
    return command;
}

static bool show_campaign(const struct options *options, struct error *err)
{
    struct store store;
    if (!store_open_to_read(&store, options->operand, err))
        return false;
    json_t *report = overview_json(&store);
    json_object_set_new(report, "command", command_json(&store));
    add_file(report, &store, "heuristic", STORE_HEURISTIC);
    add_file(report, &store, "csv", STORE_COMPARISON);
    const bool ok = database_check(&store.db, err);
    if (ok && options->json) {
        terminal_put_json(report);
    } else if (ok) {
        fputs("Command     pathsmith", stdout);
        summary_print_command(json_object_get(report, "command"));
        summary_print(report);
        summary_print_stages(report);
    }
    json_decref(report);
    store_close(&store);
    return ok;
}

static int largest_first(const void *a, const void *b)
{
    const struct function *x = a, *y = b;
    if (x->branch_count != y->branch_count)
        return x->branch_count > y->branch_count ? -1 : 1;
    return strcmp(x->name, y->name);
}

static void print_program(const struct program *program, const struct function *functions)
{
    const size_t count = program->functions.count;
    printf("Modules    %s\nFunctions  %s\nBranches   %s\n\nbranches  function\n",
           label_count(program->units.count).text, label_count(count).text,
           label_count(program->branch_count).text);
    for (size_t i = 0; i < MIN(count, MOST_FUNCTIONS); i++) {
        printf("%8u  ", functions[i].branch_count);
        terminal_put_safely(functions[i].name, stdout);
        putchar('\n');
    }
    if (count > MOST_FUNCTIONS)
        printf("%8s  and %zu more, which --json lists\n", "", count - MOST_FUNCTIONS);
}

static void put_program_json(const struct program *program, const struct function *functions)
{
    json_t *list = json_array();
    for (size_t i = 0; i < program->functions.count; i++)
        json_array_append_new(list, json_pack("{so so}", "name", json_text(functions[i].name),
                                              "branches", json_count(functions[i].branch_count)));
    json_t *json = json_pack("{si so so so}", "format", OVERVIEW_FORMAT, "modules",
                             json_count(program->units.count), "branches_total",
                             json_count(program->branch_count), "functions", list);
    terminal_put_json(json);
    json_decref(json);
}

static bool load_library(struct program *program, const char *path, const byte_array *file,
                         struct error *err)
{
    byte_array maps = {0};
    module_find_maps(file, &maps);
    const bool ok = maps.count
                        ? program_load(program, &maps, err)
                        : FAIL(err, "%s is not instrumented; build it with CC=pathsmith-cc", path);
    ARRAY_FREE(maps);
    return ok;
}

static bool load_executable(struct program *program, struct options *options, struct error *err)
{
    const char *path = options->operand;
    char *name =
        memory_format("%s%s", !strchr(path, '/') && access(path, F_OK) == 0 ? "./" : "", path);
    const char *const argv[] = {name, NULL};
    struct command command;
    options->program = argv;
    const bool ok = setup_command(&command, options, err) && setup_program(program, &command, err);
    options->program = NULL;
    free(name);
    return ok;
}

static bool show_program(struct options *options, const byte_array *file, struct error *err)
{
    struct program program;
    if (!(executable_is_library(file) ? load_library(&program, options->operand, file, err)
                                      : load_executable(&program, options, err)))
        return false;
    const size_t count = program.functions.count;
    struct function *sorted = memory_copy(program.functions.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, largest_first);
    (options->json ? put_program_json : print_program)(&program, sorted);
    free(sorted);
    program_free(&program);
    return true;
}

static bool starts_with(const byte_array *bytes, const char *magic)
{
    return strncmp((const char *)bytes->items, magic, strlen(magic)) == 0;
}

static bool show_file(struct options *options, struct error *err)
{
    byte_array bytes = {0};
    bool ok = file_read(options->operand, &bytes, err);
    if (ok && (starts_with(&bytes, "\177ELF") || starts_with(&bytes, "#!")))
        ok = show_program(options, &bytes, err);
    else if (ok)
        ok = show_heuristic(options->operand, &bytes, options->json, err) ||
             FAIL(err, "this file is no program, so it is read as a heuristic: %s", err->message);
    ARRAY_FREE(bytes);
    return ok;
}

static bool show(struct options *options, struct error *err)
{
    const char *path = options->operand;
    if (options->program)
        return FAIL(err, "show runs no command; leave out `--` and what follows it");
    if (!folder_exists(path))
        return show_file(options, err);
    if (store_exists(path))
        return show_campaign(options, err);
    if (test_exists(path))
        return show_test(path, options->json, err);
    return FAIL(err,
                "%s is neither an output folder nor a test; name one such as pathsmith-out or "
                "pathsmith-out/tests/000001",
                path);
}

enum status verb_show(struct options *options, struct error *err)
{
    return show(options, err) ? STATUS_DONE : STATUS_ERROR;
}
