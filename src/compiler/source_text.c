#include "compiler/source_text.h"

#include "base/hash.h"
#include "base/path.h"

#include <libgen.h>
#include <unistd.h>

void source_text_free(struct source_text *text)
{
    ARRAY_EACH(file, text->files) {
        free(file->name);
        free(file->directory);
        ARRAY_FREE(file->bytes);
        ARRAY_FREE(file->lines);
    }
    ARRAY_FREE(text->files);
    map_free(&text->indices);
}

/* clang moves what an absolute path has in common with the current folder into the directory. A
 * prefix map may make that one up, and then the name alone is the better guess. */
static char *locate(const struct text_file *file)
{
    char *joined = memory_format("%s/%s", file->directory, file->name);
    if (file->name[0] != '/' && access(joined, R_OK) == 0)
        return joined;
    free(joined);
    return memory_format("%s", file->name);
}

static void read_text(struct text_file *file)
{
    char *path = locate(file);
    if (!file_read_regular(path, &file->bytes))
        file->bytes.count = 0;
    free(path);
    for (size_t i = 0; i < file->bytes.count; i++)
        if (i == 0 || file->bytes.items[i - 1] == '\n')
            ARRAY_PUSH(file->lines, i);
}

const struct text_file *source_text_file(struct source_text *text, LLVMValueRef value)
{
    uint32_t length = 0, directory_length = 0;
    const char *name = LLVMGetDebugLocFilename(value, &length);
    uint64_t *index = map_insert(&text->indices, hash_bytes(name, length));
    if (!*index) {
        const char *directory = LLVMGetDebugLocDirectory(value, &directory_length);
        struct text_file file = {
            .name = memory_format("%.*s", (int)length, length ? name : ""),
            .directory =
                memory_format("%.*s", (int)directory_length, directory_length ? directory : ""),
        };
        read_text(&file);
        ARRAY_PUSH(text->files, file);
        *index = text->files.count;
    }
    return &text->files.items[*index - 1];
}

static bool has_file(const struct source_text *text, const byte_array *bytes)
{
    ARRAY_EACH(file, text->files)
        if (file->bytes.count == bytes->count &&
            memcmp(file->bytes.items, bytes->items, bytes->count) == 0)
            return true;
    return false;
}

void source_text_add_others(struct source_text *text, const string_array *paths)
{
    if (!text->files.count)
        return;
    const struct text_file first = text->files.items[0];
    char *located = locate(&first), *named = memory_format("%s", first.name);
    char *real_folder = realpath(dirname(located), NULL);
    const char *named_folder = dirname(named);
    for (size_t i = 0; real_folder && i < paths->count; i++) {
        struct text_file file = {0};
        if (!file_read_regular(paths->items[i], &file.bytes) || !file.bytes.count ||
            has_file(text, &file.bytes)) {
            ARRAY_FREE(file.bytes);
            continue;
        }
        char *way = path_relative(paths->items[i], real_folder);
        file.name = memory_format("%s%s", named_folder, way + 1);
        file.directory = memory_format("%s", first.directory);
        ARRAY_PUSH(text->files, file);
        free(way);
    }
    free(real_folder);
    free(named);
    free(located);
}

const char *source_text_line(const struct text_file *file, uint32_t line)
{
    return line - 1 < file->lines.count ? (char *)file->bytes.items + file->lines.items[line - 1]
                                        : "";
}

const char *source_text_at(struct source_text *text, LLVMValueRef instruction,
                           const char **line_start)
{
    const struct text_file *file = source_text_file(text, instruction);
    const uint32_t column = LLVMGetDebugLocColumn(instruction);
    const char *start = source_text_line(file, LLVMGetDebugLocLine(instruction));
    const bool is_inside = column && strnlen(start, column) == column;
    start = is_inside ? start : "";
    if (line_start)
        *line_start = start;
    return is_inside ? start + column - 1 : start;
}
