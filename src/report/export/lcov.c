/* The tracefile that geninfo(1) describes. A campaign knows whether a line or a branch was taken,
 * not how often, so each count is 0 or 1.
 *
 * From version 2 on, lcov refuses a file that it finds inconsistent. A line with branches must be
 * hit just if one of them is. A function reaches to where the next one starts, must be hit just if
 * a line in that range is, and must start on one line only. No line may lie past the file's end. */
#include "base/bitset.h"
#include "base/hash.h"
#include "base/label.h"
#include "base/map.h"
#include "report/export/job.h"
#include "report/listing.h"

struct entry {
    const char *name;
    uint32_t line;
    bool is_hit;
};

/* One source file's part of the tracefile. */
struct section {
    struct report_model *report;
    const struct listed_file *listed;
    uint32_t last_line;
    ARRAY(struct line) lines;      /* In order; none is unknown. */
    ARRAY(struct entry) functions; /* From the last to the first. */
};

static bool is_reached(const struct report_model *report, uint32_t decision)
{
    return bitset_has(report->covered, 2 * decision) ||
           bitset_has(report->covered, 2 * decision + 1);
}

/* Gives the number of lines that ran only in part, and so must count as missed. */
static size_t choose_lines(struct section *section)
{
    const struct listed_file *listed = section->listed;
    const struct decision *decisions = section->report->program.decisions.items;
    size_t next = 0, demoted = 0;
    ARRAY_EACH(line, listed->lines) {
        bool has_decision = false, has_reached_one = false;
        for (; next < listed->decisions.count; next++) {
            const uint32_t decision = listed->decisions.items[next];
            if (decisions[decision].line > line->number)
                break;
            const bool is_here = decisions[decision].line == line->number;
            has_decision |= is_here;
            has_reached_one |= is_here && is_reached(section->report, decision);
        }
        const bool is_missed = has_decision && !has_reached_one;
        if (line->number > section->last_line || (line->state == LINE_UNKNOWN && !is_missed))
            continue;
        demoted += is_missed && line->state == LINE_RUN;
        ARRAY_PUSH(section->lines,
                   (struct line){line->number, is_missed ? LINE_MISSED : line->state});
    }
    return demoted;
}

static int from_last_to_first(const void *a, const void *b)
{
    const struct entry *x = a, *y = b;
    return x->line != y->line ? (x->line < y->line) - (x->line > y->line)
                              : strcmp(y->name, x->name);
}

/* A function that several modules have compiled is listed once, where it was hit if it was. */
static void gather_functions(struct section *section, const struct listing *listing)
{
    const struct report_model *report = section->report;
    struct map by_name = {0}; /* Each holds one more than its index. */
    ARRAY_EACH(function, section->listed->functions) {
        const struct entry entry = {report->program.functions.items[*function].name,
                                    report->sources.entries[*function].items[0].line,
                                    listing->entered[*function] == LINE_RUN};
        if (listing->entered[*function] == LINE_UNKNOWN || entry.line > section->last_line)
            continue;
        uint64_t *index = map_insert(&by_name, hash_bytes(entry.name, strlen(entry.name)));
        const bool is_new = !*index;
        ARRAY_RESERVE(section->functions, section->functions.count + 1);
        if (is_new)
            *index = ++section->functions.count;
        if (is_new || entry.is_hit)
            section->functions.items[*index - 1] = entry;
    }
    map_free(&by_name);
    if (section->functions.count)
        qsort(section->functions.items, section->functions.count, sizeof *section->functions.items,
              from_last_to_first);
}

/* Drops the functions that lcov would find at odds with their lines, and gives their number. Those
 * that start on one line are one to it. */
static size_t choose_functions(struct section *section)
{
    struct entry *functions = section->functions.items;
    const size_t count = section->functions.count;
    size_t kept = 0, lines_left = section->lines.count;
    bool has_hit_line = false;
    for (size_t first = 0, end; first < count; first = end) {
        const uint32_t start = functions[first].line;
        bool is_hit = false, has_own_line = false;
        for (end = first; end < count && functions[end].line == start; end++)
            is_hit |= functions[end].is_hit;
        for (; lines_left && section->lines.items[lines_left - 1].number >= start; lines_left--) {
            has_hit_line |= section->lines.items[lines_left - 1].state == LINE_RUN;
            has_own_line = section->lines.items[lines_left - 1].number == start;
        }
        if (!has_own_line || is_hit != has_hit_line)
            continue;
        memmove(functions + kept, functions + first, (end - first) * sizeof *functions);
        kept += end - first;
        has_hit_line = false;
    }
    section->functions.count = kept;
    return count - kept;
}

static void put_functions(FILE *out, const struct section *section)
{
    size_t hits = 0;
    for (size_t i = section->functions.count; i-- > 0;) {
        const struct entry *entry = &section->functions.items[i];
        fprintf(out, "FN:%u,%s\nFNDA:%d,%s\n", entry->line, entry->name, entry->is_hit,
                entry->name);
        hits += entry->is_hit;
    }
    fprintf(out, "FNF:%zu\nFNH:%zu\n", section->functions.count, hits);
}

/* Each decision of a line is a block. "-" says that it was never reached. */
static void put_branches(FILE *out, const struct section *section)
{
    const struct report_model *report = section->report;
    struct share share = {0};
    uint32_t previous_line = 0, block = 0;
    ARRAY_EACH(decision, section->listed->decisions) {
        const uint32_t line = report->program.decisions.items[*decision].line;
        const uint32_t first = source_map_true_branch(&report->sources, *decision);
        const bool taken[] = {bitset_has(report->covered, first),
                              bitset_has(report->covered, branch_opposite(first))};
        block = line == previous_line ? block + 1 : 0;
        previous_line = line;
        for (uint32_t side = 0; line && line <= section->last_line && side < 2; side++) {
            fprintf(out, "BRDA:%u,%u,%u,%s\n", line, block, side,
                    taken[side]    ? "1"
                    : taken[!side] ? "0"
                                   : "-");
            share.covered += taken[side];
            share.total++;
        }
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", share.total, share.covered);
}

static void put_lines(FILE *out, const struct section *section)
{
    size_t hits = 0;
    ARRAY_EACH(line, section->lines) {
        fprintf(out, "DA:%u,%d\n", line->number, line->state == LINE_RUN);
        hits += line->state == LINE_RUN;
    }
    fprintf(out, "LF:%zu\nLH:%zu\n", section->lines.count, hits);
}

/* genhtml stops at a file that it cannot read, such as one that only a #line names. */
static bool is_fit(struct report_model *report, const struct listed_file *listed)
{
    if (!listed->line_share.total)
        return false;
    if (listed->file->hash && !strpbrk(listed->file->path, "\r\n"))
        return true;
    REPORT_LACKS(report, "%s is left out, since lcov's tools could not open it", listed->name);
    return false;
}

/* Only a #line can put code past the end of the text that was compiled. */
static uint32_t find_last_line(struct report_model *report, const struct listed_file *listed)
{
    byte_array text = {0};
    const char *trouble = listing_read(listed, report->request.here, &text);
    uint32_t last = 0;
    for (size_t i = 0; i < text.count; i++)
        last += i == 0 || text.items[i - 1] == '\n';
    ARRAY_FREE(text);
    if (trouble)
        REPORT_LACKS(report, "%s %s; its lines are numbered as they were", listed->name, trouble);
    else if (listed->lines.items[listed->lines.count - 1].number > last)
        REPORT_LACKS(report, "code that a #line puts past the end of %s is left out", listed->name);
    return trouble ? UINT32_MAX : last;
}

static void put_section(struct export_job *job, const struct section *section)
{
    fprintf(job->out, "TN:\nSF:%s\n", section->listed->file->path);
    put_functions(job->out, section);
    put_branches(job->out, section);
    put_lines(job->out, section);
    fputs("end_of_record\n", job->out);
    job->count++;
}

bool export_lcov(struct export_job *job)
{
    struct report_model *report = job->report;
    struct listing listing;
    size_t demoted = 0, dropped = 0;
    listing_init(&listing, report);
    for (const struct listed_file *listed = listing.files; listed < listing.files + listing.count;
         listed++) {
        if (!is_fit(report, listed))
            continue;
        struct section section = {
            .report = report, .listed = listed, .last_line = find_last_line(report, listed)};
        demoted += choose_lines(&section);
        gather_functions(&section, &listing);
        dropped += choose_functions(&section);
        if (section.lines.count)
            put_section(job, &section);
        ARRAY_FREE(section.lines);
        ARRAY_FREE(section.functions);
    }
    listing_free(&listing);
    if (demoted)
        REPORT_LACKS(report,
                     "lcov cannot show a line that ran without reaching its branches: %zu such "
                     "line%s given as missed",
                     demoted, demoted == 1 ? " is" : "s are");
    if (dropped)
        REPORT_LACKS(report,
                     "lcov would find %zu function%s at odds with the lines that follow, so only "
                     "the lines are given",
                     dropped, label_plural(dropped));
    return true;
}
