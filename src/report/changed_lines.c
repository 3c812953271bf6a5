/* A line that is missed has no reason of its own. It has that of its blocker. */
#include "report/changed_lines.h"

#include "base/bitset.h"
#include "base/path.h"
#include "report/blockers.h"
#include "report/listing.h"
#include "report/reasons.h"
#include "store/overview.h"

struct account {
    struct report_model *report;
    const struct change *change;
    struct store *store;
    struct listing listing;
    goal_array goals;     /* For each line... */
    index_array blockers; /* ...and so is this. */
    index_array branches; /* Those on the lines. */
    struct reasons reasons;
};

static bool is_covered(const struct account *account, uint32_t branch)
{
    return bitset_has(account->report->covered, branch);
}

static enum line_state state_of(const struct account *account, struct source_line place)
{
    return listing_state(&account->listing, place.file, place.line);
}

static void find_blockers(struct account *account)
{
    struct blockers blockers;
    blockers_find(&blockers, account->report);
    for (size_t i = 0; i < account->goals.count; i++)
        ARRAY_PUSH(account->blockers,
                   state_of(account, account->change->lines.items[i].place) == LINE_RUN
                       ? NO_BLOCKER
                       : blockers_nearest(&blockers, &account->goals.items[i]));
    blockers_free(&blockers);
}

static void find_reasons(struct account *account, double seconds)
{
    const size_t words = bitset_words(account->report->program.branch_count);
    uint64_t *wanted = memory_new(words, sizeof *wanted);
    bool wants_any = false;
    ARRAY_EACH(branch, account->blockers)
        wants_any |= *branch < BEHIND_POINTER && bitset_add(wanted, *branch);
    ARRAY_EACH(branch, account->branches)
        wants_any |= !is_covered(account, *branch) && bitset_add(wanted, *branch);
    if (wants_any)
        reasons_find(&account->reasons, account->report, wanted, seconds);
    free(wanted);
}

/* JSON */

/* From the current folder, where that has the file. */
static json_t *location_json(const struct account *account, struct source_line place)
{
    const struct listed_file *listed = &account->listing.files[place.file];
    const char *here = account->report->request.here, *path = listed->file->path;
    const bool is_below = strlen(here) > 1 && path_is_within(path, here);
    char *text =
        memory_format("%s:%u", is_below ? path + strlen(here) + 1 : listed->name, place.line);
    json_t *json = json_text(text);
    free(text);
    return json;
}

static json_t *branch_location_json(const struct account *account, uint32_t branch)
{
    const struct report_model *report = account->report;
    return location_json(account,
                         (struct source_line){report->sources.decision_files[branch / 2],
                                              program_decision(&report->program, branch)->line});
}

static json_t *reason_json(const struct account *account, uint32_t branch)
{
    const struct reason_info *info = &reason_infos[account->reasons.explanations[branch].reason];
    return json_pack("{ss ss}", "reason", info->name, "why", info->label);
}

static json_t *unblocked_json(const char *reason, const char *why)
{
    return json_pack("{ss ss sn}", "reason", reason, "why", why, "blocked_at");
}

static json_t *missed_json(const struct account *account, size_t index)
{
    const uint32_t blocker = account->blockers.items[index];
    if (state_of(account, account->change->lines.items[index].place) == LINE_UNKNOWN)
        return unblocked_json("untold", "no branch tells whether it has run");
    if (blocker == BEHIND_POINTER)
        return unblocked_json("pointer", "behind a call through a pointer, which went elsewhere");
    if (blocker == NO_BLOCKER)
        return unblocked_json("uncalled", "no code that has run leads to it");
    json_t *json = reason_json(account, blocker);
    json_object_set_new(json, "blocked_at", branch_location_json(account, blocker));
    return json;
}

static void add_lines(const struct account *account, json_t *json)
{
    json_t *reached = json_array(), *missed = json_array();
    for (size_t i = 0; i < account->change->lines.count; i++) {
        const struct changed_line *line = &account->change->lines.items[i];
        const bool has_run = state_of(account, line->place) == LINE_RUN;
        json_t *entry = json_pack("{so so}", "location", location_json(account, line->place),
                                  "through", json_text(line->through));
        json_object_update_new(entry, has_run
                                          ? overview_reach(account->store, &account->goals.items[i])
                                          : missed_json(account, i));
        json_object_del(entry, "reached");
        json_array_append_new(has_run ? reached : missed, entry);
    }
    json_object_set_new(json, "total", json_count(account->change->lines.count));
    json_object_set_new(json, "covered", json_count(json_array_size(reached)));
    json_object_set_new(json, "missed", missed);
    json_object_set_new(json, "reached", reached);
}

static void add_branches(const struct account *account, json_t *json)
{
    json_t *missed = json_array();
    ARRAY_EACH(branch, account->branches) {
        if (is_covered(account, *branch))
            continue;
        json_t *entry =
            json_pack("{so so}", "location", branch_location_json(account, *branch), "column",
                      json_count(program_decision(&account->report->program, *branch)->column));
        json_object_update_new(entry, reason_json(account, *branch));
        json_array_append_new(missed, entry);
    }
    json_object_set_new(json, "branches_total", json_count(account->branches.count));
    json_object_set_new(json, "branches_covered",
                        json_count(account->branches.count - json_array_size(missed)));
    json_object_set_new(json, "missed_branches", missed);
}

static json_t *skipped_json(const struct change *change)
{
    json_t *list = json_array();
    ARRAY_EACH(part, change->skipped)
        json_array_append_new(
            list, json_pack("{so ss}", "path", json_text(part->path), "why", part->why));
    return list;
}

json_t *changed_lines_json(struct report_model *report, const struct change *change,
                           const struct changed_code *code, struct store *store, double seconds)
{
    struct account account = {report, change, store, .branches = code->branches};
    json_t *json = json_object();
    listing_init(&account.listing, report);
    goals_locate(&account.goals, &report->program, &report->sources, change->places.items,
                 change->places.count);
    find_blockers(&account);
    find_reasons(&account, seconds);
    add_lines(&account, json);
    add_branches(&account, json);
    json_object_set_new(json, "skipped", skipped_json(change));
    reasons_free(&account.reasons);
    ARRAY_FREE(account.blockers);
    goals_free(&account.goals);
    listing_free(&account.listing);
    return json;
}
