/* What --diff adds before a campaign, and after it. */
#pragma once

#include "change/change.h"
#include "cli/options.h"

/* All zeros is none. */
struct diff_option {
    struct diff diff;
    struct change change;
};

/* In these, `options` need not have --diff. */

bool diff_option_read(struct diff_option *self, const struct options *options, struct error *err);
/* Gives the subject its changed code, and more tokens. */
bool diff_option_locate(struct diff_option *self, const struct options *options,
                        struct subject *subject, struct error *err);

/* The part of -t that is kept for the next. */
double diff_option_seconds(const struct options *options);
/* Writes down what the campaign has covered of it. */
bool diff_option_account(const struct diff_option *self, const struct options *options,
                         const struct subject *subject, struct store *store, struct error *err);

void diff_option_free(struct diff_option *self);
