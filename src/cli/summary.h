/* A campaign's report, in words and tables. */
#pragma once

#include "store/json.h"

/* Prints on standard output what --json would give as `report`. */
void summary_print(const json_t *report);
/* What each stage ran, gained and cost. */
void summary_print_stages(const json_t *report);
/* Prints the rounds in an account of learning. */
void summary_print_rounds(const json_t *account);
/* Each word after a space, as it can be pasted into a shell. */
void summary_print_command(const json_t *words);
/* Prints its `gain`, unless that is null. */
void summary_print_gain(const json_t *gain);
/* What went wrong and where, in a line; and the calls that led there. */
void summary_print_finding(const json_t *finding);
/* The calls that were made to fail, and the values of marked variables. */
void summary_print_choices(const json_t *finding, size_t most_variables);
void summary_print_stack(const json_t *stack);
