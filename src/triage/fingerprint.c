/* It hashes the fault, the names of the file and the function, and the text of the line in place of
 * its number. Lines of one function that read alike are told apart by their order. Users keep
 * fingerprints, so any change to this needs a new FINGERPRINT_VERSION. */
#include "triage/fingerprint.h"

#include "base/hash.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

typedef ARRAY(const char *) line_array;

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return hash_combine(hash, hash_bytes(text, strlen(text)));
}

/* The line without its spaces, and without a comment at its end. The caller frees it. */
static char *code_of(const char *line)
{
    char *code = memory_new(strlen(line) + 1, 1), *to = code;
    for (; *line && !(to > code && line[0] == '/' && (line[1] == '/' || line[1] == '*')); line++)
        if (!isspace((uint8_t)*line))
            *to++ = *line;
    return code;
}

static size_t indentation(const char *line)
{
    return strspn(line, " \t");
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((uint8_t)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Such as `abort();` and `assert(0);`, which say nothing of why they are reached. */
static bool is_bare_call(const char *code)
{
    const char *rest = code + name_length(code);
    return strcmp(rest, "();") == 0 || strcmp(rest, "(0);") == 0;
}

static bool is_control(const char *line)
{
    static const char *const keywords[] = {"if", "else", "case", "default", "while", "for"};
    const char *word = line + strspn(line, " \t}");
    for (size_t i = 0; i < LENGTH(keywords); i++)
        if (name_length(word) == strlen(keywords[i]) &&
            strncmp(word, keywords[i], strlen(keywords[i])) == 0)
            return true;
    return false;
}

/* A bare call goes with the line that controls it, or a new one above would take its place. */
static uint64_t hash_line(const line_array *lines, size_t first, size_t index)
{
    char *code = code_of(lines->items[index]);
    uint64_t hash = mix_text(0, code);
    for (size_t above = index; is_bare_call(code) && above-- > first;) {
        const char *line = lines->items[above];
        if (is_control(line) && indentation(line) < indentation(lines->items[index])) {
            hash = hash_combine(hash, hash_line(lines, above, above));
            break;
        }
    }
    free(code);
    return hash;
}

/* The nearest line from `index` up that has the name and is not indented; else the file's first. */
static size_t function_start(const line_array *lines, size_t index, const char *name)
{
    while (index > 0 && !(name_length(lines->items[index]) && strstr(lines->items[index], name)))
        index--;
    return index;
}

static uint64_t hash_place(char *text, const struct frame *culprit)
{
    line_array lines = {0};
    for (const char *line; lines.count < culprit->line && (line = strsep(&text, "\n"));)
        ARRAY_PUSH(lines, line);
    if (!lines.count)
        return 0;
    const size_t index = lines.count - 1, first = function_start(&lines, index, culprit->function);
    const uint64_t hash = hash_line(&lines, first, index);
    uint64_t earlier = 0;
    for (size_t i = first; i < index; i++)
        earlier += hash_line(&lines, first, i) == hash;
    ARRAY_FREE(lines);
    return hash_combine(hash, earlier);
}

/* The source map does not have a module that was loaded late. */
static bool read_source(byte_array *text, const struct frame *culprit,
                        const struct source_map *sources)
{
    uint32_t index;
    if (!source_map_find(sources, culprit->file, &index)) {
        char *path =
            memory_format("%s/%s", *culprit->file == '/' ? "" : culprit->folder, culprit->file);
        const bool is_read = file_read_regular(path, text);
        free(path);
        return is_read;
    }
    return source_file_read(&sources->files.items[index], text);
}

/* Without the source, this at least survives lines that are added outside the function. */
static uint32_t line_in_function(const struct frame *culprit, const struct program *program,
                                 const struct source_map *sources)
{
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct place *entry = sources->entries[i].items;
        if (sources->entries[i].count &&
            strcmp(program->functions.items[i].name, culprit->function) == 0 &&
            strcmp(basename(sources->files.items[entry->file].name), basename(culprit->file)) == 0)
            return culprit->line - entry->line;
    }
    return culprit->line;
}

void fingerprint_take(struct diagnosis *diagnosis, const struct program *program,
                      const struct source_map *sources)
{
    const struct frame *culprit = &diagnosis->culprit;
    const char *const parts[] = {outcome_name(diagnosis->outcome), diagnosis->fault,
                                 basename(culprit->file), culprit->function};
    uint64_t hash = 0;
    for (size_t i = 0; i < LENGTH(parts); i++)
        hash = mix_text(hash, parts[i]);
    byte_array text = {0};
    if (culprit->line && !diagnosis->is_line_chance)
        hash = hash_combine(hash, read_source(&text, culprit, sources)
                                      ? hash_place((char *)text.items, culprit)
                                      : line_in_function(culprit, program, sources));
    ARRAY_FREE(text);
    snprintf(diagnosis->fingerprint, sizeof diagnosis->fingerprint, "%016" PRIx64, hash);
}
