/* Constraints and candidates are quick to rebuild, and the list of all branches taken, often the
 * largest part of a trace, is of no use to the solver. So those are kept only on request. */
#include "search/shelf.h"

struct shelved {
    struct trace trace;
    uint64_t seed;
    size_t size; /* What it takes of the budget; 0 if only the input is kept. */
};

/* Leaves no spare room in an array that was empty. */
#define COPY(to, from) ARRAY_ASSIGN(to, (from).items, (from).count)

static size_t kept_size(const struct shelf *shelf, const struct trace *trace)
{
    const size_t branches = shelf->keeps_branches ? trace->path.count + trace->covered.count : 0;
    return trace->nodes.count * sizeof(struct node) + trace->tables.count +
           trace->conditions.count * sizeof(struct condition) + branches * sizeof(uint32_t);
}

static void copy_kept(const struct shelf *shelf, struct trace *to, const struct trace *from)
{
    COPY(to->nodes, from->nodes);
    COPY(to->tables, from->tables);
    COPY(to->conditions, from->conditions);
    if (shelf->keeps_branches) {
        COPY(to->path, from->path);
        COPY(to->covered, from->covered);
        COPY(to->counts, from->counts);
    }
}

void shelf_init(struct shelf *shelf, struct state *state, size_t budget)
{
    *shelf = (struct shelf){.state = state, .room = budget};
}

void shelf_free(struct shelf *shelf)
{
    path_free(&shelf->path);
}

struct shelved *shelf_put(struct shelf *shelf, const struct path *path)
{
    struct shelved *item = memory_new(1, sizeof *item);
    item->seed = path->seed;
    COPY(item->trace.input, path->trace.input);
    if (kept_size(shelf, &path->trace) <= shelf->room) {
        item->size = kept_size(shelf, &path->trace);
        shelf->room -= item->size;
        copy_kept(shelf, &item->trace, &path->trace);
    }
    return item;
}

void shelf_drop(struct shelf *shelf, struct shelved *item)
{
    if (shelf->fetched == item)
        shelf->fetched = NULL;
    shelf->room += item->size;
    trace_free(&item->trace);
    free(item);
}

const byte_array *shelf_input(const struct shelved *item)
{
    return &item->trace.input;
}

const struct path *shelf_fetch(struct shelf *shelf, const struct shelved *item)
{
    struct path *path = &shelf->path;
    if (shelf->fetched == item)
        return path;
    shelf->fetched = item;
    if (!item->size) {
        state_trace(shelf->state, &item->trace.input, item->seed, path);
        return path;
    }
    COPY(path->trace.input, item->trace.input);
    copy_kept(shelf, &path->trace, &item->trace);
    path->seed = item->seed;
    state_build_path(shelf->state, path);
    return path;
}

void shelf_take(struct shelf *shelf, const struct shelved *item, struct path *path)
{
    shelf_fetch(shelf, item);
    path_swap(&shelf->path, path);
    shelf->fetched = NULL;
}
