/* Only the program knows where one variable ends and the next begins, so it is run again. */
#include "report/export/variables.h"

#include "report/rerun.h"

static bool split(struct rerun *rerun, const struct exhibit *exhibit, variable_values *variables,
                  struct error *err)
{
    const struct commission *commission = &rerun->dossier->commission;
    const struct source *source = layout_find(&commission->command->layout, SOURCE_VARIABLES);
    const struct examination examination = {.limits = commission->command->limits};
    struct trace trace = {0};
    const bool ok = (!commission->is_interrupted() || FAIL(err, "interrupted")) &&
                    target_examine(rerun->target, &exhibit->input, &examination, &trace, err);
    size_t count = 0, offset = 0;
    const struct mark *marks = ok ? target_marks(rerun->target, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        struct variable_value value = {marks[i], input_bytes(&exhibit->input, source) + offset};
        value.mark.name[sizeof value.mark.name - 1] = '\0';
        offset += value.mark.size;
        if (offset > input_length(&exhibit->input, source))
            break;
        ARRAY_PUSH(*variables, value);
    }
    trace_free(&trace);
    return ok;
}

bool variables_ship(struct shipment *shipment, const char *suffix, variables_writer *write)
{
    const struct dossier *dossier = shipment->dossier;
    const bool has_variables = dossier->has_variables;
    struct rerun rerun;
    if (has_variables && !rerun_open(&rerun, dossier, shipment->err))
        return FAIL(shipment->err,
                    "%s; only the campaign's build can tell the marked variables apart, so "
                    "restore it, or start again with -i",
                    shipment->err->message);
    variable_values variables = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < dossier->exhibits.count; i++) {
        const struct exhibit *exhibit = &dossier->exhibits.items[i];
        struct draft draft;
        variables.count = 0;
        ok = !has_variables || split(&rerun, exhibit, &variables, shipment->err);
        if (ok) {
            write(draft_open(&draft), dossier, exhibit, &variables);
            ok = shipment_add(shipment, exhibit, suffix, &draft);
        }
    }
    ARRAY_FREE(variables);
    if (has_variables)
        rerun_close(&rerun);
    return ok;
}
