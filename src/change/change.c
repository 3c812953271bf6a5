/* A diff's paths start wherever it was made, and perhaps with a prefix. So a file is sought by the
 * end of its path, and known by having the hunks. The sections are undone from the last, which
 * gives each file as it was before them all. */
#include "change/change.h"

#include "base/path.h"
#include "change/edits.h"
#include "store/folder.h"

#include <unistd.h>

struct locator {
    struct change *change;
    const struct diff *diff;
    struct sheets sheets;
    revision *revisions;  /* For each sheet; empty until a section is found to be for it. */
    const char **names;   /* What the diff then calls it. */
    const char *stranger; /* A file of C that is neither in the program nor beside its sources. */
    struct error *err;
};

#define MISMATCH(locator, ...) \
    FAIL((locator)->err, "the diff does not match the build: " __VA_ARGS__)

/* Without git's own prefix. */
static const char *plain(const char *path)
{
    return path[0] && strchr("abciwo", path[0]) && path[1] == '/' ? path + 2 : path;
}

static size_t name_count(const char *path)
{
    return path_shared_end(path, path);
}

static void skip(struct locator *locator, const char *path, char *why)
{
    ARRAY_PUSH(locator->change->skipped,
               (struct skipped_part){memory_format("%s", plain(path)), why});
}

static bool is_of_c(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && lexeme_is(&(struct lexeme){suffix, .size = (uint32_t)strlen(suffix)},
                               " .c .h .cc .cpp .cxx .hpp ");
}

/* Whether the path leads anywhere from `folder`, or from one above that. */
static bool is_found_from(const char *folder, const char *path)
{
    char *base = memory_format("%s/", folder);
    bool is_found = false;
    for (char *slash; !is_found && (slash = strrchr(base, '/'));) {
        *slash = '\0';
        is_found =
            folder_has(base, path) || (strchr(path, '/') && folder_has(base, strchr(path, '/')));
    }
    free(base);
    return is_found;
}

static bool is_in_tree(const struct locator *locator, const char *path)
{
    char *here = getcwd(NULL, 0);
    bool is_found = here && is_found_from(here, path);
    free(here);
    ARRAY_EACH(sheet, locator->sheets.list)
        is_found = is_found || is_found_from(sheet->file->path, path);
    return is_found;
}

/* NULL if it cannot be read. */
static revision *revision_of(struct locator *locator, uint32_t file)
{
    const struct sheet *sheet = sheets_read(&locator->sheets, file);
    if (sheet && !locator->names[file])
        ARRAY_ASSIGN(locator->revisions[file], sheet->lines.items, sheet->lines.count);
    return sheet ? &locator->revisions[file] : NULL;
}

/* How many names the path has in common with those of the sheets, at most. */
static size_t best_likeness(const struct locator *locator, const char *path)
{
    size_t best = 0;
    ARRAY_EACH(sheet, locator->sheets.list)
        best = MAX(best, path_shared_end(sheet->file->path, path));
    return best;
}

/* Whether the path names another file than the sheet's, which has what the diff says. */
static bool names_another(const struct diff_section *section, const char *path)
{
    byte_array text = {0};
    revision lines = {0};
    const bool is_read = file_read_regular(plain(path), &text);
    if (is_read)
        revision_init(&lines, (char *)text.items);
    const bool has_it = is_read && !revision_undo(&lines, section);
    ARRAY_FREE(lines);
    ARRAY_FREE(text);
    return has_it;
}

/* For the sheet that the path is most like, when that does not have the section. True if the
 * section may be for another file of that name. */
static bool excuse(struct locator *locator, const struct diff_section *section, const char *path,
                   uint32_t file)
{
    const char *source = locator->sheets.list.items[file].file->path;
    const bool is_sure = path_shared_end(source, path) + 1 >= name_count(path);
    if (!is_sure && is_in_tree(locator, path))
        return true;
    revision *lines = revision_of(locator, file);
    const struct hunk *hunk = lines ? revision_undo(lines, section) : NULL;
    if (hunk && revision_precedes(lines, hunk) && (is_sure || hunk->lines.count > 2))
        return MISMATCH(locator,
                        "%s is as it was before the hunk at line %u of %s; build with the change, "
                        "or turn the diff round",
                        source, hunk->place, locator->diff->text.name);
    if (!is_sure || (hunk && names_another(section, path)))
        return true;
    if (!hunk)
        return MISMATCH(locator, "%s %s; build the program again", source,
                        access(source, R_OK) == 0 ? "has changed since it was compiled"
                                                  : "was compiled, and is gone");
    return MISMATCH(locator,
                    "%s does not have the hunk at line %u of %s; make the diff from the source "
                    "that was compiled",
                    source, hunk->place, locator->diff->text.name);
}

/* `is_placed` says whether the section is for a file of the program that is called so. */
static bool place(struct locator *locator, const struct diff_section *section, const char *path,
                  bool *is_placed)
{
    const size_t best = best_likeness(locator, path);
    uint32_t failed = NOT_IN_PROGRAM;
    for (uint32_t file = 0; best && !*is_placed && file < locator->sheets.list.count; file++) {
        if (path_shared_end(locator->sheets.list.items[file].file->path, path) < best)
            continue;
        revision *lines = revision_of(locator, file);
        *is_placed = lines && !revision_undo(lines, section);
        if (*is_placed)
            locator->names[file] = path;
        else
            failed = file;
    }
    return *is_placed || failed == NOT_IN_PROGRAM || excuse(locator, section, path, failed);
}

static bool check_deleted(struct locator *locator, const struct diff_section *section)
{
    const char *path = section->old_path;
    for (uint32_t file = 0; section->hunks.count && file < locator->sheets.list.count; file++) {
        const char *source = locator->sheets.list.items[file].file->path;
        if (path_shared_end(source, path) < name_count(plain(path)) || locator->names[file])
            continue;
        const revision *lines = revision_of(locator, file);
        if (!lines || revision_precedes(lines, section->hunks.items))
            return MISMATCH(locator, "it deletes %s, which was compiled; build with the change",
                            source);
    }
    skip(locator, path, memory_format("it is deleted"));
    return true;
}

/* What the file is called at the end of a series. */
static const char *last_path(const struct diff *diff, const struct diff_section *section)
{
    const char *path = section->new_path;
    while (++section < diff->sections.items + diff->sections.count)
        if (section->former_path && section->new_path &&
            (strcmp(section->former_path, path) == 0 ||
             strcmp(section->former_path, plain(path)) == 0))
            path = section->new_path;
    return path;
}

static bool undo_section(struct locator *locator, const struct diff_section *section)
{
    const char *path = last_path(locator->diff, section);
    if (!section->hunks.count) {
        skip(locator, path, memory_format("the diff shows none of its lines"));
        return true;
    }
    bool is_placed = false;
    if (!place(locator, section, path, &is_placed) ||
        (!is_placed && section->old_path && !section->is_copy &&
         !place(locator, section, section->old_path, &is_placed)))
        return false;
    if (!is_placed)
        skip(locator, path, memory_format("no code of the program comes from it"));
    if (!is_placed && is_of_c(path) && !is_in_tree(locator, path))
        locator->stranger = path;
    return true;
}

static bool has_placed_any(const struct locator *locator)
{
    for (size_t file = 0; file < locator->sheets.list.count; file++)
        if (locator->names[file])
            return true;
    return false;
}

static bool undo_all(struct locator *locator)
{
    const struct diff_section *sections = locator->diff->sections.items;
    for (size_t i = locator->diff->sections.count; i-- > 0;)
        if (sections[i].new_path && !undo_section(locator, &sections[i]))
            return false;
    ARRAY_EACH(section, locator->diff->sections) /* Last, since a move may be shown so. */
        if (!section->new_path && section->old_path && !check_deleted(locator, section))
            return false;
    return !locator->stranger || has_placed_any(locator) ||
           MISMATCH(locator,
                    "%s is not among the program's files, nor near them; check which "
                    "project the diff is for",
                    plain(locator->stranger));
}

static void find_edits(struct locator *locator, struct dictionary *tokens)
{
    struct impact impact = {&locator->sheets, .lines = &locator->change->lines};
    for (uint32_t file = 0; file < locator->sheets.list.count; file++) {
        const char *name = locator->names[file];
        const uint32_t idle =
            name ? edits_find(&impact, file, &locator->revisions[file], tokens) : 0;
        if (idle)
            skip(locator, name,
                 memory_format("%u edited line%s no code: not compiled, or only a declaration",
                               idle, idle == 1 ? " gives" : "s give"));
    }
    impact_free(&impact);
}

static int by_place(const void *a, const void *b)
{
    const uint64_t x = source_line_key(((const struct changed_line *)a)->place),
                   y = source_line_key(((const struct changed_line *)b)->place);
    return (x > y) - (x < y);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const struct skipped_part *)a)->path, ((const struct skipped_part *)b)->path);
}

bool change_locate(struct change *change, const struct diff *diff, const struct program *program,
                   const struct source_map *sources, struct dictionary *tokens, struct error *err)
{
    struct locator locator = {change, diff, .err = err};
    *change = (struct change){0};
    sheets_init(&locator.sheets, program, sources);
    const size_t count = locator.sheets.list.count;
    locator.revisions = memory_new(count, sizeof *locator.revisions);
    locator.names = memory_new(count, sizeof *locator.names);
    const bool ok = undo_all(&locator);
    if (ok)
        find_edits(&locator, tokens);
    if (change->lines.count)
        qsort(change->lines.items, change->lines.count, sizeof *change->lines.items, by_place);
    ARRAY_EACH(line, change->lines)
        ARRAY_PUSH(change->places, line->place);
    if (change->skipped.count)
        qsort(change->skipped.items, change->skipped.count, sizeof *change->skipped.items, by_path);
    for (size_t file = 0; file < count; file++)
        ARRAY_FREE(locator.revisions[file]);
    free(locator.revisions);
    free(locator.names);
    sheets_free(&locator.sheets);
    return ok;
}

void change_free(struct change *change)
{
    ARRAY_EACH(line, change->lines)
        free(line->through);
    ARRAY_EACH(part, change->skipped) {
        free(part->path);
        free(part->why);
    }
    ARRAY_FREE(change->lines);
    ARRAY_FREE(change->places);
    ARRAY_FREE(change->skipped);
}
