/* Seeds for a fuzzer: one source of each test. Findings stay out, since AFL++ refuses a seed that
 * crashes and libFuzzer stops at it; so do empty inputs, which both skip. */
#include "base/hash.h"
#include "base/map.h"
#include "report/export/job.h"
#include "report/memstream.h"

bool export_corpus(struct export_job *job)
{
    struct report_model *report = job->report;
    const struct layout *layout = &report->request.command->layout;
    const struct source *source = layout_main(layout);
    struct map seen = {0};
    bool ok = true, has_others = false;
    ARRAY_EACH(kept, report->inputs) {
        const uint8_t *bytes = input_bytes(&kept->input, source);
        const size_t size = input_length(&kept->input, source);
        has_others |= kept->test.files.count > 1;
        if (!ok || !kept->is_test || !size || !map_add(&seen, hash_bytes(bytes, size)))
            continue;
        struct memstream buffer;
        fwrite(bytes, 1, size, memstream_open(&buffer));
        ok = export_job_add(job, kept, "", &buffer);
    }
    if (has_others)
        REPORT_LACKS(report, "a fuzzer has one input, so the corpus holds only each test's %s",
                     source->name);
    map_free(&seen);
    return ok;
}
