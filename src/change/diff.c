/* A hunk's head says how many lines it has, so those are never taken for anything else. Whatever
 * stands between the sections, such as the message of a commit, is passed over. */
#include "change/diff.h"

#include <ctype.h>

struct parser {
    struct diff *diff;
    char *rest; /* NULL at the end. */
    char *line;
    uint32_t number;
    bool awaits_paths; /* git has begun the latest section, and not yet named its two files. */
    struct error *err;
};

#define COMPLAIN(parser, ...) \
    text_fail(&(parser)->diff->text, (parser)->number, (parser)->err, __VA_ARGS__)

static bool advance(struct parser *parser)
{
    parser->line = parser->rest && *parser->rest ? strsep(&parser->rest, "\n") : NULL;
    parser->number += parser->line != NULL;
    return parser->line;
}

/* What follows `start`, or NULL if the text does not begin so. */
static char *after(char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* Paths */

/* An unusual name is quoted as in C. */
static char *unquote(const char *quoted)
{
    static const char letters[] = "abtnvfr", codes[] = "\a\b\t\n\v\f\r";
    char *path = memory_new(strlen(quoted), 1), *to = path;
    for (const char *at = quoted + 1; *at && *at != '"'; at++) {
        const bool is_escaped = *at == '\\' && at[1];
        at += is_escaped;
        if (is_escaped && strspn(at, "01234567") >= 3) {
            *to++ = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 2;
        } else {
            *to++ =
                is_escaped && strchr(letters, *at) ? codes[strchr(letters, *at) - letters] : *at;
        }
    }
    return path;
}

/* diff -N gives that time, in the local zone, to a file that is not there. */
static bool has_epoch(const char *text)
{
    return (strstr(text, "\t1970-01-01 ") || strstr(text, "\t1969-12-31 ")) &&
           strstr(text, ":00.000000000 ");
}

/* A time may follow it, after a tab. */
static void set_path(char **path, const char *text)
{
    size_t length = strcspn(text, "\t");
    while (length && text[length - 1] == ' ')
        length--;
    free(*path);
    *path = *text == '"' ? unquote(text) : memory_format("%.*s", (int)length, text);
    if (strcmp(*path, "/dev/null") == 0 || has_epoch(text)) {
        free(*path);
        *path = NULL;
    }
}

/* Sections */

static struct diff_section *latest(const struct parser *parser)
{
    return &parser->diff->sections.items[parser->diff->sections.count - 1];
}

/* For one that may have no more than its name, as that of a binary file does. */
static void begin_section(struct parser *parser, const char *path)
{
    ARRAY_PUSH(parser->diff->sections, (struct diff_section){0});
    set_path(&latest(parser)->new_path, path);
    parser->awaits_paths = false;
}

/* Unless a later line renames it, the two paths are equally long. */
static void read_gits_head(struct parser *parser, const char *paths)
{
    begin_section(parser, paths + MIN(strlen(paths) / 2 + 1, strlen(paths)));
    parser->awaits_paths = true;
}

static void read_paths(struct parser *parser)
{
    const char *old = after(parser->line, "--- ");
    if (!parser->awaits_paths)
        begin_section(parser, old);
    advance(parser);
    set_path(&latest(parser)->old_path, old);
    set_path(&latest(parser)->new_path, after(parser->line, "+++ "));
    parser->awaits_paths = false;
}

static void read_gits_line(const struct parser *parser)
{
    const char *renamed = after(parser->line, "rename to "),
               *copy = after(parser->line, "copy to ");
    if (after(parser->line, "rename from "))
        set_path(&latest(parser)->former_path, after(parser->line, "rename from "));
    if (renamed || copy)
        set_path(&latest(parser)->new_path, renamed ? renamed : copy);
    latest(parser)->is_copy |= copy != NULL;
}

/* Hunks */

/* "-7,3" or "+7". NULL if it is neither. */
static char *read_range(char *text, uint32_t *start, uint32_t *count)
{
    if (!text || !isdigit((uint8_t)*text))
        return NULL;
    *start = (uint32_t)strtoul(text, &text, 10);
    *count = *text == ',' ? (uint32_t)strtoul(text + 1, &text, 10) : 1;
    return text;
}

/* An editor may have stripped the mark of an empty line, and such lines from the end. */
static bool read_lines(struct parser *parser, struct hunk *hunk, uint32_t olds, uint32_t news)
{
    while ((olds || news) && advance(parser)) {
        const char mark = *parser->line ? *parser->line : ' ';
        if (mark == '\\') /* No newline at end of file. */
            continue;
        if (!strchr(" +-", mark) || (mark != '+' && !olds--) || (mark != '-' && !news--))
            return COMPLAIN(parser,
                            "the hunk of line %u does not have the lines that it counts; "
                            "make the diff again",
                            hunk->place);
        ARRAY_PUSH(hunk->lines, (struct diff_line){mark, parser->line + (*parser->line != 0)});
    }
    return (olds == news && hunk->lines.count) ||
           COMPLAIN(parser, "the diff ends inside the hunk of line %u; make it again", hunk->place);
}

static bool read_hunk(struct parser *parser)
{
    uint32_t start = 0, olds = 0, news = 0;
    char *rest = read_range(after(parser->line, "@@ -"), &start, &olds);
    if (!after(read_range(after(rest, " +"), &start, &news), " @@"))
        return COMPLAIN(parser, "expected a hunk's head, such as @@ -7,3 +7,4 @@");
    if (!parser->diff->sections.count || parser->awaits_paths)
        return COMPLAIN(parser, "no lines with --- and +++ say which file this hunk is for");
    struct diff_section *section = latest(parser);
    ARRAY_PUSH(section->hunks,
               (struct hunk){parser->number, .lines_above = start - (news && start)});
    return read_lines(parser, &section->hunks.items[section->hunks.count - 1], olds, news);
}

/* git and diff -r say these of what they do not show. */
static void read_remark(struct parser *parser)
{
    char *folder = after(parser->line, "Only in "), *name = folder ? strstr(folder, ": ") : NULL;
    char *second =
        after(parser->line, "Binary files ") ? after(strstr(parser->line, " and "), " and ") : NULL;
    char *end = second ? strstr(second, " differ") : NULL;
    const char *module = after(parser->line, "Submodule ");
    char *path = name     ? memory_format("%.*s/%s", (int)(name - folder), folder, name + 2)
                 : end    ? memory_format("%.*s", (int)(end - second), second)
                 : module ? memory_format("%.*s", (int)strcspn(module, " "), module)
                          : NULL;
    if (path)
        begin_section(parser, path);
    free(path);
}

static bool read_line(struct parser *parser)
{
    char *line = parser->line + (parser->number == 1 && *parser->line == ' '); /* Once a BOM. */
    parser->line = line;
    if (after(line, "diff --cc ") || after(line, "diff --combined ") || after(line, "@@@ -"))
        return COMPLAIN(parser, "this is the combined diff of a merge; compare with one parent");
    if (after(line, "***************") && after(parser->rest, "*** "))
        return COMPLAIN(parser, "this is a context diff; make it with diff -u");
    if (after(line, "\033["))
        return COMPLAIN(parser, "this diff has colours; make it with --color=never");
    if (after(line, "@@ -"))
        return read_hunk(parser);
    if (after(line, "diff --git "))
        read_gits_head(parser, after(line, "diff --git "));
    else if (after(line, "--- ") && after(parser->rest, "+++ "))
        read_paths(parser);
    else if (parser->awaits_paths && !after(line, "Submodule "))
        read_gits_line(parser);
    else
        read_remark(parser);
    return true;
}

bool diff_parse(struct diff *diff, const char *name, const byte_array *bytes, struct error *err)
{
    *diff = (struct diff){0};
    if (!text_open_verbatim(&diff->text, name, bytes->items, bytes->count, err))
        return false;
    struct parser parser = {diff, diff->text.characters, .err = err};
    const bool is_blank = !parser.rest[strspn(parser.rest, " \t\n")];
    while (advance(&parser))
        if (!read_line(&parser))
            return false;
    return is_blank || diff->sections.count ||
           FAIL(err, "%s is no unified diff; give what `git diff` or `diff -u` prints", name);
}

void diff_free(struct diff *diff)
{
    ARRAY_EACH(section, diff->sections) {
        ARRAY_EACH(hunk, section->hunks)
            ARRAY_FREE(hunk->lines);
        ARRAY_FREE(section->hunks);
        free(section->old_path);
        free(section->new_path);
        free(section->former_path);
    }
    ARRAY_FREE(diff->sections);
    text_close(&diff->text);
}
