/* The detail is for people, and may have the values of one run. The fault is for grouping, and so
 * has only what all runs with one bug share. */
#include "triage/fault.h"

#include "protocol/sanitizers.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { NULL_REACH = 1 << 12, STACK_REACH = 1 << 16, MEGABYTE = 1 << 20, LONGEST_QUOTE = 300 };

#define SET(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

char *fault_signal_name(int32_t signal)
{
    const char *name = sigabbrev_np(signal);
    return name ? memory_format("SIG%s", name) : memory_format("signal %d", signal);
}

struct label fault_ending(enum outcome outcome, int32_t status)
{
    struct label label;
    char *signal = fault_signal_name(status);
    if (outcome == OUTCOME_EXIT)
        SET(label.text, "exit %d", status);
    else if (outcome == OUTCOME_CRASH)
        SET(label.text, "crash by %s", signal);
    else
        SET(label.text, "%s", outcome_name(outcome));
    free(signal);
    return label;
}

void fault_set_heading(struct diagnosis *diagnosis)
{
    char *signal = fault_signal_name(diagnosis->signal);
    SET(diagnosis->heading, "%s", diagnosis->signal ? signal : outcome_name(diagnosis->outcome));
    free(signal);
}

bool fault_is_stack_overflow(const struct crash_context *crash)
{
    const uint64_t sp = crash->registers[REGISTER_SP];
    return crash->kind == CRASH_SIGNAL && crash->signal == SIGSEGV &&
           crash->address < crash->stack_start && crash->address + STACK_REACH >= sp &&
           crash->stack_size > 0;
}

static const char *describe_signal(const struct crash_context *crash, int32_t died_of)
{
    const int32_t signal = crash->kind == CRASH_SIGNAL ? crash->signal : died_of;
    const bool is_fault = crash->kind == CRASH_SIGNAL && crash->code > 0;
    if (fault_is_stack_overflow(crash))
        return FAULT_STACK_OVERFLOW;
    if (is_fault && signal == SIGSEGV && crash->code != SI_KERNEL && crash->address < NULL_REACH)
        return "null pointer";
    if (is_fault && (signal == SIGSEGV || signal == SIGBUS))
        return FAULT_INVALID_ACCESS;
    if (is_fault && signal == SIGFPE)
        return "division by zero, or of the least integer by -1";
    if (is_fault && signal == SIGILL)
        return "illegal instruction";
    return signal == SIGABRT ? "abort" : "killed by a signal";
}

#define CHECK_MARK "abort: Check `"

/* Any other words before an abort are glibc's, or those of a canary. */
bool fault_may_follow_corruption(const struct diagnosis *diagnosis)
{
    const char *fault = diagnosis->fault;
    return strcmp(fault, FAULT_INVALID_ACCESS) == 0 ||
           (strncmp(fault, "abort: ", strlen("abort: ")) == 0 && !strstr(fault, "Assertion `") &&
            !strstr(fault, CHECK_MARK));
}

/* Before an assertion's text come the program's name and the place, which are no part of it. Nor
 * are the values of a check a part of its fault. */
static void describe_abort(struct diagnosis *diagnosis, const struct crash_context *crash)
{
    char *message = memory_format("%.*s", (int)sizeof crash->message, crash->message);
    const char *assertion = strstr(message, "Assertion `");
    const char *text = assertion ? assertion : message;
    size_t length = strcspn(text, "\n");
    length -= length && text[length - 1] == '.';
    SET(diagnosis->detail, "abort: %.*s", (int)MIN(length, LONGEST_QUOTE), text);
    const char *values =
        strstr(diagnosis->detail, CHECK_MARK) ? strstr(diagnosis->detail, "' failed: ") : NULL;
    if (values)
        SET(diagnosis->fault, "%.*s", (int)(values - diagnosis->detail), diagnosis->detail);
    free(message);
}

/* What follows `mark` in the report; NULL if that is not there. */
static const char *after(const struct diagnosis *diagnosis, const char *mark)
{
    const char *found = strstr(diagnosis->report, mark);
    return found ? found + strlen(mark) : NULL;
}

static bool is_value(const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!isalpha((uint8_t)word[i]) && word[i] != ':')
            return true;
    return length == 3 && (strncmp(word, "nan", 3) == 0 || strncmp(word, "inf", 3) == 0);
}

static void describe_undefined(struct diagnosis *diagnosis, const char *text)
{
    SET(diagnosis->heading, "undefined-behavior");
    SET(diagnosis->detail, "%.*s", (int)MIN(strcspn(text, "\n"), LONGEST_QUOTE), text);
    char *to = diagnosis->fault;
    for (const char *word = diagnosis->detail; *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (!is_value(word, length))
            to = mempcpy(to, word, length + (word[length] == ' '));
        word += length;
    }
    *to = '\0';
}

/* A copy can overrun its source or its destination. */
void fault_set_as_sanitizer(struct diagnosis *diagnosis, bool is_write)
{
    SET(diagnosis->fault, "%s%s", diagnosis->heading, is_write ? " by a write" : "");
}

/* The summary has the fault in one word. */
static void describe_report(struct diagnosis *diagnosis)
{
    const char *undefined = after(diagnosis, UNDEFINED_MARK);
    const char *name = after(diagnosis, "SUMMARY: " ADDRESS_MARK);
    name = name ? name : after(diagnosis, ADDRESS_MARK);
    name = name ? name : after(diagnosis, MEMORY_MARK);
    if (undefined && (!name || undefined < name)) {
        describe_undefined(diagnosis, undefined);
    } else if (name) {
        SET(diagnosis->heading, "%.*s", (int)strcspn(name, " \n"), name);
        SET(diagnosis->detail, "%s", diagnosis->heading);
        fault_set_as_sanitizer(diagnosis, after(diagnosis, "WRITE of size"));
    }
}

static void describe_crash(struct diagnosis *diagnosis, const struct crash_context *crash)
{
    SET(diagnosis->detail, "%s", describe_signal(crash, diagnosis->signal));
    if (crash->breach == BREACH_EXIT) {
        SET(diagnosis->heading, "exit");
        SET(diagnosis->detail, "the harness exits, where it must return");
    } else if (crash->breach == BREACH_OVERWRITE) {
        SET(diagnosis->heading, "overwrites-const-input");
        SET(diagnosis->detail, "the harness writes to its input");
    } else if (crash->kind == CRASH_REPORT) {
        describe_report(diagnosis);
    } else if (diagnosis->signal == SIGABRT && *crash->message) {
        describe_abort(diagnosis, crash);
    }
    if (!*diagnosis->fault)
        SET(diagnosis->fault, "%.*s", LONGEST_QUOTE, diagnosis->detail);
    const size_t length = strlen(diagnosis->detail);
    if (crash->refused_size)
        snprintf(diagnosis->detail + length, sizeof diagnosis->detail - length,
                 "; an allocation of %" PRIu64 " bytes had failed", crash->refused_size);
}

/* The size is not known of an allocation that failed inside libc. */
static void describe_refusal(struct diagnosis *diagnosis, const struct crash_context *crash)
{
    const uint64_t limit = crash->memory_limit;
    const bool is_round = limit % MEGABYTE == 0;
    char size[48] = "";
    if (crash->kind == CRASH_ALLOCATION)
        SET(size, "%" PRIu64 " bytes were refused under ", crash->refused_size);
    SET(diagnosis->detail, "allocation over the limit: %s--memory %" PRIu64 "%s", size,
        is_round ? limit / MEGABYTE : limit, is_round ? "M" : "");
}

static const char *describe_limit(enum limit limit, const struct crash_context *crash)
{
    switch (limit) {
    case LIMIT_BRANCHES:
        return "too many branches";
    case LIMIT_TIME:
        if (crash->kind == CRASH_NONE)
            return "takes too long";
        return crash->kind == CRASH_WAITING ? "waits too long" : "computes too long";
    case LIMIT_PROCESSES:
        return "too many processes or threads";
    case LIMIT_DISK:
        return "too much in files";
    default:
        return "too much in memory";
    }
}

/* No machine grants more than can be addressed. */
static const char *limit_in_words(enum limit limit, const struct crash_context *crash)
{
    if (limit == LIMIT_MEMORY)
        return crash->kind == CRASH_ALLOCATION && crash->refused_size >> 47 ? "" : "--memory";
    return limit == LIMIT_PROCESSES ? "the limit on processes"
           : limit == LIMIT_DISK    ? "the limit on files"
           : limit == LIMIT_NONE    ? ""
                                    : "--timeout";
}

/* Which limit a runaway loop meets first is chance, so that makes no fault of its own. */
void fault_describe(struct diagnosis *diagnosis, const struct trace *trace,
                    const struct crash_context *crash)
{
    fault_set_heading(diagnosis);
    SET(diagnosis->rests_on, "%s", limit_in_words(trace->limit, crash));
    if (trace->outcome == OUTCOME_CRASH)
        describe_crash(diagnosis, crash);
    else if (trace->limit == LIMIT_MEMORY &&
             (crash->kind == CRASH_ALLOCATION || crash->kind == CRASH_SIGNAL))
        describe_refusal(diagnosis, crash);
    else
        SET(diagnosis->detail, "%s", describe_limit(trace->limit, crash));
}
