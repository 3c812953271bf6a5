/* What the runtime and the engine both know of the sanitizers. */
#pragma once

/* These stand before the words for a fault in a report. */
#define ADDRESS_MARK "AddressSanitizer: "
#define MEMORY_MARK "MemorySanitizer: "
#define LEAK_MARK "LeakSanitizer: detected memory leaks"
#define UNDEFINED_MARK "runtime error: "

/* These would take the runtime's own accesses for the program's.
 * X(its value of -fsanitize, its name, a symbol that only its library defines) */
#define UNSUPPORTED_SANITIZERS(X)             \
    X(thread, "ThreadSanitizer", __tsan_init) \
    X(hwaddress, "HWAddressSanitizer", __hwasan_init)

enum sanitizer {
    SANITIZER_SUPPORTED, /* Or there is none. */
    SANITIZER_MEMORY,    /* It is supported, and checks only the fast bodies. */
#define X(flag, name, symbol) SANITIZER_##flag,
    UNSUPPORTED_SANITIZERS(X)
#undef X
};
