/* A campaign's results in the formats of other tools. */
#pragma once

#include "report/export/formats.h"
#include "report/model.h"

enum export_format {
#define X(name, is_folder, unit, help) FORMAT_##name,
    EXPORT_FORMATS(X)
#undef X
        FORMAT_COUNT
};

struct export_info {
    const char *name;
    bool is_folder;
    const char *unit;
};

extern const struct export_info export_infos[FORMAT_COUNT];

/* `destination` is a path from the root; for a file, NULL is standard output. A folder must be new
 * or empty, and a failure leaves it so; but a suite may be added to. Only for that may `part` be
 * more than "". `count` grows by the number of units. */
bool export_write(struct report_model *report, enum export_format format, const char *part,
                  const char *destination, size_t *count, struct error *err);
