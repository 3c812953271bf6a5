/* What the runtime and the engine both know of the sanitizers. */
#pragma once

/* These stand before the words for a fault in a report. */
#define ADDRESS_MARK "AddressSanitizer: "
#define UNDEFINED_MARK "runtime error: "

/* These map far more than a run may, keep shadows that the runtime's writes spoil, or need ptrace.
 * X(its value of -fsanitize, its name, a symbol that only its library defines) */
#define UNSUPPORTED_SANITIZERS(X)             \
    X(memory, "MemorySanitizer", __msan_init) \
    X(thread, "ThreadSanitizer", __tsan_init) \
    X(leak, "LeakSanitizer", __lsan_init)     \
    X(hwaddress, "HWAddressSanitizer", __hwasan_init)

enum sanitizer {
    SANITIZER_SUPPORTED, /* Or there is none. */
#define X(flag, name, symbol) SANITIZER_##flag,
    UNSUPPORTED_SANITIZERS(X)
#undef X
};
