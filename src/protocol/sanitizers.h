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

/* Instrumented code calls these of AddressSanitizer's through the runtime. See runtime/rescue.h.
 * X(its name after __asan_, what the runtime does first) */
// clang-format off
#define ASAN_FUNCTIONS(X)                                                                          \
    X(report_load1, report)     X(report_load2, report)     X(report_load4, report)                \
    X(report_load8, report)     X(report_load16, report)    X(report_load_n, report)               \
    X(report_store1, report)    X(report_store2, report)    X(report_store4, report)               \
    X(report_store8, report)    X(report_store16, report)   X(report_store_n, report)              \
    X(memcpy, copy)             X(memmove, copy)            X(memset, fill)
// clang-format on

enum sanitizer {
    SANITIZER_SUPPORTED, /* Or there is none. */
    SANITIZER_MEMORY,    /* It is supported, and checks only the fast bodies. */
#define X(flag, name, symbol) SANITIZER_##flag,
    UNSUPPORTED_SANITIZERS(X)
#undef X
};
