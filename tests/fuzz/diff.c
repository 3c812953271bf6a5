/* Any bytes as a diff; and as the file of C that it is for, which is undone and read. */
#include "change/lexer.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct diff diff;
    struct error err;
    if (!diff_parse(&diff, "fuzz", &(byte_array){(uint8_t *)data, .count = size}, &err))
        check_refusal(&err);
    char *text = memory_format("%.*s", (int)size, size ? (const char *)data : "");
    revision lines;
    struct lexed lexed;
    revision_init(&lines, text);
    ARRAY_EACH(section, diff.sections)
        revision_undo(&lines, section);
    lexer_read(&lexed, &lines);
    assert(lexed.starts.count == lines.count + 3);
    lexed_free(&lexed);
    ARRAY_FREE(lines);
    free(text);
    diff_free(&diff);
    return 0;
}
