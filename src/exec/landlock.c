#include "exec/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Ubuntu 22.04's headers end at version 1, so what came later is spelled out. */
enum { ACCESS_REFER = 1 << 13, ACCESS_TRUNCATE = 1 << 14 };
enum { SCOPE_ABSTRACT_SOCKET = 1 << 0, SCOPE_SIGNAL = 1 << 1 };

struct ruleset {
    uint64_t files, network, scopes;
};

static const uint64_t file_changes = LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE;
static const uint64_t device_making = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

int32_t landlock_version(void)
{
    const int64_t version =
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return version < 0 ? 0 : (int32_t)version;
}

static uint64_t changes_known(int32_t version)
{
    return LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
           LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
           LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
           LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM | device_making |
           (version >= 2 ? ACCESS_REFER : 0) |
           (version >= LANDLOCK_WITH_TRUNCATION ? ACCESS_TRUNCATE : 0);
}

static bool allow(int rules, const char *path, uint64_t changes)
{
    struct landlock_path_beneath_attr rule = {.parent_fd = open(path, O_PATH | O_CLOEXEC)};
    struct stat status;
    if (rule.parent_fd < 0 || fstat(rule.parent_fd, &status) != 0)
        return false;
    rule.allowed_access = changes & (S_ISDIR(status.st_mode) ? ~device_making : file_changes);
    return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 &&
           close(rule.parent_fd) == 0;
}

bool landlock_confine(const char *const *writable)
{
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", NULL};
    const int32_t version = landlock_version();
    const struct ruleset ruleset = {
        .files = changes_known(version),
        .scopes = version >= LANDLOCK_WITH_SIGNALS ? SCOPE_ABSTRACT_SOCKET | SCOPE_SIGNAL : 0,
    };
    const int rules = (int)syscall(SYS_landlock_create_ruleset, &ruleset, sizeof ruleset, 0);
    bool ok = rules >= 0;
    for (const char *const *path = writable; ok && *path; path++)
        ok = allow(rules, *path, ruleset.files);
    for (const char *const *device = devices; ok && *device; device++)
        allow(rules, *device, ruleset.files);
    return ok && syscall(SYS_landlock_restrict_self, rules, 0) == 0 && close(rules) == 0;
}
