/* A campaign discards its program's output. So what is expected of an input is recorded the first
 * time that it is checked, from the campaign's own build, and outlives that build in OUT/expected.
 * If the build went before that, the exit status that the campaign saw is all there is. */
#include "report/check.h"

#include "base/hash.h"
#include "input/image.h"
#include "reference/quotation.h"
#include "report/behaviour.h"
#include "report/memstream.h"
#include "report/rebuild.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { EXPECTED_FORMAT = 1 };

struct checkup {
    struct report_model *report;
    char *folder;               /* Of the records. */
    struct behaviour *expected; /* For each kept input. */
    index_array chosen, unrecorded;
    struct error *err;
};

/* Records */

/* A record is named by its input, so that an edited test gets a new one. */
static struct label record_name(const struct checkup *check, uint32_t kept)
{
    const struct input *input = &check->report->inputs.items[kept].input;
    struct label name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64,
             image_hash(input, &check->report->request.command->layout));
    return name;
}

/* A line with the format, the sizes of the streams and the ending; then the streams. The size of an
 * unsteady one is -1. */
static bool save_record(const struct checkup *check, uint32_t kept)
{
    const struct behaviour *behaviour = &check->expected[kept];
    const struct stream *streams = behaviour->streams;
    struct memstream buffer;
    fprintf(memstream_open(&buffer), "%d", EXPECTED_FORMAT);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        fprintf(buffer.out, " %zd", streams[i].is_steady ? (ssize_t)streams[i].bytes.count : -1);
    fprintf(buffer.out, " %s\n", behaviour->ending.text);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        if (streams[i].is_steady)
            fwrite(streams[i].bytes.items, 1, streams[i].bytes.count, buffer.out);
    return memstream_save(&buffer, check->folder, record_name(check, kept).text, check->err);
}

static bool parse_record(struct behaviour *behaviour, const byte_array *record)
{
    char *field = (char *)record->items;
    const char *end = field + record->count, *rest = strchr(field, '\n');
    if (!rest++ || strtol(field, &field, 10) != EXPECTED_FORMAT)
        return false;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        const long size = strtol(field, &field, 10);
        const size_t length = (size_t)MAX(size, 0);
        if (*field != ' ' || size > end - rest)
            return false;
        behaviour->streams[i].is_steady = size >= 0;
        ARRAY_ASSIGN(behaviour->streams[i].bytes, rest, length);
        rest += length;
    }
    snprintf(behaviour->ending.text, sizeof behaviour->ending.text, "%.*s",
             (int)strcspn(field + 1, "\n"), field + 1);
    return true;
}

static bool load_record(const struct checkup *check, uint32_t kept)
{
    char *path = folder_join(check->folder, record_name(check, kept).text);
    byte_array record = {0};
    struct error absent;
    const bool ok =
        file_read(path, &record, &absent) && parse_record(&check->expected[kept], &record);
    ARRAY_FREE(record);
    free(path);
    return ok;
}

/* What is expected */

static void recall_ending(const struct checkup *check, uint32_t index)
{
    const struct kept_input *kept = &check->report->inputs.items[index];
    struct behaviour *behaviour = &check->expected[index];
    struct database *db = &check->report->store.db;
    sqlite3_stmt *rows = database_query(
        db,
        "SELECT 'exit ' || status FROM tests WHERE printf('" STORE_TEST "', id) = ?1 UNION"
        " SELECT kind || ifnull(' by ' || signal, '') FROM findings WHERE ?1 LIKE name || '%'",
        VALUES(TEXT(kept->name)));
    behaviour_free(behaviour);
    *behaviour = (struct behaviour){0};
    while (database_next(db, rows))
        snprintf(behaviour->ending.text, sizeof behaviour->ending.text, "%s",
                 database_text(rows, 0));
}

static bool record_missing(struct checkup *check)
{
    struct report_model *report = check->report;
    const struct report_request *request = &report->request;
    struct error cause;
    if (!rebuild_check(report, NULL, &cause)) {
        REPORT_LACKS(report,
                     "only exit statuses are compared, since no output was recorded by an earlier "
                     "--check and now cannot be: %s",
                     cause.message);
        ARRAY_EACH(kept, check->unrecorded)
            recall_ending(check, *kept);
        return true;
    }
    struct portable_command portable;
    portable_command_init(&portable, request->command, request->folder);
    bool ok =
        behaviour_establish(check->expected, report, &check->unrecorded, &portable, check->err);
    portable_command_free(&portable);
    bool is_kept = ok && folder_make(check->folder, check->err);
    ARRAY_EACH(kept, check->unrecorded)
        is_kept = is_kept && save_record(check, *kept);
    if (ok && !is_kept)
        REPORT_LACKS(report, "what is expected could not be kept: %s", check->err->message);
    return ok;
}

/* Comparing */

static char *stream_difference(const char *name, const struct stream *was, const struct stream *is)
{
    const struct excerpt streams[] = {{was->bytes.items, was->bytes.count},
                                      {is->bytes.items, is->bytes.count}};
    return quotation_of_contrast(name, streams, (const size_t[]){0, 0});
}

/* NULL if there is none. A build of another name may print that name. */
static char *difference(const struct behaviour *was, struct behaviour *is, const char *old_name,
                        const char *new_name)
{
    if (*was->ending.text && strcmp(was->ending.text, is->ending.text) != 0)
        return memory_format("was %s, is %s", was->ending.text, is->ending.text);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (!was->streams[i].is_steady || stream_equals(&was->streams[i], &is->streams[i]))
            continue;
        char *text = stream_difference(stream_names[i], &was->streams[i], &is->streams[i]);
        stream_replace(&is->streams[i], new_name, old_name);
        if (!stream_equals(&was->streams[i], &is->streams[i]))
            return text;
        free(text);
    }
    return NULL;
}

static bool compare_all(const struct checkup *check, json_t *runs)
{
    const struct report_request *request = &check->report->request;
    const char *folder = request->other ? request->here : request->folder;
    if (chdir(folder) != 0)
        return FAIL(check->err, "cannot enter %s: %s; name the program after `--`", folder,
                    strerror(errno));
    struct portable_command portable;
    struct behaviour now = {0};
    bool ok = true;
    portable_command_init(&portable, request->other ? request->other : request->command, folder);
    for (size_t i = 0; ok && i < check->chosen.count; i++) {
        const uint32_t index = check->chosen.items[i];
        ok = behaviour_observe(&now, check->report, index, &portable, check->err);
        char *path = folder_join(request->out_as_given, check->report->inputs.items[index].name);
        char *text =
            difference(&check->expected[index], &now, report_model_program_name(check->report),
                       basename(portable.argv.items[0]));
        json_array_append_new(
            runs, json_pack("{so so}", "test", json_text(path), "difference", json_text(text)));
        free(text);
        free(path);
    }
    behaviour_free(&now);
    portable_command_free(&portable);
    return ok;
}

bool check_run(struct report_model *report, const char *part, json_t *runs, struct error *err)
{
    const size_t count = report->inputs.count;
    struct checkup check = {report, store_path(&report->store, STORE_EXPECTED),
                            memory_new(count, sizeof *check.expected), .err = err};
    for (uint32_t i = 0; i < count; i++) {
        if (!kept_input_is_within(&report->inputs.items[i], part))
            continue;
        ARRAY_PUSH(check.chosen, i);
        if (!load_record(&check, i))
            ARRAY_PUSH(check.unrecorded, i);
    }
    const bool ok =
        (check.chosen.count || FAIL(err, "%s/%s holds no test of the campaign; name one that does",
                                    report->request.out_as_given, part)) &&
        (!check.unrecorded.count || record_missing(&check)) && compare_all(&check, runs);
    for (size_t i = 0; i < count; i++)
        behaviour_free(&check.expected[i]);
    ARRAY_FREE(check.unrecorded);
    ARRAY_FREE(check.chosen);
    free(check.expected);
    free(check.folder);
    return ok;
}
