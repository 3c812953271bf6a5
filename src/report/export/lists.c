/* The two formats that are lists of values: CREST's and Test-Comp's.
 *
 * A value is a marked variable; one that is no number, such as an array, gives one for each byte.
 * So does the main source of a program that marks none, as a harness would read it. */
#include "base/process.h"
#include "protocol/channel.h"
#include "report/export/variables.h"
#include "report/markup.h"
#include "report/memstream.h"

#include <inttypes.h>
#include <time.h>

#define XML_HEAD(root)                                                       \
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n"         \
    "<!DOCTYPE " root " PUBLIC \"+//IDN sosy-lab.org//DTD test-format " root \
    " 1.1//EN\" \"https://sosy-lab.org/test-format/" root "-1.1.dtd\">\n"

enum { SHA256_DIGITS = 64 };

struct style {
    const char *before, *after; /* Each value. */
    bool has_reals;             /* Else a float goes by its bits. */
    bool has_wide;              /* Else a 128-bit number is two, the lower half first. */
};

/* Signed, since a reader's cast makes that right for an unsigned variable too. */
static void put_value(FILE *out, const struct style *style, const uint8_t *bytes, size_t size,
                      bool is_real)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    const size_t unused = 64 - 8 * size;
    memcpy(&value, bytes, size);
    fputs(style->before, out);
    if (is_real && style->has_reals)
        fprintf(out, "%.17g", size == sizeof(float) ? value.single : value.real);
    else
        fprintf(out, "%" PRId64, (int64_t)(value.bits << unused) >> unused);
    fputs(style->after, out);
}

static void put_bytes(FILE *out, const struct style *style, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put_value(out, style, bytes + i, 1, false);
}

static void put_digits(FILE *out, uint128 number)
{
    if (number >= 10)
        put_digits(out, number / 10);
    fputc('0' + (int)(number % 10), out);
}

static void put_wide(FILE *out, const struct style *style, const uint8_t *bytes)
{
    int128 value;
    memcpy(&value, bytes, sizeof value);
    fprintf(out, "%s%s", style->before, value < 0 ? "-" : "");
    put_digits(out, value < 0 ? -(uint128)value : (uint128)value);
    fputs(style->after, out);
}

static bool starts_wide(const struct variable_value *variable, const variable_values *variables)
{
    return variable + 1 < variables->items + variables->count && variable[0].mark.size == 8 &&
           variable[1].mark.size == 8 && strcmp(variable[1].mark.name, UPPER_HALF) == 0;
}

static void put_values(FILE *out, const struct style *style, const struct report_model *report,
                       const struct kept_input *kept, const variable_values *variables)
{
    const struct source *source = layout_main(&report->request.command->layout);
    if (!report->has_variables)
        put_bytes(out, style, input_bytes(&kept->input, source),
                  input_length(&kept->input, source));
    ARRAY_EACH(variable, *variables) {
        const uint32_t size = variable->mark.size;
        if (style->has_wide && starts_wide(variable, variables))
            put_wide(out, style, (variable++)->bytes);
        else if (size == 2 || size == 4 || size == 8)
            put_value(out, style, variable->bytes, size, variable->mark.is_real);
        else
            put_bytes(out, style, variable->bytes, size);
    }
}

static void note_other_sources(struct report_model *report)
{
    const struct layout *layout = &report->request.command->layout;
    const bool has_variables = report->has_variables;
    if (layout->count > (has_variables ? 1 : 2))
        REPORT_LACKS(report, "a list of values holds only each test's %s",
                     has_variables ? "variables" : layout_main(layout)->name);
}

static void put_list(FILE *out, const struct report_model *report, const struct kept_input *kept,
                     const variable_values *variables)
{
    put_values(out, &(struct style){"", "\n", false, false}, report, kept, variables);
}

bool export_crest(struct export_job *job)
{
    note_other_sources(job->report);
    return variables_ship(job, ".input", put_list);
}

static bool has_reach_error(const struct program *program)
{
    ARRAY_EACH(function, program->functions)
        if (strcmp(function->name, "reach_error") == 0)
            return true;
    return false;
}

/* The error of a task is a call of reach_error, and no other crash. A plain abort() is a finding
 * only after that call; but not so in the first release, which gave no fingerprint. */
static bool covers_error(const struct report_model *report, const json_t *finding)
{
    const char *detail = json_text_at(finding, "detail");
    const json_t *stack = json_object_get(finding, "stack");
    if (!json_text_at(finding, "signal") || !has_reach_error(&report->program))
        return json_text_at(finding, "signal") != NULL;
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const char *function = json_text_at(json_array_get(stack, i), "function");
        if (function && strcmp(function, "reach_error") == 0)
            return true;
    }
    return json_text_at(finding, "fingerprint") && detail &&
           strncmp(detail, "abort", strcspn(detail, ";")) == 0;
}

static void put_testcase(FILE *out, const struct report_model *report,
                         const struct kept_input *kept, const variable_values *variables)
{
    fprintf(out, XML_HEAD("testcase") "<testcase%s>\n",
            covers_error(report, kept->owner) ? " coversError=\"true\"" : "");
    put_values(out, &(struct style){"  <input>", "</input>\n", true, true}, report, kept,
               variables);
    fputs("</testcase>\n", out);
}

/* The format knows programs of one file. Of several, that with main stands for them. */
static const char *program_file(const struct report_model *report)
{
    const struct place *start = report_model_start(report);
    return start ? report->sources.files.items[start->file].path : "";
}

/* "" if the file cannot be read. The caller frees it. */
static char *sha256_of(const char *path)
{
    byte_array output = {0};
    const bool ok = process_run((const char *const[]){"sha256sum", "--", path, NULL}, &output) == 0;
    const char *line = ok ? (const char *)output.items : "";
    char *digits = memory_format("%.*s", SHA256_DIGITS, line + (*line == '\\'));
    ARRAY_FREE(output);
    return digits;
}

static bool write_metadata(struct export_job *job)
{
    const char *path = program_file(job->report);
    char *hash = sha256_of(path), now[32];
    struct memstream buffer;
    if (!*hash)
        REPORT_LACKS(job->report, "%s cannot be read, so metadata.xml has no hash", path);
    strftime(now, sizeof now, "%FT%TZ", gmtime(&(time_t){time(NULL)}));
    markup_printf(memstream_open(&buffer),
                  XML_HEAD("test-metadata") "<test-metadata>\n"
                                            "  <sourcecodelang>C</sourcecodelang>\n"
                                            "  <producer>Pathsmith " PATHSMITH_VERSION
                                            "</producer>\n"
                                            "  <specification>COVER( init(main()), FQL(COVER "
                                            "EDGES(@DECISIONEDGE)) )"
                                            "</specification>\n"
                                            "  <programfile>%s</programfile>\n"
                                            "  <programhash>%s</programhash>\n"
                                            "  <entryfunction>main</entryfunction>\n"
                                            "  <architecture>64bit</architecture>\n"
                                            "  <creationtime>%s</creationtime>\n"
                                            "</test-metadata>\n",
                  path, hash, now);
    free(hash);
    return memstream_save(&buffer, job->folder, "metadata.xml", job->err);
}

bool export_testcomp(struct export_job *job)
{
    note_other_sources(job->report);
    return write_metadata(job) && variables_ship(job, ".xml", put_testcase);
}
