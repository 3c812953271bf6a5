/* A trace does not say where calls begin and end. To follow it along the CFG, its branches are read
 * in turn, and those that are no successor of the last step are taken to be inside a call. */
#include "search/baselines/cfg_distance.h"

enum {
    MAX_LOOK_AHEAD = 4096,
    /* An uncovered hidden branch is no coverage in itself, but there is likely some behind it. */
    HIDDEN_DISTANCE = 1,
};

struct course {
    struct cfg_distance *distances;
    index_array *shortcuts;
    uint32_t branch; /* The last step. The walk holds its successors. */
    uint32_t looks;  /* How many more branches may be read; 0 once the path has strayed. */
};

void cfg_distance_init(struct cfg_distance *distances, const struct coverage *coverage)
{
    *distances = (struct cfg_distance){
        .coverage = coverage,
        .steps = memory_new(coverage->program->branch_count, sizeof *distances->steps),
    };
    cfg_walk_init(&distances->walk, &coverage->program->cfg);
}

void cfg_distance_free(struct cfg_distance *distances)
{
    cfg_walk_free(&distances->walk);
    ARRAY_FREE(distances->uncovered);
    free(distances->steps);
}

void cfg_distance_renew(struct cfg_distance *distances)
{
    distances->uncovered.count = 0;
    for (uint32_t branch = 0; branch < distances->coverage->program->branch_count; branch++)
        if (!coverage_has(distances->coverage, branch))
            ARRAY_PUSH(distances->uncovered, branch);
    cfg_distances(&distances->walk, &distances->uncovered, distances->steps);
}

uint32_t cfg_distance_of(const struct cfg_distance *distances, uint32_t branch)
{
    if (branch < distances->coverage->program->branch_count)
        return distances->steps[branch];
    return coverage_has(distances->coverage, branch) ? CFG_FAR : HIDDEN_DISTANCE;
}

static void step_to(struct course *course, uint32_t branch)
{
    course->branch = branch;
    cfg_walk_from(&course->distances->walk, branch, DIRECTION_FORWARD, 1);
}

static void read_branch(struct course *course, uint32_t branch, uint32_t candidate)
{
    const struct cfg_distance *distances = course->distances;
    const struct program *program = distances->coverage->program;
    if (!course->looks)
        return;
    course->looks--;
    if (!cfg_walk_came_to(&distances->walk, branch))
        return;
    const uint32_t distance = distances->steps[course->branch];
    if (candidate != NO_CANDIDATE && distances->steps[branch_opposite(branch)] < distance)
        ARRAY_PUSH(*course->shortcuts, candidate);
    if (distances->steps[branch] < distance)
        step_to(course, branch);
    else if (program_decision(program, branch)->function ==
             program_decision(program, course->branch)->function)
        course->looks = 0;
}

static void read_concrete(struct course *course, uint32_t last)
{
    const struct program *program = course->distances->coverage->program;
    for (uint32_t test = program_first_test(program, last); test <= (last | 1); test += 2)
        read_branch(course, MIN(test, last), NO_CANDIDATE);
}

void cfg_distance_follow(struct cfg_distance *distances, const struct path *path, uint32_t turn,
                         index_array *shortcuts)
{
    const uint32_t own_count = distances->coverage->program->branch_count;
    shortcuts->count = 0;
    if (path_branch(path, turn) >= own_count)
        return;
    struct course course = {
        .distances = distances, .shortcuts = shortcuts, .looks = MAX_LOOK_AHEAD};
    step_to(&course, path_branch(path, turn));
    size_t unread = (size_t)path_condition(path, turn)->position + 1;
    for (uint32_t i = turn + 1; i < path_length(path) && course.looks; i++) {
        if (path_branch(path, i) >= own_count)
            continue;
        const size_t position = path_condition(path, i)->position;
        for (; unread < MIN(position, path->trace.path.count) && course.looks; unread++)
            read_concrete(&course, path->trace.path.items[unread]);
        read_branch(&course, path_branch(path, i), i);
        unread = position + 1;
    }
}
