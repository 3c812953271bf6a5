#include "exec/confinement.h"

#include "exec/landlock.h"
#include "exec/namespaces.h"
#include "exec/syscalls.h"

#include <errno.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* PATHSMITH_WITHOUT names mechanisms to do without, to see how things go on a kernel that lacks
 * them. */
static bool is_wanted(const char *mechanism)
{
    const char *unwanted = getenv("PATHSMITH_WITHOUT");
    return !unwanted || !strstr(unwanted, mechanism);
}

static struct confinement available(void)
{
    const bool has_namespaces = is_wanted("namespaces") && namespaces_available();
    return (struct confinement){true, has_namespaces, has_namespaces && is_wanted("overlays"),
                                is_wanted("landlock") ? landlock_version() : 0};
}

struct confinement confinement_for(const struct command *command)
{
    return command->unconfined ? (struct confinement){0} : available();
}

static struct syscalls_guarded guarded_by(struct confinement confinement)
{
    return (struct syscalls_guarded){
        .files = confinement.has_namespaces || confinement.landlock,
        .truncation =
            confinement.has_namespaces || confinement.landlock >= LANDLOCK_WITH_TRUNCATION,
        .signals = confinement.has_namespaces || confinement.landlock >= LANDLOCK_WITH_SIGNALS,
        .tracing = confinement.has_namespaces || confinement.landlock,
    };
}

const char *confinement_gaps(void)
{
    const struct confinement confinement = available();
    const struct syscalls_guarded guarded = guarded_by(confinement);
    if (!guarded.files)
        return "this system has neither namespaces nor Landlock: the program can write no file at "
               "all, can still signal your other processes, and is not checked for leaks";
    if (!confinement.landlock)
        return "this kernel has no Landlock: the program can write to the devices and pipes that "
               "you can";
    if (!guarded.signals)
        return "this system has no namespaces and an old Landlock: the program can still signal "
               "your other processes";
    return NULL;
}

/* Root keeps the right to read everything, and no other. In a container it may have that only along
 * with the right to write, which the other mechanisms then deny. */
static bool drop_privileges(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, sets) != 0)
        return false;
    const uint32_t had = geteuid() == 0 ? sets[0].permitted : 0;
    const uint32_t kept =
        had & 1u << (had >> CAP_DAC_READ_SEARCH & 1 ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE);
    /* Or exec would try to give them back, and in refusing turn address randomisation on again. */
    for (uint32_t capability = 0; capability < 64; capability++)
        if (!((uint64_t)kept >> capability & 1))
            prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
    const struct __user_cap_data_struct fewer[_LINUX_CAPABILITY_U32S_3] = {{kept, kept, 0}};
    return syscall(SYS_capset, &header, fewer) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

static bool lower_limit(__rlimit_resource_t resource, rlim_t most)
{
    return setrlimit(resource, &(struct rlimit){most, most}) == 0 || errno == EPERM;
}

/* Only in a namespace of its own does the limit on threads count the program's alone. It backs up
 * the watchdog, and root is exempt from it. */
static bool set_limits(struct confinement confinement)
{
    return lower_limit(RLIMIT_FSIZE, MAX_FILE_SIZE) &&
           (!confinement.has_namespaces || !namespaces_have_own_user() ||
            lower_limit(RLIMIT_NPROC, 2 * MAX_THREADS));
}

static bool failed(struct error *err, const char *step)
{
    return FAIL(err, "cannot confine the program (%s: %s); --unconfined runs it without", step,
                strerror(errno));
}

bool confinement_mount(struct confinement confinement, struct scratch *scratch, int32_t socket,
                       struct error *err)
{
    struct view *view = &scratch->view;
    return !confinement.has_namespaces ||
           (view_mount(view, scratch->work, scratch->store) &&
            (!view->overlays.count || overlays_send(&view->overlays, socket))) ||
           failed(err, "mounts");
}

static bool restrict_files(const struct scratch *scratch)
{
    const struct view *view = &scratch->view;
    ARRAY(const char *) writable = {0};
    ARRAY_PUSH(writable, scratch->temporary);
    ARRAY_EACH(path, view->allowed)
        if (access(*path, F_OK) == 0)
            ARRAY_PUSH(writable, *path);
    for (uint32_t i = 0; i < view->overlays.count; i++)
        if (view->overlays.items[i].is_mounted)
            ARRAY_PUSH(writable, view->overlays.items[i].place);
    ARRAY_PUSH(writable, NULL);
    const bool ok = landlock_confine(writable.items);
    ARRAY_FREE(writable);
    return ok;
}

bool confinement_apply(struct confinement confinement, const struct scratch *scratch,
                       struct error *err)
{
    if (chdir(scratch->current) != 0)
        return failed(err, "scratch folder");
    if (!confinement.is_on)
        return true;
    if (!set_limits(confinement))
        return failed(err, "limits");
    if (!drop_privileges())
        return failed(err, "privileges");
    if (confinement.landlock && !restrict_files(scratch))
        return failed(err, "Landlock");
    struct syscalls_guarded guarded = guarded_by(confinement);
    /* In the other views a real file's mode cannot be set, and pretending is the nearest thing. */
    guarded.modes = confinement.has_namespaces &&
                    (scratch->view.kind == VIEW_OVERLAY || scratch->view.kind == VIEW_REAL);
    return syscalls_confine(guarded) || failed(err, "seccomp");
}
