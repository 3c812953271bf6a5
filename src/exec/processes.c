#include "exec/processes.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct process {
    pid_t pid, parent;
    uint32_t threads;
    uint64_t resident_pages;
    uint64_t reaped_ticks; /* The CPU time of the children that it has waited for. */
};

typedef ARRAY(struct process) process_array;

static bool describe(pid_t pid, struct process *process)
{
    enum { PARENT = 4, REAPED_USER = 16, REAPED_SYSTEM = 17, THREADS = 20, RESIDENT = 24 };
    char *path = memory_format("/proc/%d/stat", pid);
    byte_array text = {0};
    struct error ignored;
    /* The second field is the name, in brackets, and may hold anything. */
    const char *field =
        file_read(path, &text, &ignored) ? strrchr((const char *)text.items, ')') : NULL;
    *process = (struct process){.pid = pid};
    for (uint32_t number = 3; field && number <= RESIDENT && (field = strchr(field + 1, ' '));
         number++) {
        if (number == PARENT)
            process->parent = (pid_t)strtol(field, NULL, 10);
        else if (number == THREADS)
            process->threads = (uint32_t)strtoul(field, NULL, 10);
        else if (number == RESIDENT)
            process->resident_pages = strtoull(field, NULL, 10);
        else if (number == REAPED_USER || number == REAPED_SYSTEM)
            process->reaped_ticks += strtoull(field, NULL, 10);
    }
    ARRAY_FREE(text);
    free(path);
    return field != NULL;
}

static process_array list_all(void)
{
    process_array all = {0};
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        struct process process;
        if (pid > 0 && describe(pid, &process))
            ARRAY_PUSH(all, process);
    }
    if (folder)
        closedir(folder);
    return all;
}

/* The whole group goes at once, however fast it forks. It lies in a session that the program made.
 */
static bool kill_child(pid_t child)
{
    const pid_t group = getpgid(child);
    if (group > 1 && getsid(child) != getsid(0))
        kill(-group, SIGKILL);
    return kill(child, SIGKILL) == 0;
}

/* Only our own children are signalled: their ids cannot be reused until we reap them. Their
 * children then become ours. */
void processes_end_all(void)
{
    while (waitpid(-1, NULL, WNOHANG | __WALL) >= 0) {
        process_array all = list_all();
        size_t killed = 0;
        ARRAY_EACH(process, all)
            killed += process->parent == getpid() && kill_child(process->pid);
        ARRAY_FREE(all);
        if (!killed)
            return;
        while (killed--)
            waitpid(-1, NULL, __WALL);
    }
}

/* `root` comes first. */
static process_array list_tree(pid_t root)
{
    process_array all = list_all(), tree = {0};
    ARRAY_EACH(process, all)
        if (process->pid == root)
            ARRAY_PUSH(tree, *process);
    for (size_t i = 0; i < MIN(tree.count, all.count); i++)
        ARRAY_EACH(process, all)
            if (process->parent == tree.items[i].pid)
                ARRAY_PUSH(tree, *process);
    ARRAY_FREE(all);
    return tree;
}

double processes_cpu_seconds(pid_t root)
{
    process_array tree = list_tree(root);
    double seconds = 0;
    ARRAY_EACH(process, tree) {
        clockid_t clock;
        seconds += (double)process->reaped_ticks / (double)sysconf(_SC_CLK_TCK);
        if (clock_getcpuclockid(process->pid, &clock) == 0)
            seconds += clock_read(clock);
    }
    ARRAY_FREE(tree);
    return seconds;
}

static uint64_t nameless_bytes(pid_t pid, struct map *counted)
{
    char *path = memory_format("/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    uint64_t bytes = 0;
    struct stat file;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (fstatat(dirfd(folder), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode) &&
            file.st_nlink == 0 && map_add(counted, file.st_ino))
            bytes += (uint64_t)file.st_blocks * S_BLKSIZE;
    if (folder)
        closedir(folder);
    free(path);
    return bytes;
}

struct resource_usage processes_usage(pid_t root)
{
    process_array tree = list_tree(root);
    struct resource_usage usage = {0};
    struct map counted = {0};
    for (size_t i = 1; i < tree.count; i++) {
        usage.threads += tree.items[i].threads;
        usage.resident_bytes =
            MAX(usage.resident_bytes, tree.items[i].resident_pages * (uint64_t)getpagesize());
        usage.nameless_bytes += nameless_bytes(tree.items[i].pid, &counted);
    }
    map_free(&counted);
    ARRAY_FREE(tree);
    return usage;
}

static void append_mappings(pid_t pid, byte_array *text)
{
    char *path = memory_format("/proc/%d/maps", pid);
    byte_array own = {0};
    if (file_read(path, &own, &(struct error){0}))
        ARRAY_EACH(byte, own)
            ARRAY_PUSH(*text, *byte);
    ARRAY_FREE(own);
    free(path);
}

/* The first process of a namespace is a copy of ours, and stays in the session of `root`. */
void processes_mappings(pid_t root, byte_array *text)
{
    process_array tree = list_tree(root);
    for (size_t i = 1; i < tree.count; i++)
        if (getsid(tree.items[i].pid) != root)
            append_mappings(tree.items[i].pid, text);
    ARRAY_FREE(tree);
}
