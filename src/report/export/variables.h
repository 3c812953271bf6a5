/* A test keeps its marked variables end to end. Other tools want them one by one. */
#pragma once

#include "protocol/record.h"
#include "report/export/job.h"

struct variable_value {
    struct mark mark;
    const uint8_t *bytes; /* mark.size of them. */
};

typedef ARRAY(struct variable_value) variable_values;

/* Writes the file of one kept input. */
typedef void variables_writer(FILE *out, const struct report_model *report,
                              const struct kept_input *kept, const variable_values *variables);

/* Adds a file for each kept input. If they have marked variables, that takes the campaign's build.
 */
bool variables_ship(struct export_job *job, const char *suffix, variables_writer *write);
