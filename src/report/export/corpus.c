/* Seeds for a fuzzer: one source of each test. Findings stay out, since AFL++ refuses a seed that
 * crashes and libFuzzer stops at it; so do empty inputs, which both skip. */
#include "base/hash.h"
#include "base/map.h"
#include "report/export/shipment.h"

bool export_corpus(struct shipment *shipment)
{
    struct dossier *dossier = shipment->dossier;
    const struct layout *layout = &dossier->commission.command->layout;
    const struct source *source = layout_main(layout);
    struct map seen = {0};
    bool ok = true, has_others = false;
    ARRAY_EACH(exhibit, dossier->exhibits) {
        const uint8_t *bytes = input_bytes(&exhibit->input, source);
        const size_t size = input_length(&exhibit->input, source);
        has_others |= exhibit->test.files.count > 1;
        if (!ok || !exhibit->is_test || !size || !map_add(&seen, hash_bytes(bytes, size)))
            continue;
        struct draft draft;
        fwrite(bytes, 1, size, draft_open(&draft));
        ok = shipment_add(shipment, exhibit, "", &draft);
    }
    if (has_others)
        DOSSIER_LACKS(dossier, "a fuzzer has one input, so the corpus holds only each test's %s",
                      source->name);
    map_free(&seen);
    return ok;
}
