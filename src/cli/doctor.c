/* pathsmith doctor: builds a small program, has a campaign find its crash, and sees that it could
 * not write where it tried to. Then it looks for what is optional. */
#include "base/process.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "exec/confinement.h"
#include "pool/cluster.h"

#include <fcntl.h>
#include <sys/personality.h>
#include <unistd.h>

enum { DOCTOR_FORMAT = 1 };

static const char PATIENT[] = "#include <stdio.h>\n"
                              "#include <stdlib.h>\n"
                              "int main(int argc, char **argv)\n"
                              "{\n"
                              "    unsigned word = 0;\n"
                              "    fopen(argv[argc - 1], \"w\");\n"
                              "    if (fread(&word, 4, 1, stdin) && word * 77 == 123456789)\n"
                              "        abort();\n"
                              "}\n";

enum health { HEALTH_OK, HEALTH_WARNING, HEALTH_FAILED };

struct visit {
    bool as_json;
    json_t *checks;
    bool has_failed;
    byte_array said; /* By the latest command. */
    char *source, *program, *out, *forbidden;
};

/* Only the first line of `detail` is kept. True unless the check failed. */
static bool note(struct visit *visit, const char *name, enum health health, const char *detail)
{
    static const char *const words[] = {"ok", "warning", "failed"};
    static const enum colour colours[] = {COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED};
    char *line = memory_format("%.*s", (int)strcspn(detail, "\n"), detail);
    json_array_append_new(visit->checks, json_pack("{ss ss so}", "name", name, "status",
                                                   words[health], "detail", json_text(line)));
    if (!visit->as_json)
        printf("%-12s %s%-8s%s %s\n", name, terminal_colour(stdout, colours[health]), words[health],
               terminal_colour(stdout, COLOUR_PLAIN), line);
    free(line);
    visit->has_failed |= health == HEALTH_FAILED;
    return health != HEALTH_FAILED;
}

#define RUN(visit, ...) process_run((const char *const[]){__VA_ARGS__, NULL}, &(visit)->said)

/* The last line of what the latest command said, or `otherwise` if it said nothing. */
static const char *complaint(const struct visit *visit, const char *otherwise)
{
    const char *text = (const char *)visit->said.items;
    const char *newline = visit->said.count ? memrchr(text, '\n', visit->said.count - 1) : NULL;
    return newline ? newline + 1 : *text ? text : otherwise;
}

static bool check_compiler(struct visit *visit)
{
    char *compiler = process_installed("bin/pathsmith-cc");
    const bool ok = RUN(visit, compiler, visit->source, "-o", visit->program) == 0 &&
                    RUN(visit, compiler, "--version") == 0;
    free(compiler);
    return note(
        visit, "compiler", ok ? HEALTH_OK : HEALTH_FAILED,
        ok ? (const char *)visit->said.items
           : complaint(visit, "there is no pathsmith-cc beside pathsmith; install it again"));
}

static bool check_search(struct visit *visit)
{
    const int status = RUN(visit, "/proc/self/exe", "run", "--stdin", "4", "-n", "20", "-j", "1",
                           "--seed", "1", "-o", visit->out, "--", visit->program, visit->forbidden);
    if (status == STATUS_FINDINGS)
        return note(visit, "search", HEALTH_OK, "a campaign found the crash of a small program");
    return note(visit, "search", HEALTH_FAILED,
                status == STATUS_DONE ? "a campaign missed the crash of a small program"
                                      : complaint(visit, "a campaign died"));
}

static void check_confinement(struct visit *visit)
{
    const char *gaps = confinement_gaps();
    if (access(visit->forbidden, F_OK) == 0)
        note(visit, "confinement", HEALTH_FAILED,
             "a program wrote outside its folder; test only in a virtual machine");
    else
        note(visit, "confinement", gaps ? HEALTH_WARNING : HEALTH_OK,
             gaps ? gaps : "a program could not write outside its folder");
}

static void check_addresses(struct visit *visit)
{
    const int before = personality(ADDR_NO_RANDOMIZE);
    if (before >= 0)
        personality((uint32_t)before);
    note(visit, "addresses", before < 0 ? HEALTH_WARNING : HEALTH_OK,
         before < 0
             ? "they stay random, since personality is refused, so a seed does not repeat if "
               "the program goes by them; in Docker, add --security-opt seccomp=unconfined"
             : "a program has the same in every run");
}

static void check_mpi(struct visit *visit)
{
    struct error err;
    char *library = cluster_library(&err);
    if (!library)
        note(visit, "mpi", HEALTH_WARNING, err.message);
    else if (RUN(visit, "mpirun", "--version") != 0 && RUN(visit, "srun", "--version") != 0)
        note(visit, "mpi", HEALTH_WARNING, "--mpi needs mpirun or srun; install openmpi-bin");
    else
        note(visit, "mpi", HEALTH_OK, library);
    free(library);
}

static bool examine(struct visit *visit, const char *folder, struct error *err)
{
    visit->source = folder_join(folder, "patient.c");
    visit->program = folder_join(folder, "patient");
    visit->out = folder_join(folder, "out");
    visit->forbidden = folder_join(folder, "forbidden");
    const bool ok = file_write(visit->source, PATIENT, strlen(PATIENT), err);
    if (ok && check_compiler(visit) && check_search(visit))
        check_confinement(visit);
    if (ok) {
        check_addresses(visit);
        check_mpi(visit);
    }
    free(visit->source);
    free(visit->program);
    free(visit->out);
    free(visit->forbidden);
    ARRAY_FREE(visit->said);
    return ok;
}

enum status verb_doctor(struct options *options, struct error *err)
{
    if (options->operand || options->program) {
        error_set(err, "doctor takes no path or program; write `pathsmith doctor`");
        return STATUS_ERROR;
    }
    char *folder = file_temporary_folder(err);
    if (!folder)
        return STATUS_ERROR;
    struct visit visit = {options->json, .checks = json_array()};
    const bool ok = examine(&visit, folder, err);
    file_remove_tree(AT_FDCWD, folder);
    free(folder);
    json_t *report = json_pack("{si ss so}", "format", DOCTOR_FORMAT, "version", PATHSMITH_VERSION,
                               "checks", visit.checks);
    if (ok && options->json)
        terminal_put_json(report);
    json_decref(report);
    if (visit.has_failed)
        error_set(err, "a check failed; mend what it names, and run `pathsmith doctor` again");
    return ok && !visit.has_failed ? STATUS_DONE : STATUS_ERROR;
}
