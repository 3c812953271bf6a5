#include "exec/environment.h"

#include "base/process.h"
#include "protocol/failures.h"
#include "protocol/peer.h"

#include <inttypes.h>
#include <unistd.h>

// clang-format off
const char *const environment_inherited[] = {
    "PATH", "HOME", "GCOV_PREFIX", "GCOV_PREFIX_STRIP", "LLVM_PROFILE_FILE",
    "LD_LIBRARY_PATH", "LD_PRELOAD",
    "LANG", "LANGUAGE", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY",
    "LC_NUMERIC", "LC_TIME", "LOCPATH", "TZ",
    "ASAN_SYMBOLIZER_PATH", NULL,
};
// clang-format on

static const char *const sanitizers[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS",
                                         "LSAN_OPTIONS", "TSAN_OPTIONS"};

void environment_set(string_array *environment, char *entry)
{
    const size_t length = strcspn(entry, "=") + 1;
    ARRAY_EACH(known, *environment) {
        if (strncmp(*known, entry, length) == 0) {
            free(entry);
            return;
        }
    }
    ARRAY_PUSH(*environment, entry);
}

static const char *value_of(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

bool environment_asks_sanitizers(const char *option)
{
    for (size_t i = 0; i < LENGTH(sanitizers); i++)
        if (strstr(value_of(sanitizers[i]), option))
            return true;
    return false;
}

/* Triage asks LeakSanitizer, in a replay. Any other replay has it only if the user says so. */
static const char *option_for_leaks(const struct command *command, bool is_traced)
{
    return !is_traced && (command->seeks_leaks || environment_asks_sanitizers("detect_leaks"))
               ? ""
               : "detect_leaks=0:";
}

/* These leave what is detected as it is. AddressSanitizer would unwind and store the stack of each
 * allocation, release memory by the clock, and clear the poison of the signal stack by mapping it
 * again before each exit or longjmp. */
static const char *options_for_speed(const struct command *command, bool is_traced)
{
    if (!is_traced || command->is_examined)
        return "";
    return "malloc_context_size=1:allocator_release_to_os_interval_ms=-1:"
           "clear_shadow_mmap_threshold=262144:";
}

/* The libraries to preload, or NULL. */

static const char *peer_of(const struct command *command)
{
    return layout_find(&command->layout, SOURCE_SOCKET) ? PEER_LIBRARY : NULL;
}

static const char *injector_of(const struct command *command, bool is_traced)
{
    return !is_traced && layout_failures(&command->layout) ? INJECTOR_LIBRARY : NULL;
}

/* gcc's AddressSanitizer is a library, and would insist on coming first. */
static const char *option_for_preloading(const struct command *command, bool is_traced)
{
    return peer_of(command) || injector_of(command, is_traced) ? "verify_asan_link_order=0:" : "";
}

/* Later options win, and all of these win over the program's own defaults. So the user may choose
 * what is checked, but not what a report does. With handle_abort a report is fatal in a replay,
 * whatever handler the program has set. */
static char *sanitizer_options(const char *name, const struct command *command, bool is_traced)
{
    return memory_format("%s=%s%sallocator_may_return_null=1:max_allocation_size_mb=%" PRIu64
                         ":%s:%sabort_on_error=1:halt_on_error=1:log_path=stderr:"
                         "sleep_before_dying=0:start_deactivated=0:print_summary=1:color=never:"
                         "handle_segv=1:handle_sigbus=1:handle_sigfpe=1:handle_sigill=0:"
                         "handle_sigtrap=0:%s",
                         name, option_for_preloading(command, is_traced),
                         options_for_speed(command, is_traced), command->limits.memory >> 20,
                         value_of(name), option_for_leaks(command, is_traced),
                         is_traced ? "handle_abort=0:symbolize=0" : "handle_abort=1");
}

static void inherit(string_array *environment, const char *const *names)
{
    for (; names && *names; names++)
        if (getenv(*names))
            environment_set(environment, memory_format("%s=%s", *names, value_of(*names)));
}

/* Sets a list of the loader's to the user's own, and after that these two, which may be NULL. */
static void extend_list(string_array *environment, const char *name, const char *more,
                        const char *last)
{
    const char *const parts[] = {value_of(name), more, last};
    char *entry = memory_format("%s=", name);
    for (size_t i = 0; i < LENGTH(parts); i++) {
        const bool is_first = strlen(entry) == strlen(name) + 1;
        char *longer = parts[i] && *parts[i]
                           ? memory_format("%s%s%s", entry, is_first ? "" : ":", parts[i])
                           : memory_format("%s", entry);
        free(entry);
        entry = longer;
    }
    environment_set(environment, entry);
}

/* Ours go by their names alone, since a list of libraries cannot have a path with a space. */
static void set_libraries(string_array *environment, const struct command *command, bool is_traced)
{
    const char *peer = peer_of(command), *injector = injector_of(command, is_traced);
    char *folder = peer || injector ? process_installed("lib/pathsmith") : NULL;
    if (peer || injector || (command->libraries && *command->libraries))
        extend_list(environment, "LD_LIBRARY_PATH", command->libraries, folder);
    if (peer || injector)
        extend_list(environment, "LD_PRELOAD", injector, peer);
    free(folder);
}

void environment_inherit(string_array *environment, const struct command *command, bool is_traced)
{
    set_libraries(environment, command, is_traced);
    for (size_t i = 0; i < LENGTH(sanitizers); i++)
        environment_set(environment, sanitizer_options(sanitizers[i], command, is_traced));
    inherit(environment, environment_inherited);
    inherit(environment, command->passed);
}

/* The kernel puts the program's path and all strings at the top of the stack, and below them a
 * pointer to each. It aligns both parts to two pointers. */
void environment_pad(string_array *environment, const char *name, const char *executable,
                     char *const *argv)
{
    enum { ROOM = 8 << 10 };
    char *path = process_locate(executable);
    size_t size = strlen(path) + strlen(name), pointers = environment->count;
    for (; *argv; argv++, pointers++)
        size += strlen(*argv) + 1;
    ARRAY_EACH(entry, *environment)
        size += strlen(*entry) + 1;
    size += pointers / 2 * 2 * sizeof(char *);
    ARRAY_PUSH(*environment, memory_format("%s=%*s", name, (int)(ROOM - size % ROOM), ""));
    free(path);
}

/* In a list of folders, any name is a path and none is the current folder. In a list of libraries,
 * the loader searches for a name without a slash. */
static void anchor(const char *name, const char *here, bool are_folders)
{
    char *anchored = memory_format("%s", "");
    for (const char *rest = value_of(name); *value_of(name); rest++) {
        const size_t length = strcspn(rest, are_folders ? ":" : ": ");
        const bool is_relative =
            *rest != '/' && *rest != '$' && (are_folders || memchr(rest, '/', length));
        char *longer = memory_format("%s%s%s%.*s", anchored, is_relative ? here : "",
                                     is_relative ? "/" : "", (int)length + 1, rest);
        free(anchored);
        anchored = longer;
        rest += length;
        if (!*rest)
            break;
    }
    if (*anchored)
        setenv(name, anchored, true);
    free(anchored);
}

void environment_anchor(void)
{
    char *here = getcwd(NULL, 0);
    if (here && !strpbrk(here, ":;"))
        anchor("LD_LIBRARY_PATH", here, true);
    if (here && !strpbrk(here, ": "))
        anchor("LD_PRELOAD", here, false);
    free(here);
}
