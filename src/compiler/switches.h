/* The labels of each switch, which debug information lacks. They are read from the preprocessed
 * text, where those that a macro makes are there, and those that an #if leaves out are not. */
#pragma once

#include "base/file.h"
#include "base/map.h"

struct case_label {
    const char *text; /* In the preprocessed text. */
    uint32_t length;  /* 0 for a value of a range, which is known instead. */
    uint32_t line;    /* 0 if it is in another file than its switch. */
    uint32_t value;
};

typedef ARRAY(struct case_label) label_array;

struct switches {
    label_array labels;
    struct map firsts; /* A switch's place and count -> its first label, from 1; 0 if ambiguous. */
};

/* `text` must outlive them. */
void switches_read(struct switches *switches, const byte_array *text);
void switches_free(struct switches *switches);

/* The labels of the switch that has so many at that place, or NULL. */
const struct case_label *switches_find(struct switches *switches, const char *file, uint32_t line,
                                       uint32_t count);

/* The label of a switch's next case, or NULL. Named ones come in their order, which `next` follows
 * from 0, but a range may come later than it stands. */
const struct case_label *switches_match(const struct case_label *labels, uint32_t count,
                                        uint32_t value, uint32_t *next);

/* The length of a label that starts at `text`, up to its colon. */
uint32_t switches_label_length(const char *text);
