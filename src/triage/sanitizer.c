/* A sanitizer would start llvm-symbolizer for every crash, which takes as long as thousands of
 * runs. So it is told not to, and its frames get their names here. Process ids are dropped, so that
 * a report is the same in every campaign. */
#include "triage/sanitizer.h"

#include <stdio.h>

static const char *without_pid(const char *line)
{
    const size_t digits = strncmp(line, "==", 2) == 0 ? strspn(line + 2, "0123456789") : 0;
    return digits && strncmp(line + 2 + digits, "==", 2) == 0 ? line + digits + 4 : line;
}

/* Rewrites a line such as "    #1 0x55d1  (/bin/a+0x11d1)". False if it is not one, or is unknown.
 */
static bool put_frame(FILE *out, struct symbols *symbols, const char *line)
{
    const char *number = line + strspn(line, " "), *address = strstr(line, " 0x");
    if (*number != '#' || !address)
        return false;
    char *end;
    frame_array frames = {0};
    symbols_describe(symbols, strtoull(address, &end, 16), &frames);
    ARRAY_EACH(frame, frames) {
        fprintf(out, "%.*s in %s", (int)(end - line), line,
                *frame->function ? frame->function : "?");
        if (frame->line)
            fprintf(out, " %s:%u", frame->file, frame->line);
        else if (*frame->module)
            fprintf(out, " (%s)", frame->module);
        fputc('\n', out);
    }
    const bool is_known = frames.count > 0;
    ARRAY_FREE(frames);
    return is_known;
}

/* On a terminal a report has colours. */
static void drop_colours(char *text)
{
    char *to = text;
    for (; *text; text++) {
        const size_t length =
            strncmp(text, "\033[", 2) == 0 ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (length && text[length] == 'm')
            text += length;
        else
            *to++ = *text;
    }
    *to = '\0';
}

void sanitizer_attach(struct diagnosis *diagnosis, struct symbols *symbols,
                      const struct crash_context *crash)
{
    const int size = (int)MIN(crash->report_size, sizeof crash->report);
    FILE *out = size ? fmemopen(diagnosis->report, sizeof diagnosis->report - 1, "w") : NULL;
    if (!out)
        return;
    char *text = memory_format("%.*s", size, crash->report), *rest = text;
    drop_colours(text);
    for (const char *line; (line = strsep(&rest, "\n")) && (rest || *line);) {
        if (!put_frame(out, symbols, line))
            fprintf(out, "%s\n", without_pid(line));
    }
    fclose(out);
    free(text);
}
