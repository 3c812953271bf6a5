/* A test on disk: a folder with one raw file for each source of input. */
#pragma once

#include "input/input.h"
#include "store/folder.h"

struct test_file {
    char *name; /* That of its source. */
    enum source_kind kind;
    byte_array bytes;
};

struct test {
    ARRAY(struct test_file) files; /* In name order. */
};

/* True if `path` is a folder with a source's file in it, and no file that a test would not have. */
bool test_exists(const char *path);
/* Release the test even if reading failed. */
bool test_read(struct test *test, const char *path, struct error *err);
void test_release(struct test *test);

/* Writes the files of `input` into a folder that exists. */
bool test_write(const char *path, const struct layout *layout, const struct input *input,
                struct error *err);

/* Of its files' names and bytes. */
uint64_t test_hash(const struct test *test);

/* The source that a test's file is for, or NULL. */
const struct source *test_source(const struct test_file *file, const struct layout *layout);
/* Makes `input` give just those of the optional arguments that the test has. */
void test_count_arguments(const struct test *test, const struct layout *layout,
                          struct input *input);
/* For a test of a campaign with this layout. The second reads it too; false if there is none. */
void test_make_input(const struct test *test, const struct layout *layout, struct input *input);
bool test_read_input(const char *path, const struct layout *layout, struct input *input);
