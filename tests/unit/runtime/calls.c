/* The calls of calls.h. On x86-64 one type of pointer will do for all functions of integers. */
#include "calls.h"

#include "base/random.h"
#include "protocol/models.h"
#include "runtime/shadow.h"

#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wctype.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))
#define ANY(call, array) ((array)[random_below(&(call)->random, LENGTH_OF(array))])

#define DECLARE(name, parameters) void __pathsmith_libc_##name(void);
#define SKIP(name, parameters, model)
LIBC_MODELS(DECLARE, SKIP)

enum { MOST_ARGUMENTS = 9, UNTOUCHED_ERRNO = 77 };

struct pair {
    uint64_t first, second;
};

struct call {
    struct random random;
    void *function;
    struct term arguments[MOST_ARGUMENTS];
    bool is_first;
};

struct memory calls_memory;

static int fd;
static char path[32];
static char *allocated;
static struct stat status;
static mbstate_t shift_state;
static pthread_t thread;

int calls_setup(void)
{
    fd = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return fd;
}

static void *find_function(const char *name)
{
#define MODEL(name, parameters) {#name, __pathsmith_libc_##name},
#define ALIAS(name, parameters, model) {#name, __pathsmith_libc_##model},
    static const struct {
        const char *name;
        void *model;
    } models[] = {LIBC_MODELS(MODEL, ALIAS)};
    for (size_t i = 0; runtime.tracing; i++)
        if (strcmp(models[i].name, name) == 0)
            return models[i].model;
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function && strncmp(name, "strl", 4) == 0)
        return dlsym(dlopen("libbsd.so.0", RTLD_LAZY), name);
    return function ? function : dlsym(RTLD_DEFAULT, name + strlen("__isoc23_"));
}

static struct term loaded(const void *place, uint32_t size)
{
    uint64_t value = 0;
    memcpy(&value, place, size);
    return shadow_load((uintptr_t)place, 8 * size, value);
}

static struct term small(const uint8_t *byte, uint64_t mask, uint32_t width)
{
    return term_resize(term_with(OP_AND, loaded(byte, 1), mask), width, false);
}

/* Returns as an instrumented function does. */
static uint64_t give(uintptr_t function, struct term result)
{
    __pathsmith_call.returner = function;
    __pathsmith_call.results[0] = result.expr;
    return result.value;
}

static int compare_bytes(const void *a, const void *b)
{
    return (int)give((uintptr_t)compare_bytes,
                     term_binary(OP_SUB, small(a, 0x3f, 32), small(b, 0x3f, 32)));
}

static void *pass_on(void *argument)
{
    const expr_id expr = (expr_id)__pathsmith_call.arguments[0];
    return (void *)give((uintptr_t)pass_on, term_checked(expr, 64, (uintptr_t)argument));
}

static int pass_on_int(void *argument)
{
    const expr_id expr = (expr_id)__pathsmith_call.arguments[0];
    return (int)give((uintptr_t)pass_on_int,
                     term_resize(term_checked(expr, 64, (uintptr_t)argument), 32, false));
}

static char *on_heap(const char *text)
{
    char *copy = memcpy(malloc(TEXT_SIZE), text, TEXT_SIZE);
    shadow_copy((uintptr_t)copy, (uintptr_t)text, TEXT_SIZE);
    return copy;
}

static const char *const scan_formats[] = {"%d%d%d",     "%i,%x %o",         "%3u%hhd%ld",
                                           "%s%c%2s",    "%[0-9a]%[^,],%3c", "%*d %hd%n%lu",
                                           "%[]f-]%%%d", "%lf %f",           "a%4[^\n] %X"};
static const char *const print_formats[] = {"%d%s%c%ld",           "%5d|%-8s|%3c|%lx",
                                            "%#x %.3s %c %+lld",   "%hhu%10.2s%-2c%#lo",
                                            "%-12.4d%%%s%c%020lu", "% hd %.0s%c%#lX"};
static const char *const suboptions[] = {"ro", "size", NULL};
static const struct option names[] = {{"all", no_argument, NULL, 'A'},
                                      {"name", required_argument, NULL, 'N'},
                                      {"nap", optional_argument, NULL, 'P'},
                                      {0}};

/* The arguments that point somewhere. */
static const void *pointer_for(struct call *call, char letter)
{
    static uint64_t unchecked[OUTPUT_SIZE];
    static struct iovec parts[2];
    static regex_t compiled;
    static const char *const expressions[] = {"^a+b", "(A|B)/?,", "[[:digit:] ]{2}$", "[a-b]*7"};
    static const struct timespec spans[] = {{0, 1}, {0, -1}, {-1, 0}, {0, 1000000000}};
    static const char *const letters[] = {"abn:o::", "+ab:", "-a", ":n:b"};
    struct memory *memory = &calls_memory;
    struct input *input = &memory->input;
    parts[0] = (struct iovec){input->output, 3};
    parts[1] = (struct iovec){input->output + 16, 11};
    switch (letter) {
    // clang-format off
    case 's': return input->texts[0];
    case 't': return input->texts[1];
    case 'T': return call->is_first ? input->texts[0] : NULL;
    case 'H': return on_heap(input->texts[0]);
    case 'w': return input->wides[0];
    case 'x': return input->wides[1];
    case 'o': return input->output;
    case 'O': return random_below(&call->random, 4) ? input->output : NULL;
    case 'A': case 'B': case 'C': return input->output + 32 * (1 + letter - 'A');
    case 'v': return parts;
    case 'u': return memset(unchecked, 0, sizeof unchecked);
    case 'e': return random_below(&call->random, 4) ? &memory->end : NULL;
    case 'p': return &memory->rest;
    case 'V': return &memory->wide_rest;
    case 'g': return &memory->line;
    case 'R': return &memory->room;
    case 'a': return &allocated;
    case 'q': return &shift_state;
    case 'f': return stdin;
    case 'M': return "r";
    case 'P': return random_below(&call->random, 4) ? path : "";
    case 'S': return &status;
    case 'F': return ANY(call, scan_formats);
    case 'G': return ANY(call, print_formats);
    case 'D': return memory->words;
    case 'E': return ANY(call, letters);
    case 'L': return names;
    case 'U': return suboptions;
    case 'X': return wctrans("toupper");
    case 'Z': return &ANY(call, spans);
    case 'J': return &thread;
    case '~': return &compiled;
    case '^': return ANY(call, expressions);
    case '<': return compare_bytes;
    case '>': return pass_on;
    case '=': return pass_on_int;
    default:  abort();
        // clang-format on
    }
}

static struct term argument_for(struct call *call, char letter)
{
    static const uint64_t bases[] = {0, 0, 1, 2, 8, 10, 10, 16, 16, 36};
    static const uint64_t block_sizes[] = {TEXT_SIZE, 5000, 200000, UINT64_C(1) << 60};
    const struct input *input = &calls_memory.input;
    switch (letter) {
    // clang-format off
    case 'n': return small(&input->sizes[0], 15, 64);
    case 'N': return small(&input->sizes[0], 15, 32);
    case 'm': return small(&input->sizes[1], 7, 64);
    case 'y': return term_with(OP_SUB, small(&input->offset, 15, 64), 4);
    case 'c': return small(&input->character, 255, 32);
    case 'W': return loaded(input->wides[0], 4);
    case 'h': return loaded(&input->numbers[0], 2);
    case 'i': return loaded(&input->numbers[0], 4);
    case 'l': return loaded(&input->numbers[0], 8);
    case 'j': return term_with(OP_OR, loaded(&input->numbers[1], 4), 1);
    case 'k': return term_with(OP_OR, loaded(&input->numbers[1], 8), 1);
    case '0': case '1': case '2': case '3': return term_constant(64, (uint64_t)letter - '0');
    case 'r': return term_constant(64, OUTPUT_SIZE);
    case 'b': return term_constant(32, ANY(call, bases));
    case 'Q': return term_constant(64, ANY(call, block_sizes));
    case 'z': return term_constant(32, random_below(&call->random, SEEK_END + 1));
    case 'd': return term_constant(32, (uint32_t)fd);
    case 'K': return term_constant(32, (uint32_t)getpid());
    case 'I': return term_constant(64, thread);
    case 'Y': return term_constant(64, wctype("alpha"));
    default:  return term_constant(64, (uintptr_t)pointer_for(call, letter));
        // clang-format on
    }
}

/* One whose registers are used up, so that all its arguments are in memory. */
static struct term list_of(struct call *call, const char *letters)
{
    static uint64_t words[MOST_ARGUMENTS];
    static struct {
        uint32_t integer_offset, float_offset;
        void *stack, *registers;
    } list;
    for (size_t i = 0; letters[i]; i++) {
        const struct term word = term_resize(argument_for(call, letters[i]), 64, false);
        words[i] = word.value;
        shadow_store((uintptr_t)&words[i], word);
    }
    list = (__typeof__(list)){48, 176, words, NULL};
    return term_constant(64, (uintptr_t)&list);
}

#define AT(call, index) (call)->arguments[index].value
#define INVOKE(type, call)                                                                         \
    ((type(*)(uint64_t, ...))(call)->function)(AT(call, 0), AT(call, 1), AT(call, 2), AT(call, 3), \
                                               AT(call, 4), AT(call, 5), AT(call, 6), AT(call, 7), \
                                               AT(call, 8))

static void *invoke_in_thread(void *context)
{
    const struct call *call = context;
    return INVOKE(void *, call);
}

static struct pair invoke(struct call *call, char result)
{
    static const uint32_t passing[1 + MOST_ARGUMENTS] = {MOST_ARGUMENTS};
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        __pathsmith_call.arguments[i] = call->arguments[i].expr;
    __pathsmith_call.passing = passing;
    __pathsmith_call.callee = (uintptr_t)call->function;
    errno = UNTOUCHED_ERRNO;
    struct pair pair = {0};
    if (result == 'd' || result == 'f') {
        const double real = INVOKE(double, call);
        memcpy(&pair.first, &real, sizeof real);
    } else if (result == 't') {
        pthread_create(&thread, NULL, invoke_in_thread, call);
        pthread_join(thread, (void **)&pair.first);
    } else {
        pair = INVOKE(struct pair, call);
    }
    return pair;
}

static void keep(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    shadow_copy((uintptr_t)to, (uintptr_t)from, size);
}

static size_t size_of(char letter, const void *block)
{
    if (letter == 'b' || letter == 'm')
        return letter == 'b' ? TEXT_SIZE : calls_memory.input.file_length;
    return letter == 'a' ? strlen(block) + 1 : (wcslen(block) + 1) * sizeof(wchar_t);
}

/* A result is: v none; h, i or l an integer of 16, 32 or 64 bits; 2 two; f or d a float or a
 * double; s a sign; n whether it is 0; a, w, b or m a new string, wide string, block or mapping; F
 * a new stream; C that of closing one; t that of a thread. */
static struct term result_of(char letter, expr_id expr, uint64_t value)
{
    const void *block = (const void *)value;
    const struct term narrow = expr ? term_of(expr) : term_constant(32, value);
    if (letter == 's')
        return term_select(term_with(OP_SLT, narrow, 0), term_constant(2, 2),
                           term_resize(term_with(OP_NE, narrow, 0), 2, false));
    if (letter == 'n')
        return term_with(OP_NE, narrow, 0);
    if (letter == 'F' || letter == 'C')
        stdin = letter == 'F' && block ? (FILE *)value : fopen("/dev/null", "r");
    if (strchr("awbm", letter) && block)
        keep(calls_memory.allocated, block, size_of(letter, block));
    if (strchr("vawbmF", letter))
        return term_constant(1, letter != 'v' && block);
    const uint32_t width = letter == 'h' ? 16 : strchr("ifC", letter) ? 32 : 64;
    return (struct term){value & width_mask(width), expr, width};
}

static void make_one(const char *name, const struct recipe *recipe, uint64_t random_seed,
                     bool is_first, struct outcome *outcome)
{
    struct call call = {{random_seed}, find_function(name), .is_first = is_first};
    const char result = recipe->signature[0], *letters = recipe->signature + 2;
    for (size_t i = 0; letters[i] && (!i || letters[i - 1] != '['); i++)
        call.arguments[i] =
            letters[i] == '[' ? list_of(&call, letters + i + 1) : argument_for(&call, letters[i]);
    const struct pair pair = invoke(&call, result);
    outcome->error = errno;
    const bool has_shadow = __pathsmith_call.returner == (uintptr_t)call.function;
    outcome->results[0] =
        result_of(result, has_shadow ? (expr_id)__pathsmith_call.results[0] : 0, pair.first);
    if (result == '2')
        outcome->results[1] =
            result_of('l', has_shadow ? (expr_id)__pathsmith_call.results[1] : 0, pair.second);
}

static void prepare(const struct input *input)
{
    struct memory *memory = &calls_memory;
    memset(memory, 0, sizeof *memory);
    memcpy(&memory->input, input, sizeof *input);
    memory->rest = memory->words[1] = memory->input.texts[0];
    memory->words[2] = memory->input.texts[1];
    memory->words[0] = path;
    memory->wide_rest = memory->input.wides[0];
    memory->line = memory->input.output;
    memory->room = OUTPUT_SIZE;
    allocated = optarg = NULL;
    status.st_size = optind = opterr = optopt = 0;
    shift_state = (mbstate_t){0};
    mbtowc(NULL, NULL, 0);
    if (pwrite(fd, input->file, TEXT_SIZE, 0) < 0 || ftruncate(fd, input->file_length) != 0 ||
        lseek(fd, 0, SEEK_SET) != 0 || !(stdin = fdopen(dup(fd), "r")))
        abort();
}

struct outcome calls_make(const struct experiment *experiment, const struct input *input)
{
    const char *before = experiment->recipe->before;
    struct outcome outcome = {0};
    prepare(input);
    if (before)
        make_one(before, recipe_next(before, NULL), experiment->random_seed, true, &outcome);
    make_one(experiment->name, experiment->recipe, experiment->random_seed, !before, &outcome);

    if (allocated)
        keep(calls_memory.allocated, allocated, outcome.results[0].value + 1);
    keep(&calls_memory.file_size, &status.st_size, sizeof status.st_size);
    calls_memory.option_argument = optarg;
    calls_memory.option_index = optind;
    memcpy(&outcome.memory, &calls_memory, sizeof calls_memory);
    outcome.unknown_option = optopt;
    outcome.position = ftell(stdin);
    fclose(stdin);
    return outcome;
}
