/* A command line of run_crest, and the one of `pathsmith run` that it stands for. */
#pragma once

#include "cli/help.h"
#include "cli/values.h"

#include <wordexp.h>

struct request {
    const char *input, *log; /* Both NULL in CREST's form. */
    word_list options;       /* For `pathsmith run`: the budget, the strategy and the user's own. */
    wordexp_t program;
};

/* `words` must outlive the request. Free it even after a failure. */
bool request_parse(struct request *request, const char *const *words, struct error *err);
void request_free(struct request *request);

void run_crest_help(const struct help_style *style);
