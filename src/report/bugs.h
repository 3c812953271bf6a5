/* The findings, in groups that are likely to have one cause each, and the worst first. */
#pragma once

#include "report/model.h"

struct bug {
    index_array findings; /* Kept inputs, the worst first. */
    const char *harm;     /* What the worst does, such as "corrupts memory". */
};

typedef ARRAY(struct bug) bug_array;

bug_array bugs_list(const struct report_model *report);
void bugs_free(bug_array *bugs);

/* False unless a sanitizer has reported on it. */
bool bugs_read_sanitizer_report(const struct kept_input *kept, byte_array *text);
