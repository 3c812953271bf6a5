/* The program runs as its user would start it. So LeakSanitizer has all its roots, and obeys its
 * own options and suppressions. */
#include "triage/leak.h"

#include "exec/replay.h"
#include "protocol/sanitizers.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const double SYMBOLISING_SECONDS = 5;

/* Without llvm-symbolizer a report has no lines, and is taken at its word. */
static bool tells_of(const char *report, const struct frame *place)
{
    char *line = memory_format("%s:%u", basename(place->file), place->line);
    const char *found = report;
    while ((found = strstr(found + 1, line)) && isdigit((uint8_t)found[strlen(line)]))
        continue;
    free(line);
    return found || !strstr(report, ".c:");
}

bool leak_confirm(const struct command *command, const struct input *input,
                  struct diagnosis *diagnosis, struct error *err)
{
    const int32_t fd = memfd_create("pathsmith-report", MFD_CLOEXEC);
    if (fd < 0)
        return FAIL(err, "cannot keep a sanitizer's report: %s", strerror(errno));
    struct command seeking = *command;
    seeking.seeks_leaks = true;
    seeking.limits.seconds += SYMBOLISING_SECONDS;
    char *path = memory_format("/proc/self/fd/%d", fd);
    byte_array said = {0};
    const bool ok = replay_run(&seeking, input, (struct replay_setting){.out = -1, .errors = fd},
                               &(struct replay_result){0}, err);
    const char *report = ok && file_read_regular(path, &said)
                             ? memmem(said.items, said.count, LEAK_MARK, strlen(LEAK_MARK))
                             : NULL;
    if (report && tells_of(report, &diagnosis->culprit))
        snprintf(diagnosis->report, sizeof diagnosis->report, "%s", report);
    else
        *diagnosis = (struct diagnosis){.outcome = OUTCOME_EXIT};
    ARRAY_FREE(said);
    free(path);
    close(fd);
    return ok;
}
