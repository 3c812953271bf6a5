/* All that an output folder tells of its campaign: what every report and export starts from. */
#pragma once

#include "exec/command.h"
#include "program/atlas.h"
#include "store/json.h"
#include "store/store.h"
#include "store/test.h"

enum { NO_EXHIBIT = INT32_MAX };

/* An input that the campaign kept. */
struct exhibit {
    char *name; /* Its path in the output folder. */
    struct test test;
    struct input input;
    bool is_test;        /* Else it belongs to a finding. */
    int32_t status;      /* Of a test, in the campaign. */
    json_t *finding;     /* The content of FINDING_FILE, for a finding's main input; else NULL. */
    const json_t *owner; /* The same for any input of a finding. */
};

/* What the command line adds. The current folder is `folder`. */
struct commission {
    const char *out;               /* From the root. */
    const char *out_as_given;      /* For commands that the user may copy. */
    const char *here;              /* Where the user is. */
    const char *folder;            /* Where the campaign ran, or `here` if that is gone. */
    const struct command *command; /* The recorded one. */
    const struct command *other;   /* One for another build, meant for `here`; or NULL. */
    bool (*is_interrupted)(void);
};

struct dossier {
    struct commission commission;
    struct store store;
    json_t *overview;
    struct program program;
    struct atlas atlas;
    ARRAY(struct exhibit) exhibits; /* Tests first. */
    uint64_t *covered;              /* A bitset of branches. */
    uint32_t *witnesses;            /* For each branch, an exhibit that takes it, or NO_EXHIBIT. */
    bool has_variables;             /* Some exhibit has marked variables. */
    string_array gaps;              /* What could not be had, a sentence each. */
};

/* On failure there is nothing to close. */
bool dossier_open(struct dossier *dossier, const struct commission *commission, struct error *err);
void dossier_close(struct dossier *dossier);

#define DOSSIER_LACKS(dossier, ...) ARRAY_PUSH((dossier)->gaps, memory_format(__VA_ARGS__))

/* The program's name without its folder. */
const char *dossier_program_name(const struct dossier *dossier);
/* The place of main, or else of any function; NULL if none is known. */
const struct place *dossier_start(const struct dossier *dossier);
/* The file of a location such as "parse.c:41", and its line. False if the program has none. */
bool dossier_locate(const struct dossier *dossier, const char *location, uint32_t *file,
                    uint32_t *line);
