#include "program/changed_code.h"

#include "base/hash.h"
#include "base/map.h"

static bool has_any(struct place_span span, struct map *lines)
{
    for (const struct place *place = span.items; place < span.items + span.count; place++)
        if (map_find(lines, source_line_key((struct source_line){place->file, place->line})))
            return true;
    return false;
}

/* An edit may turn a run away from the very line that it is on, so all of its function is near. A
 * line that no branch tells of may be run by any. */
static void list_near(struct changed_code *code, const struct program *program,
                      const struct source_map *sources, struct map *lines)
{
    bool *is_edited = memory_new(program->functions.count, sizeof *is_edited), is_blind = false;
    for (size_t function = 0; function < program->functions.count; function++)
        is_edited[function] = has_any(sources->entries[function], lines);
    for (uint32_t branch = 0; branch < program->branch_count; branch++)
        is_edited[program_decision(program, branch)->function] |=
            has_any(sources->stretches[branch], lines);
    ARRAY_EACH(site, code->sites) {
        is_blind |= !site->count;
        ARRAY_EACH(branch, *site)
            ARRAY_PUSH(code->near, *branch);
    }
    for (uint32_t branch = 0; branch < program->branch_count; branch++)
        if (is_blind || is_edited[program_decision(program, branch)->function])
            ARRAY_PUSH(code->near, branch);
    free(is_edited);
}

void changed_code_locate(struct changed_code *code, const struct program *program,
                         const struct source_map *sources, const struct source_line *lines,
                         size_t count)
{
    goal_array goals = {0};
    struct map known = {0}, changed = {0};
    goals_locate(&goals, program, sources, lines, count);
    for (size_t i = 0; i < count; i++) {
        index_array *goal = &goals.items[i];
        map_add(&changed, source_line_key(lines[i]));
        if (!map_add(&known, hash_bytes(goal->items, goal->count * sizeof *goal->items)))
            continue;
        ARRAY_PUSH(code->sites, *goal);
        ARRAY_PUSH(code->places, lines[i]);
        *goal = (index_array){0};
    }
    for (uint32_t branch = 0; branch < program->branch_count; branch++) {
        const struct source_line line = {sources->decision_files[branch / 2],
                                         program_decision(program, branch)->line};
        if (map_find(&changed, source_line_key(line)))
            ARRAY_PUSH(code->branches, branch);
    }
    list_near(code, program, sources, &changed);
    changed_code_index(code, program);
    map_free(&changed);
    map_free(&known);
    goals_free(&goals);
}

void changed_code_index(struct changed_code *code, const struct program *program)
{
    const size_t words = bitset_words(program->branch_count);
    code->is_known = true;
    code->site_of = memory_new(program->branch_count, sizeof *code->site_of);
    code->is_changed = memory_new(words, sizeof *code->is_changed);
    code->is_near = memory_new(words, sizeof *code->is_near);
    ARRAY_EACH(site, code->sites) {
        ARRAY_EACH(branch, *site) {
            uint32_t *number = &code->site_of[*branch];
            if (!*number || code->sites.items[*number - 1].count > site->count)
                *number = (uint32_t)(site - code->sites.items) + 1;
        }
    }
    ARRAY_EACH(site, code->sites)
        for (uint32_t branch = 0; !site->count && branch < program->branch_count; branch++)
            if (!code->site_of[branch])
                code->site_of[branch] = (uint32_t)(site - code->sites.items) + 1;
    ARRAY_EACH(branch, code->branches)
        bitset_add(code->is_changed, *branch);
    ARRAY_EACH(branch, code->near)
        bitset_add(code->is_near, *branch);
}

void changed_code_free(struct changed_code *code)
{
    goals_free(&code->sites);
    ARRAY_FREE(code->branches);
    ARRAY_FREE(code->near);
    ARRAY_FREE(code->places);
    free(code->site_of);
    free(code->is_changed);
    free(code->is_near);
}
