/* The kinds of value that options take. */
#pragma once

#include "learn/comparison.h"
#include "learn/learner.h"
#include "report/export/export.h"

typedef ARRAY(const char *) word_list; /* It does not own its words. */

/* Of the environment, or a file that has a name. */
struct variable {
    char *name;
    uint32_t size;
};

typedef ARRAY(struct variable) variable_list;
void variable_list_free(variable_list *variables);

struct file_list {
    uint32_t size; /* Of the one without a name; 0 if it was not given. */
    variable_list named;
};

/* Reads `text` into `field`. A failure's message says what was expected. */
typedef bool value_parser(const char *text, void *field, struct error *err);

value_parser value_flag;          /* bool */
value_parser value_word;          /* const char * */
value_parser value_words;         /* word_list; appends */
value_parser value_names;         /* word_list, of variables; appends */
value_parser value_count;         /* uint32_t, from 1 */
value_parser value_jobs;          /* uint32_t */
value_parser value_large_count;   /* uint64_t, from 1 */
value_parser value_random_seed;   /* uint64_t */
value_parser value_input_size;    /* uint32_t, in bytes */
value_parser value_memory;        /* uint64_t, in bytes */
value_parser value_duration;      /* double, in seconds */
value_parser value_file;          /* struct file_list */
value_parser value_variable;      /* variable_list; appends */
value_parser value_strategies;    /* struct strategy_list; appends */
value_parser value_kinds;         /* uint32_t, a bit for each enum outcome */
value_parser value_failure_kinds; /* uint32_t, a bit for each enum failure_kind */
value_parser value_parts;         /* uint32_t, a bit for each enum part */
value_parser value_algorithm;     /* enum algorithm */
value_parser value_format;        /* enum export_format */
value_parser value_features;      /* struct feature_set */

/* Adds a strategy, unless the list has it. */
void value_add_strategy(struct strategy_list *list, enum strategy_kind strategy);
