"""Random programs of one or two input bytes, and what gcc's build of one does on all inputs."""

import random

PRELUDE = r"""
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef REFERENCE
extern int line_reached;
int note(int number, int holds);
#define main subject
#define IF(number, condition) note(number, !!(condition))
#define HERE line_reached = __LINE__
#define WITHIN(index, size) if ((size_t)(index) >= (size)) abort()
#else
#define IF(number, condition) (condition)
#define HERE
#define WITHIN(index, size)
#endif
static const unsigned char table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 0};
static const char *const words[4] = {"a", "-x", "7", ""};
static int one = 1, *const cells[4] = {&one, &one, NULL, &one};
static int twice(int x) { return 2 * x; }
static int less(int x) { return x - 40; }
static int (*const steps[2])(int) = {twice, less};
static void put(unsigned char *to, int index, int value) { to[index] = value; }
static int order(const void *x, const void *y) { return *(const char *)x - *(const char *)y; }
"""

# Runs the subject on every input of up to argv[1] bytes, or on those that follow in hex. It prints
# the outcomes of conditions, and the lines that crashed.
REFERENCE = r"""
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
int subject(int argc, char **argv), line_reached;
static char taken[1000][2], crashed[1000];
static sigjmp_buf back;
int note(int number, int holds) { return taken[number][holds] = 1, holds; }
static void recover(int signal) { siglongjmp(back, signal); }
static void run(const unsigned char *bytes, int size)
{
    char word[8] = {0};
    memcpy(word, bytes, size);
    __fpurge(stdin);
    if (ftruncate(0, size) || pwrite(0, bytes, size, 0) != size || lseek(0, 0, SEEK_SET))
        exit(2);
    clearerr(stdin);
    optind = opterr = 0;
    if (sigsetjmp(back, 0))
        crashed[line_reached] = 1;
    else
        subject(2, (char *[]){"subject", word, NULL});
}
int main(int argc, char **argv)
{
    FILE *results = fdopen(dup(1), "w");
    dup2(memfd_create("input", 0), 0);
    stdout = fopen("/dev/null", "w");
    const struct sigaction action = {.sa_handler = recover, .sa_flags = SA_NODEFER};
    sigaction(SIGABRT, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    for (int size = 0; argc == 2 && size <= atoi(argv[1]); size++)
        for (int value = 0; value < 1 << 8 * size; value++)
            run((unsigned char *)&value, size);
    for (int i = 2; i < argc; i++) {
        unsigned char bytes[2];
        const int size = sscanf(argv[i], "%2hhx%2hhx", bytes, bytes + 1);
        run(bytes, size < 0 ? 0 : size);
    }
    for (int i = 0; i < 1000; i++) {
        for (int holds = 0; holds < 2; holds++)
            if (taken[i][holds])
                fprintf(results, "condition %d is %d\n", i, holds);
        if (crashed[i])
            fprintf(results, "crash %d\n", i);
    }
    return fclose(results);
}
"""

# Each leaves the input in `s`, which has room for 8 bytes, and a count in `n`.
READERS = [
    "n = read(0, s, 2);",
    "n = read(0, s, 7);",
    "n = read(0, s, 7); s[n] = 0;",
    "n = fread(s, 1, 5, stdin);",
    "n = fread(s, 2, 1, stdin);",
    "n = read(0, s, 1); n += read(0, s + 1, 3);",
    "for (int c; (c = getchar()) != EOF;) s[n++] = c;",
    "n = fgets(s, 8, stdin) != NULL;",
    'n = scanf("%2s", s);',
    'n = scanf("%d", &v); s[0] = v;',
    "n = getchar(); ungetc(n, stdin); n = fread(s, 1, 4, stdin) + feof(stdin);",
    "n = fread(s, 1, 4, stdin); n = ftell(stdin);",
    "n = strlen(argv[1]); strcpy(s, argv[1]);",
    'n = getopt(argc, argv, "ab:"); s[0] = n == 63 ? optopt : 0;',
]

VALUES = [
    "({0} + {1})", "({0} - {1})", "({0} & {1})", "({0} ^ {1})", "({0} * 3)", "({0} >> 2)",
    "({0} % 5)", "(signed char){0}", "abs({0})", "table[{0} & 15]", "steps[{0} & 1]({1})",
    "toupper({0} & 255)", "!!isdigit({0} & 255)", "(int)({0} * 0.5)",
]
TEXT_VALUES = [
    "(int)strlen(s)", "atoi(s)", '!strcmp(s, "ok")', '(memcmp(s, "m", 2) < 0)',
    "(strchr(s, 'q') != NULL)", '(int)strspn(s, "abc")', '!strncasecmp(s, "Z", 1)',
    "(int)strtol(s, NULL, 0)",
]

STATEMENTS = [
    "v = {0};",
    "v += {0};",
    "HERE; v = 100 / ({0} - 7);",
    'printf("%d %s", {0}, words[{1} & 3]);',
    "putchar({0});",
    "{{ unsigned char a[4] = {{0}}; a[{0} & 3] = {1}; v = a[2]; }}",
    "{{ unsigned char a[8] = {{0}}; put(a, {0} & 7, 9); v = a[5]; }}",
    "{{ unsigned char *p = calloc(6, 1); p[{0} & 3] = 1; v = p[1]; free(p); }}",
    '{{ char t[16]; snprintf(t, sizeof t, "%d", {0} & 31); v = t[1]; }}',
    "{{ char t[2] = {{{0} & 63, 20}}; qsort(t, 2, 1, order); v = t[0]; }}",
]

# With one of these, a claim of completeness may be wrong.
HAZARDS = [
    "v = time(NULL) > 1767225600 ? {0} : 0;",
    'v = printf("%d", {0});',
    "HERE; v = *cells[{0} & 3];",
    "HERE; {{ int i = {0} & 7; unsigned char a[7]; WITHIN(i, 7); put(a, i, 1); }}",
    "HERE; {{ int i = {0} & 15; char *p = calloc(15, 1); WITHIN(i, 15); v = p[i]; free(p); }}",
    "HERE; {{ size_t z = {0} & 31; char *p = malloc(z); WITHIN(0, z); *p = 0; free(p); }}",
    "HERE; {{ char t[2]; WITHIN(strlen(s), 2); strcpy(t, s); }}",
    "HERE; {{ static char g[5]; int i = {0} & 7; WITHIN(i, 5); g[i] = 0; }}",
    "{{ int p[2]; char c = {0}; if (!pipe(p) && write(p[1], &c, 1) && read(p[0], &c, 1)) v = c;"
    " close(p[0]); close(p[1]); }}",
    "{{ char t[4] = {{0}}; memset(t, 1, {0} & 3); v = t[2]; }}",
    "v = ldexp({0}, 1);",
]


class Program:
    def __init__(self, seed, hazards):
        self.random = random.Random(seed)
        self.statements = STATEMENTS + (HAZARDS if hazards else [])
        self.conditions = 0
        self.size = self.random.choice([1, 2, 2])
        reader = READERS[seed % len(READERS)]
        self.reads_argument = "argv" in reader
        lines = ["double ldexp(double, int);", "int main(int argc, char **argv) {",
                 "char s[8] = {0}; int n = 0, v = 0;", reader, *self.block(2), "return 0; }"]
        self.text = PRELUDE + "\n".join(lines) + "\n"

    def value(self, depth=2):
        kind = self.random.random()
        if depth and kind < 0.45:
            return self.random.choice(VALUES).format(self.value(depth - 1), self.value(depth - 1))
        if kind < 0.55:
            return self.random.choice(TEXT_VALUES)
        return self.random.choice(["s[0]", "s[0]", "s[1]", "s[1]", "n", "v"])

    def test(self):
        self.conditions += 1
        bound = self.random.choice([0, 1, 2, 5, 9, 48, 97, self.random.randrange(256)])
        operator = self.random.choice(["==", "==", "!=", "<", ">"])
        return f"IF({self.conditions}, {self.value()} {operator} {bound})"

    def condition(self):
        joint = self.random.choice(["", "", " && ", " || "])
        return self.test() + (joint + self.test() if joint else "")

    def statement(self, depth):
        kind = self.random.random()
        if depth and kind < 0.45:
            return [f"if ({self.condition()}) {{", *self.block(depth - 1), "} else {",
                    *self.block(depth - 1), "}"]
        if kind < 0.6:
            return [f"if ({self.condition()}) {{", "HERE; abort();", "}"]
        return [self.random.choice(self.statements).format(self.value(1), self.value(1))]

    def block(self, depth):
        count = self.random.randint(1, 1 + depth)
        return [line for _ in range(count) for line in self.statement(depth)]
