#include "unit/plan.h"

#include "unit/names.h"

#include <fnmatch.h>

static bool is_available(const struct api_function *function)
{
    return !function->obstacle && function->purpose != PURPOSE_skip;
}

/* The record of the first object that it takes; UNIT_NONE if it takes none. */
static int32_t subject_of(const struct api_function *function)
{
    ARRAY_EACH(parameter, function->parameters)
        if (parameter->rule.role == ROLE_object)
            return (int32_t)parameter->type.record;
    return UNIT_NONE;
}

/* Tidying up */

bool plan_drops_reference(const struct api_function *function)
{
    return name_has(function->name, "unref decref release");
}

/* deflateEnd is for deflateInit. To drop a reference is safer than to free. */
static size_t merit(const struct api_function *destructor, const struct api_function *maker)
{
    const size_t rank = plan_drops_reference(destructor)                       ? 3
                        : name_has(destructor->name, "*free *destroy *delete") ? 2
                                                                               : 1;
    return (size_t)((destructor->origin == ORIGIN_HELPER) == (maker->origin == ORIGIN_HELPER))
               << 24 |
           name_likeness(destructor->name, maker->name) << 16 | rank << 12 |
           (UINT8_MAX - MIN(strlen(destructor->name), UINT8_MAX));
}

static int32_t destructor_for(const struct api *api, const struct api_function *maker,
                              uint32_t record)
{
    const struct api_function *best = NULL;
    ARRAY_EACH(each, api->functions)
        if (is_available(each) && each->purpose == PURPOSE_destroys &&
            subject_of(each) == (int32_t)record &&
            (!best || merit(each, maker) > merit(best, maker)))
            best = each;
    return best ? (int32_t)(best - api->functions.items) : UNIT_NONE;
}

/* One struct may serve several families of functions, as for deflate and inflate. Each has its own
 * destructor, which then tells the objects apart. */
static int32_t family_of(const struct api *api, const struct api_function *function,
                         uint32_t record)
{
    const int32_t destructor =
        api->records.items[record].is_handle ? UNIT_NONE : destructor_for(api, function, record);
    return destructor != UNIT_NONE &&
                   name_likeness(api->functions.items[destructor].name, function->name)
               ? destructor
               : UNIT_NONE;
}

static void assign_destructors(const struct api *api, struct api_function *function)
{
    for (size_t i = 0; i <= function->parameters.count; i++) {
        struct parameter *slot = api_slot(function, i);
        const bool is_ours = slot->rule.role == ROLE_fresh;
        const bool gives = i == function->parameters.count || slot->rule.role == ROLE_out;
        slot->destructor = slot->rule.role == ROLE_object
                               ? family_of(api, function, slot->type.record)
                               : UNIT_NONE;
        if (slot->rule.is_borrowed || slot->type.is_const ||
            !(is_ours || (gives && slot->type.depth)))
            continue;
        slot->destructor = destructor_for(api, function, api_made_by(function, i));
        if (slot->destructor == UNIT_NONE && !is_ours)
            slot->destructor = destructor_for(api, function, UNIT_BLOCK);
    }
}

static void assign_describers(struct api *api)
{
    ARRAY_EACH(record, api->records)
        record->describer = UNIT_NONE;
    for (size_t i = api->functions.count; i-- > 0;) {
        const struct api_function *function = &api->functions.items[i];
        if (is_available(function) && function->purpose == PURPOSE_describes &&
            subject_of(function) > UNIT_BLOCK)
            api->records.items[subject_of(function)].describer = (int32_t)i;
    }
}

/* Choosing */

/* NULL if all its objects can be made. */
static const struct parameter *first_lacking(const struct api_function *function,
                                             const bool *is_made)
{
    ARRAY_EACH(parameter, function->parameters)
        if (parameter->rule.role == ROLE_object && !is_made[parameter->type.record])
            return parameter;
    return NULL;
}

static bool mark_made(const struct api_function *function, bool *is_made)
{
    bool is_more = false;
    for (size_t i = 0; i <= function->parameters.count; i++) {
        is_more |= !is_made[api_made_by(function, i)];
        is_made[api_made_by(function, i)] = true;
    }
    return is_more;
}

static bool takes_void(const struct api_function *function)
{
    ARRAY_EACH(parameter, function->parameters)
        if (parameter->type.base == BASE_void)
            return true;
    return false;
}

static char *reason_against(const struct api_function *function, const bool *is_made)
{
    const struct parameter *lacking = first_lacking(function, is_made);
    if (function->obstacle)
        return memory_format("%s", function->obstacle);
    if (function->purpose == PURPOSE_skip)
        return memory_format("its rule is skip%s",
                             takes_void(function) ? ", since it takes a bare void *" : "");
    return lacking
               ? memory_format("nothing that can be called makes a %s", lacking->type.base_spelling)
               : NULL;
}

static void find_reasons(struct api *api)
{
    bool *is_made = memory_new(api->records.count, sizeof *is_made);
    is_made[UNIT_BLOCK] = true;
    for (bool is_more = true; is_more;) {
        is_more = false;
        ARRAY_EACH(function, api->functions)
            if (is_available(function) && !first_lacking(function, is_made))
                is_more |= mark_made(function, is_made);
    }
    ARRAY_EACH(function, api->functions) {
        free(function->why_not);
        function->why_not = reason_against(function, is_made);
    }
    free(is_made);
}

static bool serves(const struct api_function *function, const bool *is_needed)
{
    for (size_t i = 0; i <= function->parameters.count; i++)
        if (api_made_by(function, i) && is_needed[api_made_by(function, i)])
            return true;
    return function->origin == ORIGIN_FEEDER && is_needed[subject_of(function)];
}

/* The targets, and whatever makes what a chosen function takes. */
static void choose(struct api *api)
{
    bool *is_needed = memory_new(api->records.count, sizeof *is_needed);
    ARRAY_EACH(function, api->functions)
        function->is_chosen = false;
    for (bool is_more = true; is_more;) {
        is_more = false;
        ARRAY_EACH(function, api->functions) {
            if (function->is_chosen || function->why_not ||
                !(function->is_target || serves(function, is_needed)))
                continue;
            is_more = function->is_chosen = true;
            ARRAY_EACH(parameter, function->parameters)
                is_needed[parameter->type.record] |= parameter->rule.role == ROLE_object;
        }
    }
    free(is_needed);
}

static bool mark_targets(struct api *api, const char *const *patterns, size_t count,
                         struct error *err)
{
    ARRAY_EACH(function, api->functions)
        function->is_target = !count && function->origin == ORIGIN_HEADER;
    for (size_t i = 0; i < count; i++) {
        bool matches = false;
        ARRAY_EACH(function, api->functions)
            if (function->origin == ORIGIN_HEADER && fnmatch(patterns[i], function->name, 0) == 0)
                matches = function->is_target = true;
        if (!matches)
            return FAIL(err, "--function %s: the headers declare no such function", patterns[i]);
    }
    return true;
}

bool plan_calls(struct api *api, const char *const *patterns, size_t count, struct error *err)
{
    if (!mark_targets(api, patterns, count, err))
        return false;
    ARRAY_EACH(function, api->functions)
        assign_destructors(api, function);
    assign_describers(api);
    find_reasons(api);
    choose(api);
    const struct api_function *example = NULL;
    ARRAY_EACH(function, api->functions) {
        if (function->is_target && function->is_chosen)
            return true;
        example = function->is_target && !example ? function : example;
    }
    return example ? FAIL(err, "no function can be called; %s, for one, is left out because %s",
                          example->name, example->why_not)
                   : FAIL(err, "the headers declare no function; those of system headers that they "
                               "include do not count");
}
