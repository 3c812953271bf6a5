/* The state of a program at the moment when it went wrong.
 *
 * The runtime only copies: registers, the top of the stack and the list of mappings. That works in
 * a process whose heap is ruined or whose stack has overflowed. The engine unwinds the copy. */
#pragma once

#include "protocol/refusal.h"

#include "protocol/violation.h"
#include <stdint.h>

enum crash_kind {
    CRASH_NONE,
    CRASH_SIGNAL,
    CRASH_LOOP,       /* In the outermost loop that still turned at the limit on branches. */
    CRASH_BUSY,       /* Time ran out while it was computing... */
    CRASH_WAITING,    /* ...or in a system call. */
    CRASH_ALLOCATION, /* The limit on memory refused one. */
    CRASH_FORK,       /* One too many. */
    CRASH_STUCK,      /* The engine makes CRASH_BUSY this if the run had long taken no branch. */
    CRASH_REPORT,     /* A sanitizer began its report. */
    CRASH_VIOLATION,  /* The one that was suspected. */
};

/* How a libFuzzer harness can break its contract. */
enum breach { BREACH_NONE, BREACH_EXIT, BREACH_OVERWRITE };

/* Registers have their DWARF numbers. */
enum { REGISTER_BP = 6, REGISTER_SP, REGISTER_PC = 16, REGISTER_COUNT };

enum { MOST_FAILED_CALLS = 8, FAILED_CALL_DEPTH = 4 };

/* One that --fail has made fail. */
struct failed_call {
    uint32_t function, manner; /* An enum fallible, and an enum failure_manner. */
    uint64_t callers[FAILED_CALL_DEPTH];
};

struct crash_context {
    uint32_t kind;
    int32_t signal, code;  /* Of CRASH_SIGNAL, as in siginfo_t... */
    uint64_t address;      /* ...and so is this. */
    uint64_t refused_size; /* Of CRASH_ALLOCATION; or of a request that no machine could meet. */
    uint64_t memory_limit;
    uint32_t breach;
    uint32_t has_slept; /* For a child or a timer, which a run of a trial does not wait for. */
    uint32_t is_in_child;
    char message[1 << 10];      /* Why it aborted, such as a failed assertion. */
    uint32_t failed_call_count; /* It may be more than are listed. */
    struct failed_call failed_calls[MOST_FAILED_CALLS];
    struct refusal refusal;
    struct violation violation;
    uint64_t registers[REGISTER_COUNT];
    uint64_t stack_start;
    uint32_t stack_size, mappings_size, report_size;
    char report[1 << 15];   /* What a sanitizer printed. */
    char mappings[1 << 18]; /* As in /proc/self/maps. */
    uint8_t stack[1 << 21];
};
