/* Executions record branches, not lines. But the compiler has noted which lines and calls follow
 * each branch and each function's entry, so the lines that ran can be deduced.
 *
 * That leaves one doubt: a function that takes no branch leaves no mark of its own. If it was
 * called by name, its caller tells. If it may have been called through a pointer, nothing does. */
#include "report/listing.h"

#include "base/bitset.h"
#include "base/hash.h"

struct deduction {
    const struct report_model *report;
    struct listing *listing;
    index_array pending; /* Functions whose state has risen, and whose callees have yet to hear. */
};

static void raise_function(struct deduction *deduction, uint32_t function, enum line_state state)
{
    if (function == NOT_IN_PROGRAM || deduction->listing->entered[function] >= state)
        return;
    deduction->listing->entered[function] = state;
    ARRAY_PUSH(deduction->pending, function);
}

static bool starts_with_decision(const struct cfg *cfg, uint32_t function)
{
    const uint32_t node = cfg->branch_count + function;
    for (uint32_t i = cfg->forward.first[node]; i < cfg->forward.first[node + 1]; i++)
        if (cfg->forward.targets[i] < cfg->branch_count)
            return true;
    return false;
}

static bool is_address_taken(const struct cfg *cfg, uint32_t function)
{
    const uint32_t node = cfg->branch_count + function;
    for (uint32_t i = cfg->backward.first[node]; i < cfg->backward.first[node + 1]; i++)
        if (cfg->backward.targets[i] >= cfg->branch_count + cfg->function_count)
            return true;
    return false;
}

/* True if a call of `function` would have shown in the branches, and none has. */
static bool is_ruled_out(const struct deduction *deduction, uint32_t function)
{
    return function != NOT_IN_PROGRAM && deduction->listing->entered[function] == LINE_MISSED &&
           starts_with_decision(&deduction->report->program.cfg, function);
}

static bool may_have_run(const struct deduction *deduction, uint32_t function)
{
    const struct place_span entry = deduction->report->sources.entries[function];
    for (size_t i = 0; i < entry.count; i++)
        if (is_ruled_out(deduction, entry.items[i].function))
            return false;
    return !is_ruled_out(deduction, function);
}

static void raise_callees(struct deduction *deduction, struct place_span span,
                          enum line_state state)
{
    for (size_t i = 0; i < span.count; i++)
        raise_function(deduction, span.items[i].function, state);
}

static void spread(struct deduction *deduction)
{
    while (deduction->pending.count) {
        const uint32_t function = deduction->pending.items[--deduction->pending.count];
        raise_callees(deduction, deduction->report->sources.entries[function],
                      deduction->listing->entered[function]);
    }
}

static void deduce_entries(const struct report_model *report, struct listing *listing)
{
    const struct program *program = &report->program;
    struct deduction deduction = {.report = report, .listing = listing};
    const uint32_t start = program_find_main(&report->program);
    raise_function(&deduction, start, report->inputs.count ? LINE_RUN : LINE_MISSED);
    for (uint32_t branch = 0; branch < program->branch_count; branch++) {
        if (!bitset_has(report->covered, branch))
            continue;
        raise_function(&deduction, program_decision(program, branch)->function, LINE_RUN);
        raise_callees(&deduction, report->sources.stretches[branch], LINE_RUN);
    }
    spread(&deduction);
    for (uint32_t function = 0; function < program->functions.count; function++)
        if ((start == NOT_IN_PROGRAM || is_address_taken(&program->cfg, function)) &&
            may_have_run(&deduction, function))
            raise_function(&deduction, function, LINE_UNKNOWN);
    spread(&deduction);
    ARRAY_FREE(deduction.pending);
}

static void mark_span(struct listing *listing, struct place_span span, enum line_state state)
{
    for (const struct place *place = span.items; place < span.items + span.count; place++)
        ARRAY_PUSH(listing->files[place->file].lines, (struct line){place->line, state});
}

static void mark_branch(struct listing *listing, const struct report_model *report, uint32_t branch)
{
    const bool is_covered = bitset_has(report->covered, branch);
    const enum line_state state = is_covered ? LINE_RUN : LINE_MISSED;
    const uint32_t line = program_decision(&report->program, branch)->line;
    struct listed_file *listed = &listing->files[report->sources.decision_files[branch / 2]];
    mark_span(listing, report->sources.stretches[branch], state);
    if (line)
        ARRAY_PUSH(listed->lines, (struct line){line, state});
    if (branch % 2 == 0)
        ARRAY_PUSH(listed->decisions, branch / 2);
    listed->branch_share.covered += is_covered;
    listed->branch_share.total++;
}

static int order(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_number_then_greatest_state(const void *a, const void *b)
{
    const struct line *x = a, *y = b;
    return x->number != y->number ? order(x->number, y->number) : order(y->state, x->state);
}

static int by_position(const void *a, const void *b, void *decisions)
{
    const uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
    const struct decision *x = (struct decision *)decisions + i;
    const struct decision *y = (struct decision *)decisions + j;
    if (x->line != y->line)
        return order(x->line, y->line);
    return x->column != y->column ? order(x->column, y->column) : order(i, j);
}

static void tidy_file(struct listed_file *listed, const struct program *program)
{
    if (listed->decisions.count)
        qsort_r(listed->decisions.items, listed->decisions.count, sizeof *listed->decisions.items,
                by_position, program->decisions.items);
    if (listed->lines.count)
        qsort(listed->lines.items, listed->lines.count, sizeof *listed->lines.items,
              by_number_then_greatest_state);
    size_t kept = 0;
    ARRAY_EACH(line, listed->lines) {
        if (kept && listed->lines.items[kept - 1].number == line->number)
            continue;
        listed->lines.items[kept++] = *line;
        listed->line_share.covered += line->state == LINE_RUN;
        listed->line_share.total += line->state != LINE_UNKNOWN;
    }
    listed->lines.count = kept;
}

static bool is_system_header(const char *path)
{
    return strncmp(path, "/usr/include/", 13) == 0 || strncmp(path, "/usr/lib/", 9) == 0;
}

static bool has_own_path(const struct source_file *file)
{
    return file->path[0] == '/' && !is_system_header(file->path);
}

static void name_sheets(struct listing *listing, const struct source_map *sources)
{
    const char *first = NULL;
    size_t shared = SIZE_MAX;
    ARRAY_EACH(file, sources->files) {
        if (!has_own_path(file))
            continue;
        first = first ? first : file->path;
        size_t folder = 0;
        for (size_t i = 0; first[i] && first[i] == file->path[i]; i++)
            folder = first[i] == '/' ? i + 1 : folder;
        shared = MIN(shared, folder);
    }
    for (size_t i = 0; i < listing->count; i++) {
        const struct source_file *file = &sources->files.items[i];
        listing->files[i].file = file;
        listing->files[i].name = file->path + (has_own_path(file) ? shared : 0);
    }
}

static void add_share(struct share *sum, struct share more)
{
    sum->covered += more.covered;
    sum->total += more.total;
}

void listing_init(struct listing *listing, const struct report_model *report)
{
    const struct program *program = &report->program;
    const struct source_map *sources = &report->sources;
    *listing = (struct listing){
        .files = memory_new(sources->files.count, sizeof *listing->files),
        .count = sources->files.count,
        .entered = memory_new(program->functions.count, sizeof *listing->entered),
    };
    name_sheets(listing, sources);
    deduce_entries(report, listing);
    for (uint32_t function = 0; function < program->functions.count; function++) {
        const struct place_span entry = sources->entries[function];
        mark_span(listing, entry, listing->entered[function]);
        if (entry.count)
            ARRAY_PUSH(listing->files[entry.items[0].file].functions, function);
    }
    for (uint32_t branch = 0; branch < program->branch_count; branch++)
        mark_branch(listing, report, branch);
    for (size_t i = 0; i < listing->count; i++) {
        tidy_file(&listing->files[i], program);
        add_share(&listing->branch_share, listing->files[i].branch_share);
        add_share(&listing->line_share, listing->files[i].line_share);
    }
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++) {
        ARRAY_FREE(listing->files[i].lines);
        ARRAY_FREE(listing->files[i].decisions);
        ARRAY_FREE(listing->files[i].functions);
    }
    free(listing->files);
    free(listing->entered);
}

static int by_number(const void *number, const void *line)
{
    return order(*(const uint32_t *)number, ((const struct line *)line)->number);
}

enum line_state listing_state(const struct listing *listing, uint32_t file, uint32_t number)
{
    const struct listed_file *listed = &listing->files[file];
    const struct line *line =
        listed->lines.count
            ? bsearch(&number, listed->lines.items, listed->lines.count, sizeof *line, by_number)
            : NULL;
    return line ? line->state : LINE_UNKNOWN;
}

/* The hash tells the right file, so it is safe to look where the tree may have moved to. */
const char *listing_read(const struct listed_file *listed, const char *here, byte_array *text)
{
    const char *trouble = "cannot be read";
    char *paths[] = {memory_format("%s", listed->file->path), folder_join(here, listed->name),
                     folder_join(here, listed->file->name)};
    for (size_t i = 0; i < LENGTH(paths); i++) {
        if (trouble && file_read_regular(paths[i], text))
            trouble = hash_bytes(text->items, text->count) == listed->file->hash
                          ? NULL
                          : "has changed since it was compiled";
        free(paths[i]);
    }
    return trouble;
}
