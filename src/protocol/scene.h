/* The state of a program at the moment when it went wrong.
 *
 * The runtime only copies: registers, the top of the stack and the list of mappings. That works in
 * a process whose heap is ruined or whose stack has overflowed. The engine unwinds the copy. */
#pragma once

#include "protocol/refusal.h"

#include <stdint.h>

enum scene_kind {
    SCENE_NONE,
    SCENE_SIGNAL,
    SCENE_LOOP,       /* In the outermost loop that still turned at the limit on branches. */
    SCENE_BUSY,       /* Time ran out while it was computing... */
    SCENE_WAITING,    /* ...or in a system call. */
    SCENE_ALLOCATION, /* The limit on memory refused one. */
    SCENE_FORK,       /* One too many. */
    SCENE_STUCK,      /* The engine makes SCENE_BUSY this if the run had long taken no branch. */
    SCENE_REPORT,     /* A sanitizer began its report. */
};

/* How a libFuzzer harness can break its contract. */
enum breach { BREACH_NONE, BREACH_EXIT, BREACH_OVERWRITE };

/* Registers have their DWARF numbers. */
enum { REGISTER_SP = 7, REGISTER_PC = 16, SCENE_REGISTERS };

struct scene {
    uint32_t kind;
    int32_t signal, code;  /* Of SCENE_SIGNAL, as in siginfo_t... */
    uint64_t address;      /* ...and so is this. */
    uint64_t refused_size; /* Of SCENE_ALLOCATION. */
    uint64_t memory_limit;
    uint32_t breach;
    uint32_t has_slept;    /* For a child or a timer, which a run of a trial does not wait for. */
    char message[1 << 10]; /* Why it aborted, such as a failed assertion. */
    struct refusal refusal;
    uint64_t registers[SCENE_REGISTERS];
    uint64_t stack_start;
    uint32_t stack_size, mappings_size, report_size;
    char report[1 << 15];   /* What a sanitizer printed. */
    char mappings[1 << 18]; /* As in /proc/self/maps. */
    uint8_t stack[1 << 21];
};
