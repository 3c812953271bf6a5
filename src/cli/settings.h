/* What a campaign records of its command, and what a resumed one must have in common with it. */
#pragma once

#include "cli/options.h"

/* Sets options->random_seed, unless the user did: to that of the campaign being resumed, or a new
 * one. */
bool settings_choose_random_seed(struct options *options, struct error *err);

/* Records the command. False if the store was started with one that would give other results.
 * `heuristic` is a hash of that and its model. */
bool settings_record(struct store *store, const struct options *options,
                     const struct subject *subject, uint64_t heuristic, struct error *err);

/* The command that a campaign last ran with. If its tree has moved since, the working folder, the
 * program, its libraries, and the paths in ARGS and of --allow are as they are now. */
struct recorded_command {
    string_array words;
    struct options options;
    char *folder; /* Where it ran. */
    /* What `options` points into. */
    char *libraries; /* Its LD_LIBRARY_PATH; NULL if that was not recorded. */
    word_list program;
    string_array relocated;
};

/* The nearest campaign at or above `path`, or NULL. The caller frees it. */
char *settings_find_campaign(const char *path);

/* `out` is a real path. Free the command even after a failure. */
bool settings_recall(struct recorded_command *recorded, const char *out, struct error *err);
void settings_free(struct recorded_command *recorded);
