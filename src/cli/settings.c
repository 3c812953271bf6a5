/* A campaign's results are one whole only if all its trials ran the same program in the same way.
 * Those facts are stored as text, and compared on --resume. How much work is done, and on how many
 * cores, may change: -t, -j, --rounds, --trials, and any search option of `run`. */
#include "cli/settings.h"

#include "base/path.h"
#include "cli/terminal.h"
#include "program/likeness.h"
#include "protocol/failures.h"
#include "report/rebuild.h"
#include "store/overview.h"
#include "store/relocation.h"

#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

#define SETTING_PROGRAM "program"
#define SETTING_ARGS "ARGS"
#define SETTING_LIBRARIES "libraries"
#define SETTING_DICTIONARY "--dict"
#define NO_DICTIONARY "none"

struct setting {
    const char *name;
    char *value;
};

typedef ARRAY(struct setting) setting_list;

#define ADD(list, name, ...) ARRAY_PUSH(*(list), (struct setting){name, memory_format(__VA_ARGS__)})

bool settings_choose_random_seed(struct options *options, struct error *err)
{
    uint32_t fresh = (uint32_t)getpid();
    if (options_given(options, "seed"))
        return true;
    options->random_seed = getrandom(&fresh, sizeof fresh, 0) > 0 ? fresh >> 1 : fresh;
    if (!options->resume || !store_exists(options->out))
        return true;
    /* Opening it to write mends a campaign that was killed as it began. */
    struct store store;
    if (!store_open(&store, options->out, true, err))
        return false;
    char *random_seed = store_setting(&store, SETTING_RANDOM_SEED);
    if (random_seed)
        options->random_seed = strtoull(random_seed, NULL, 10);
    free(random_seed);
    store_close(&store);
    return true;
}

static void append(struct setting *setting, const char *word)
{
    char *longer = memory_format("%s%s%s", setting->value, *setting->value ? " " : "", word);
    free(setting->value);
    setting->value = longer;
}

static void describe_input(setting_list *list, const struct subject *subject)
{
    const struct layout *layout = &subject->command.layout;
    ADD(list, SETTING_ARGS, "%s", "");
    for (const char *const *word = subject->command.argv + 1; *word; word++)
        append(&list->items[list->count - 1], *word);
    ADD(list, SETTING_SOURCES, "%s", "");
    for (uint32_t i = 0; i + 1 < layout->count; i++) {
        if (source_is_auxiliary(&layout->sources[i]))
            continue;
        char *word = memory_format("%s:%u", layout->sources[i].name, layout->sources[i].capacity);
        append(&list->items[list->count - 1], word);
        free(word);
    }
    if (layout_failures(layout))
        append(&list->items[list->count - 1],
               layout_failures(layout)->failing_kinds == 1u << FAILURE_alloc  ? "failures:alloc"
               : layout_failures(layout)->failing_kinds & 1u << FAILURE_alloc ? "failures:alloc,io"
                                                                              : "failures:io");
    if (layout_variables(layout)->ends_run) {
        char *word = memory_format("variables:%u", layout_variables(layout)->capacity);
        append(&list->items[list->count - 1], word);
        free(word);
    }
    ADD(list, "initial inputs", "%zu, hash %016" PRIx64, subject->initial.count,
        subject->initial_hash);
}

static void describe_learning(setting_list *list, const struct options *options)
{
    ADD(list, "--algorithm", "%s", learner_algorithm_name(options->algorithm));
    ADD(list, "--samples", "%u", options->samples);
    ADD(list, "--top", "%u", options->top);
    ADD(list, "--checks", "%u", options->checks);
    ADD(list, "--features", "%s", "");
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        if (options->features.has[i])
            append(&list->items[list->count - 1], feature_infos[i].name);
}

static void describe(setting_list *list, const struct options *options,
                     const struct subject *subject, uint64_t heuristic)
{
    ADD(list, "verb", "%s", options_verb_name(options->verb));
    ADD(list, SETTING_BRANCHES, "%u", subject->program.branch_count);
    ADD(list, SETTING_RANDOM_SEED, "%" PRIu64, options->random_seed);
    describe_input(list, subject);
    ADD(list, "--tty", "%s", options->tty ? "on" : "off");
    if (options->verb == VERB_run) {
        ADD(list, SETTING_AGAINST, "%s", options->against ? options->against : "");
        if (options->against)
            ADD(list, "an old build of hash", "%016" PRIx64, reference_hash(&subject->reference));
        return;
    }
    ADD(list, "--executions", "%" PRIu64, options->executions);
    ADD(list, "--hang-branches", "%" PRIu64, options->limits.branches);
    ADD(list, "--heuristic", "%s, hash %016" PRIx64, options->heuristic ? "a file" : "none",
        heuristic);
    const struct dictionary *tokens = &subject->program.user_tokens;
    if (dictionary_count(tokens))
        ADD(list, SETTING_DICTIONARY, "%zu tokens, hash %016" PRIx64, dictionary_count(tokens),
            dictionary_hash(tokens));
    else
        ADD(list, SETTING_DICTIONARY, NO_DICTIONARY);
    if (options->verb == VERB_learn)
        describe_learning(list, options);
}

/* True if `value` is the recorded ARGS with their paths as they are since a move. */
static bool has_moved_arguments(const struct store *store, const char *value)
{
    struct recorded_command recorded = {0};
    struct setting moved = {SETTING_ARGS, memory_format("%s", "")};
    struct error ignored;
    char *out = realpath(store->path, NULL);
    const bool is_recalled = out && settings_recall(&recorded, out, &ignored);
    for (size_t i = 1; is_recalled && recorded.options.program[i]; i++)
        append(&moved, recorded.options.program[i]);
    const bool is_same = is_recalled && strcmp(moved.value, value) == 0;
    settings_free(&recorded);
    free(moved.value);
    free(out);
    return is_same;
}

/* NULL if the campaign is new. One that has no record of --dict or --against is older than that
 * option. */
static char *stored_value(struct store *store, const char *name)
{
    char *value = store_setting(store, name);
    const bool is_dictionary = strcmp(name, SETTING_DICTIONARY) == 0;
    if (value || (!is_dictionary && strcmp(name, SETTING_AGAINST) != 0))
        return value;
    char *verb = store_setting(store, "verb");
    value = verb ? memory_format("%s", is_dictionary ? NO_DICTIONARY : "") : NULL;
    free(verb);
    return value;
}

static bool agree(struct store *store, const struct setting *setting, struct error *err)
{
    char *stored = stored_value(store, setting->name);
    const bool same =
        !stored || strcmp(stored, setting->value) == 0 ||
        (strcmp(setting->name, SETTING_ARGS) == 0 && has_moved_arguments(store, setting->value));
    if (!same)
        error_set(err,
                  "%s was started with %s \"%.200s\", not \"%.200s\"; resume it with the same "
                  "command, or name another folder with -o",
                  store->path, setting->name, stored, setting->value);
    free(stored);
    return same;
}

static enum likeness compare_program(struct store *store, const struct program *program)
{
    byte_array maps = {0};
    struct program recorded;
    struct error ignored;
    store_maps(store, &maps);
    enum likeness likeness = maps.count ? LIKENESS_NONE : LIKENESS_SAME;
    if (maps.count && program_load(&recorded, &maps, &ignored)) {
        if (recorded.units.count == program->units.count)
            likeness = likeness_of(&recorded, program);
        program_free(&recorded);
    }
    ARRAY_FREE(maps);
    return likeness;
}

static bool confirm_program(const struct store *store, const struct command *command,
                            struct error *err)
{
    const struct report_request request = {.out = store->path,
                                           .here = ".",
                                           .folder = ".",
                                           .command = command,
                                           .is_interrupted = terminal_interrupted};
    struct report_model report;
    if (!report_model_open(&report, &request, err))
        return false;
    const bool ok = rebuild_check(&report, NULL, err);
    report_model_close(&report);
    if (ok)
        terminal_note("%s is from an earlier Pathsmith, which kept no record of macros' values; "
                      "the program counts as the same by its source files and branches",
                      store->path);
    else if (!terminal_interrupted())
        error_set(err, "%s; start a new campaign from the tests, with -i %s -o NEW", err->message,
                  store->path);
    return ok;
}

static bool fail_rebuilt(const struct store *store, struct error *err)
{
    return FAIL(err,
                "the program was rebuilt with other code since %s was started; start a new "
                "campaign from its tests, with -i %s -o NEW",
                store->path, store->path);
}

static void write_all(struct store *store, const setting_list *list, const struct options *options,
                      const struct program *program)
{
    char *folder = getcwd(NULL, 0), *hash = memory_format("%016" PRIx64, program->hash);
    const char *libraries = getenv("LD_LIBRARY_PATH");
    database_execute(&store->db, "BEGIN", NULL);
    ARRAY_EACH(setting, *list)
        store_set(store, setting->name, setting->value);
    store_set(store, SETTING_PROGRAM, hash);
    store_set(store, SETTING_FOLDER, folder ? folder : ".");
    store_set(store, SETTING_LIBRARIES, libraries ? libraries : "");
    store_set(store, "version", PATHSMITH_VERSION);
    store_set_arguments(store, options->words);
    store_set_maps(store, &program->maps);
    database_execute(&store->db, "COMMIT", NULL);
    free(hash);
    free(folder);
}

bool settings_record(struct store *store, const struct options *options,
                     const struct subject *subject, uint64_t heuristic, struct error *err)
{
    setting_list list = {0};
    const enum likeness likeness = compare_program(store, &subject->program);
    bool ok = likeness != LIKENESS_NONE || fail_rebuilt(store, err);
    describe(&list, options, subject, heuristic);
    ARRAY_EACH(setting, list)
        ok = ok && agree(store, setting, err);
    ok = ok && (likeness == LIKENESS_SAME || confirm_program(store, &subject->command, err));
    if (ok)
        write_all(store, &list, options, &subject->program);
    if (ok && reference_is_ours(&subject->reference))
        store_set(store, SETTING_OLD_IS_OURS, "yes");
    ARRAY_EACH(setting, list)
        free(setting->value);
    ARRAY_FREE(list);
    return ok && database_check(&store->db, err);
}

char *settings_find_campaign(const char *path)
{
    char *folder = realpath(path, NULL);
    while (folder && *folder && !store_exists(folder))
        *strrchr(folder, '/') = '\0';
    if (folder && *folder)
        return folder;
    free(folder);
    return NULL;
}

/* The recorded command is to run in `folder`. Replaces a path in it that would then go astray. */
static void relocate_word(struct recorded_command *recorded, const char **word,
                          const struct relocation *relocation, const char *folder)
{
    char *old = folder_resolve(recorded->folder, *word), *meant = folder_resolve(folder, *word);
    char *now = relocation_apply(relocation, old), *normal = path_normalise(meant);
    ARRAY_PUSH(recorded->relocated, now);
    if (strcmp(now, normal) != 0 && access(now, F_OK) == 0)
        *word = now;
    free(normal);
    free(meant);
    free(old);
}

static void relocate_libraries(char **list, const struct relocation *relocation)
{
    char *rest = *list, *moved = NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        char *now = relocation_apply(relocation, folder);
        char *longer = memory_format("%s%s%s", moved ? moved : "", moved ? ":" : "", now);
        free(now);
        free(moved);
        moved = longer;
    }
    free(*list);
    *list = moved;
}

/* ARGS may be anything, so only a path from the root that is gone counts as one that has moved. */
static void relocate(struct recorded_command *recorded, struct store *store)
{
    struct options *options = &recorded->options;
    char *here = getcwd(NULL, 0);
    struct relocation relocation = relocation_find(store, recorded->folder, options->out,
                                                   options->program[0], here ? here : "");
    free(here);
    if (!relocation.from)
        return;
    char *folder = relocation_apply(&relocation, recorded->folder);
    for (const char *const *word = options->program; *word; word++)
        ARRAY_PUSH(recorded->program, *word);
    ARRAY_EACH(word, recorded->program)
        if (word == recorded->program.items ? strchr(*word, '/') != NULL
                                            : **word == '/' && access(*word, F_OK) != 0)
            relocate_word(recorded, word, &relocation, folder);
    ARRAY_EACH(path, options->writable)
        relocate_word(recorded, path, &relocation, folder);
    relocate_libraries(&recorded->libraries, &relocation);
    ARRAY_PUSH(recorded->program, NULL);
    options->program = recorded->program.items;
    free(recorded->folder);
    recorded->folder = folder;
    relocation_free(&relocation);
}

static bool parse(struct recorded_command *recorded, const char *out, struct error *err)
{
    return (options_parse(&recorded->options, (const char *const *)recorded->words.items, err) &&
            recorded->options.program && recorded->folder) ||
           FAIL(err, "%s records no command that this Pathsmith can read; resume it first", out);
}

/* The command need not have given them. */
static void recall_sizes(struct options *options, struct store *store)
{
    json_t *sizes = overview_sizes(store);
    options->stdin_size = (uint32_t)json_number_at(sizes, "stdin");
    options->files.size = (uint32_t)json_number_at(sizes, "file");
    json_decref(sizes);
}

bool settings_recall(struct recorded_command *recorded, const char *out, struct error *err)
{
    struct store store;
    *recorded = (struct recorded_command){0};
    if (!store_open_to_read(&store, out, err))
        return false;
    store_arguments(&store, &recorded->words);
    ARRAY_PUSH(recorded->words, NULL);
    recorded->folder = store_setting(&store, SETTING_FOLDER);
    recorded->libraries = store_setting(&store, SETTING_LIBRARIES);
    const bool ok = database_check(&store.db, err) && parse(recorded, out, err);
    if (ok) {
        recall_sizes(&recorded->options, &store);
        relocate(recorded, &store);
    }
    recorded->options.libraries = recorded->libraries;
    store_close(&store);
    return ok;
}

void settings_free(struct recorded_command *recorded)
{
    options_free(&recorded->options);
    strings_free(&recorded->words);
    ARRAY_FREE(recorded->program);
    strings_free(&recorded->relocated);
    free(recorded->libraries);
    free(recorded->folder);
}
