/* The output folder of a campaign: its lock, its database and its settings. */
#pragma once

#include "store/database.h"
#include "store/folder.h"
#include "store/names.h"

#define STORE_TEST STORE_TESTS "/%06u" /* For printf, also SQLite's, with a test's number. */

struct store {
    char *path;
    int lock; /* The folder itself, held while a campaign writes; else -1. */
    struct database db;
};

/* True if `path` is a folder with a campaign in it. */
bool store_exists(const char *path);
/* Changes nothing. False if `path` is in use and is not a campaign to be resumed. */
bool store_check_unused(const char *path, bool resume, struct error *err);

/* Creates or continues a campaign, and locks it. On failure there is nothing to close. */
bool store_open(struct store *store, const char *path, bool resume, struct error *err);
/* Opens a campaign, perhaps a running one, only to read it. */
bool store_open_to_read(struct store *store, const char *path, struct error *err);
void store_close(struct store *store);

/* The path of `name` in the folder. The caller frees it. */
char *store_path(const struct store *store, const char *name);

/* A setting, which the caller frees, or NULL. */
char *store_setting(struct store *store, const char *name);
void store_set(struct store *store, const char *name, const char *value);

/* The words of the command that runs the campaign, after the tool's own name. */
void store_set_arguments(struct store *store, const char *const *words);
void store_arguments(struct store *store, string_array *words);

/* The program's branch maps, so that the campaign can be described without the program. */
void store_set_maps(struct store *store, const byte_array *maps);
void store_maps(struct store *store, byte_array *maps);
