/* The first tunnel to each rank carries a setup, and brings back a struct error that is empty if
 * all is well. The setup has the random seed, the initial inputs, the user's tokens, the
 * changed code and the environment, so that a trial is the same on any rank, and a rank needs no
 * file but the program's own.
 *
 * `run` may add to the initial inputs once it has opened its folder: the tests that it resumes
 * from, and earlier findings. A second tunnel carries the new list. */
#include "cli/ranks.h"

#include "base/hash.h"
#include "base/process.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "exec/confinement.h"
#include "pool/connection.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { OTHER_FILES = 256 };   /* Rank 0 has these open, and a socket for each worker. */
#define OWN_VARIABLE "TMPDIR" /* It names a folder of one machine. */
#define INTERRUPTED "interrupted before the campaign began"
enum { PATIENCE_MILLISECONDS = 100 }; /* Between two looks for Ctrl-C. */

/* The inputs follow it, then the tokens, the change's lists and sites, and the variables, each as
 * a 64-bit size and that many bytes. */
struct rank_setup {
    uint64_t size;  /* Of it all. */
    uint64_t build; /* These two stay first, whatever a later version adds. */
    uint64_t words, program, random_seed;
    uint64_t input_count, token_count, site_count, variable_count;
    bool has_change;
    bool has_warned; /* Of gaps in its confinement. A thousand ranks need not. */
};

/* The inputs follow it likewise. With none, the rank keeps those that it has. */
struct rank_update {
    uint64_t size, input_count;
};

static bool is_launchers(const char *variable)
{
    static const char *const prefixes[] = {"OMPI_", "PMIX_", "PMI_"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

bool ranks_join(struct cluster *cluster, struct error *err)
{
    if (!cluster_join(cluster, err))
        return false;
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if (!is_launchers(*variable))
            *kept++ = *variable;
    *kept = NULL;
    return true;
}

static uint64_t hash_build(void)
{
    byte_array bytes = {0};
    struct error ignored; /* Without /proc there would be no MPI proxy. */
    file_read("/proc/self/exe", &bytes, &ignored);
    const uint64_t hash = hash_bytes(bytes.items, bytes.count);
    ARRAY_FREE(bytes);
    return hash;
}

static uint64_t hash_words(const char *const *words)
{
    uint64_t hash = 0;
    for (; *words; words++)
        hash = hash_combine(hash, hash_bytes(*words, strlen(*words)));
    return hash;
}

static void put_item(byte_array *bytes, const void *item, uint64_t size)
{
    connection_append(bytes, &size, sizeof size);
    connection_append(bytes, item, size);
}

static void put_inputs(byte_array *bytes, const struct subject *subject)
{
    ARRAY_EACH(input, subject->initial)
        put_item(bytes, input->items, input->count);
}

static void put_branches(byte_array *bytes, const index_array *branches)
{
    put_item(bytes, branches->items, branches->count * sizeof *branches->items);
}

static void compose(byte_array *bytes, const struct options *options, const struct subject *subject)
{
    const struct dictionary *tokens = &subject->program.user_tokens;
    struct rank_setup setup = {.build = hash_build(),
                               .words = hash_words(options->words),
                               .program = subject->program.hash,
                               .random_seed = options->random_seed,
                               .input_count = subject->initial.count,
                               .token_count = dictionary_count(tokens),
                               .site_count = subject->change.sites.count,
                               .has_change = subject->change.is_known,
                               .has_warned = confinement_gaps() != NULL};
    connection_append(bytes, &setup, sizeof setup);
    put_inputs(bytes, subject);
    for (size_t i = 0; i < setup.token_count; i++)
        put_item(bytes, dictionary_token(tokens, i).bytes, dictionary_token(tokens, i).size);
    put_branches(bytes, &subject->change.branches);
    put_branches(bytes, &subject->change.near);
    ARRAY_EACH(site, subject->change.sites)
        put_branches(bytes, site);
    for (char **variable = environ; *variable; variable++, setup.variable_count++)
        put_item(bytes, *variable, strlen(*variable) + 1);
    setup.size = bytes->count;
    memcpy(bytes->items, &setup, sizeof setup);
}

/* A rank that is gone is noticed when it fails to answer. */
static bool tell(int tunnel, const byte_array *bytes, struct error *err)
{
    for (size_t done = 0; done < bytes->count;) {
        poll(&(struct pollfd){tunnel, POLLOUT, 0}, 1, PATIENCE_MILLISECONDS);
        if (terminal_interrupted())
            return FAIL(err, INTERRUPTED);
        done += connection_send_part(tunnel, bytes->items + done, bytes->count - done);
    }
    return true;
}

/* Receives until there are `size` bytes. */
static bool await(int tunnel, byte_array *bytes, size_t size, struct error *err)
{
    while (bytes->count < size) {
        poll(&(struct pollfd){tunnel, POLLIN, 0}, 1, PATIENCE_MILLISECONDS);
        if (terminal_interrupted())
            return FAIL(err, INTERRUPTED);
        if (!connection_receive(tunnel, bytes, false))
            return FAIL(err, CLUSTER_LOST);
    }
    return true;
}

/* A setup or an update. Each starts with its size, and has a word more at least. */
static bool await_whole(int tunnel, byte_array *bytes, struct error *err)
{
    return await(tunnel, bytes, 2 * sizeof(uint64_t), err) &&
           await(tunnel, bytes, *(const uint64_t *)(void *)bytes->items, err);
}

static bool hear_verdict(int tunnel, size_t rank, struct error *err)
{
    byte_array bytes = {0};
    const bool ok = await(tunnel, &bytes, sizeof *err, err) &&
                    (!bytes.items[0] || FAIL(err, "rank %zu, %s", rank, (char *)bytes.items));
    ARRAY_FREE(bytes);
    return ok;
}

bool ranks_brief(const struct cluster *cluster, const struct options *options,
                 const struct subject *subject, struct error *err)
{
    byte_array bytes = {0};
    ARRAY(int) tunnels = {0};
    bool ok = true;
    process_allow_files((uint64_t)cluster->size * MAX(options->jobs, 1) + OTHER_FILES);
    compose(&bytes, options, subject);
    for (uint32_t rank = 1; ok && rank < cluster->size; rank++) {
        const int tunnel = cluster_connect(cluster, rank, err);
        ok = tunnel >= 0 && tell(tunnel, &bytes, err);
        if (tunnel >= 0)
            ARRAY_PUSH(tunnels, tunnel);
    }
    for (size_t i = 0; i < tunnels.count; i++) {
        ok = ok && hear_verdict(tunnels.items[i], i + 1, err);
        close(tunnels.items[i]);
    }
    ARRAY_FREE(tunnels);
    ARRAY_FREE(bytes);
    return ok;
}

bool ranks_update(const struct cluster *cluster, const struct subject *subject, bool is_unchanged,
                  struct error *err)
{
    byte_array bytes = {0};
    struct rank_update update = {.input_count = is_unchanged ? 0 : subject->initial.count};
    connection_append(&bytes, &update, sizeof update);
    if (!is_unchanged)
        put_inputs(&bytes, subject);
    update.size = bytes.count;
    memcpy(bytes.items, &update, sizeof update);
    bool ok = true;
    for (uint32_t rank = 1; ok && rank < cluster->size; rank++) {
        const int tunnel = cluster_connect(cluster, rank, err);
        ok = tunnel >= 0 && tell(tunnel, &bytes, err);
        if (tunnel >= 0)
            close(tunnel);
    }
    ARRAY_FREE(bytes);
    return ok;
}

/* The result points into the setup. */
static byte_array take_item(uint8_t **cursor)
{
    uint64_t size;
    memcpy(&size, *cursor, sizeof size);
    const byte_array item = {*cursor + sizeof size, .count = size};
    *cursor = item.items + size;
    return item;
}

static void take_inputs(uint8_t **cursor, uint64_t count, struct subject *subject)
{
    ARRAY_EACH(input, subject->initial)
        ARRAY_FREE(*input);
    subject->initial.count = 0;
    while (count--) {
        const byte_array item = take_item(cursor);
        struct input input = {0};
        ARRAY_ASSIGN(input, item.items, item.count);
        ARRAY_PUSH(subject->initial, input);
    }
}

static index_array take_branches(uint8_t **cursor)
{
    const byte_array item = take_item(cursor);
    index_array branches = {0};
    ARRAY_ASSIGN(branches, item.items, item.count / sizeof *branches.items);
    return branches;
}

static void take_environment(uint8_t *cursor, uint64_t count)
{
    const char *own = getenv(OWN_VARIABLE);
    char *kept = own ? memory_format("%s", own) : NULL;
    clearenv();
    while (count--) {
        char *name = (char *)take_item(&cursor).items, *equals = strchr(name, '=');
        if (equals) {
            *equals = 0;
            setenv(name, equals + 1, false);
        }
    }
    if (kept)
        setenv(OWN_VARIABLE, kept, true);
    else
        unsetenv(OWN_VARIABLE);
    free(kept);
}

static bool follow(const byte_array *bytes, struct options *options, struct subject *subject,
                   struct error *err)
{
    const struct rank_setup *setup = (const void *)bytes->items;
    if (setup->build != hash_build())
        return FAIL(err, "its pathsmith is not that of rank 0; install one build on all machines");
    if (setup->words != hash_words(options->words))
        return FAIL(err, "its command is not that of rank 0; give all ranks the same");
    uint8_t *cursor = bytes->items + sizeof *setup;
    take_inputs(&cursor, setup->input_count, subject);
    struct dictionary tokens = {0};
    for (uint64_t i = 0; i < setup->token_count; i++) {
        const byte_array item = take_item(&cursor);
        dictionary_add(&tokens, item.items, item.count);
    }
    subject->change.branches = take_branches(&cursor);
    subject->change.near = take_branches(&cursor);
    for (uint64_t i = 0; i < setup->site_count; i++)
        ARRAY_PUSH(subject->change.sites, take_branches(&cursor));
    take_environment(cursor, setup->variable_count);
    options->random_seed = setup->random_seed;
    options->initial.count = 0;
    if (!setup->has_warned)
        setup_warn_of_gaps(options);
    const bool ok = setup_subject(subject, options, err);
    if (ok)
        SWAP(subject->program.user_tokens, tokens);
    dictionary_free(&tokens);
    if (ok && subject->program.hash != setup->program)
        return FAIL(err,
                    "its %s has other code than that of rank 0; copy one build to all machines",
                    options->program[0]);
    if (ok && setup->has_change)
        changed_code_index(&subject->change, &subject->program);
    return ok;
}

static void give_verdict(int tunnel, struct options *options, struct subject *subject)
{
    byte_array bytes = {0};
    struct error verdict = {0};
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    if (await_whole(tunnel, &bytes, &verdict) && follow(&bytes, options, subject, &verdict)) {
        verdict = (struct error){0};
    } else {
        error_set(&verdict, "on %s: %s", host, verdict.message);
    }
    connection_send(tunnel, &(byte_array){(uint8_t *)&verdict, .count = sizeof verdict});
    close(tunnel);
    ARRAY_FREE(bytes);
}

/* One that is cut short is ignored: rank 0 is then ending the job. */
static void take_update(int tunnel, struct subject *subject)
{
    byte_array bytes = {0};
    struct error ignored;
    if (await_whole(tunnel, &bytes, &ignored)) {
        const struct rank_update *update = (const void *)bytes.items;
        if (update->input_count)
            take_inputs(&(uint8_t *){bytes.items + sizeof *update}, update->input_count, subject);
    }
    close(tunnel);
    ARRAY_FREE(bytes);
}

static bool lend_workers(const struct cluster *cluster, const struct options *options,
                         struct subject *subject, struct error *err)
{
    if (options->verb == VERB_run) {
        int tunnel;
        if (!cluster_answer(cluster, &tunnel, err))
            return false;
        if (tunnel < 0)
            return true;
        take_update(tunnel, subject);
    }
    return cluster_lend_workers(cluster, subject, err);
}

bool ranks_serve(const struct cluster *cluster, struct options *options, struct error *err)
{
    /* Launchers pass these on to all ranks. Rank 0 then winds the job down, and needs the rest. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    int tunnel;
    if (!cluster_answer(cluster, &tunnel, err))
        return false;
    if (tunnel < 0)
        return true;
    struct subject subject = {0};
    give_verdict(tunnel, options, &subject);
    const bool ok = lend_workers(cluster, options, &subject, err);
    setup_free(&subject);
    return ok;
}
