/* Kept inputs, traced again on the campaign's own build. */
#pragma once

#include "exec/target.h"
#include "report/model.h"

struct rerun {
    const struct report_model *report;
    const struct report_request *request; /* Of the campaign whose command the target has. */
    struct target *target;
    index_array taken; /* The branches of the latest run, with those that its switches imply. */
};

/* False if the program is gone or has been rebuilt with other code. On failure there is nothing to
 * close. */
bool rerun_open(struct rerun *rerun, const struct report_model *report, struct error *err);
void rerun_close(struct rerun *rerun);

/* Goes over to the command of the report's own campaign, or of a partner. Close it in any case. */
bool rerun_turn_to(struct rerun *rerun, const struct report_request *request, struct error *err);

bool rerun_input(struct rerun *rerun, const struct input *input, struct trace *trace,
                 struct error *err);
