"""C++: harnesses, what counts as the program's own, and builds as OSS-Fuzz makes them."""

import os

import targets
from support import BIN

CXX = BIN / "pathsmith-c++"
PROVIDED = """#include <cstdlib>
    #include <fuzzer/FuzzedDataProvider.h>
    extern "C" int weigh(int);
    extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
        FuzzedDataProvider input(data, size);
        const int number = input.ConsumeIntegralInRange<int>(0, 99999);
        if (weigh(number) && input.ConsumeBytesAsString(3) == "key")
            abort();
        return 0;
    }"""


class Harnesses(targets.TargetCase):
    def test_a_script_for_oss_fuzz_builds_one(self):
        self.write("weigh.c", "int weigh(int x) { return x == 31337; }")
        self.write("harness.cc", PROVIDED)
        flags = "-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined"
        self.call("sh", "-ec", """$CC $CFLAGS -c weigh.c && ar rcs libweigh.a weigh.o
            $CXX $CXXFLAGS -std=c++17 -c harness.cc
            $CXX $CXXFLAGS harness.o libweigh.a $LIB_FUZZING_ENGINE -o program
            $CC $CFLAGS harness.o libweigh.a -fsanitize=fuzzer -o by-cc""",
                  env=os.environ | {"CC": str(BIN / "pathsmith-cc"), "CXX": str(CXX),
                                    "CFLAGS": flags, "CXXFLAGS": flags, "LIB_FUZZING_ENGINE":
                                    str(BIN.parent / "lib/pathsmith/libpathsmith.a")})
        test = self.find_abort("./program")
        self.assert_aborts(test, "./by-cc")
        self.assertEqual(self.report("show", "program")["branches_total"], 4)

    def test_input_is_followed_through_a_coroutine(self):
        self.write("main.cc", """#include <coroutine>
            #include <cstdio>
            #include <cstdlib>
            struct task {
                struct promise_type {
                    task get_return_object() { return {task::handle::from_promise(*this)}; }
                    std::suspend_never initial_suspend() { return {}; }
                    std::suspend_never final_suspend() noexcept { return {}; }
                    void return_void() {}
                    void unhandled_exception() {}
                };
                using handle = std::coroutine_handle<promise_type>;
                handle paused;
            };
            task check(unsigned word) {
                co_await std::suspend_always{};
                if (word * 3 == 0x12345678)
                    abort();
            }
            int main() { unsigned x = 0; fread(&x, 4, 1, stdin); check(x).paused.resume(); }
            """)
        self.call(CXX, "-std=c++20", "main.cc", "-o", "program")
        self.call("g++", "-std=c++20", "main.cc", "-o", "plain")
        self.assert_aborts(self.find_abort("./program"), "./plain")


class Findings(targets.TargetCase):
    def test_they_are_placed_and_counted_in_the_programs_own_code(self):
        self.write("other.cc", '#include "shared.h"\nint other(int x) { return clamp(x); }')
        self.write("shared.h", "inline int clamp(int x) { return x > 9 ? 9 : x; }")
        self.write("main.cc", """#include "shared.h"
            #include <cstdio>
            #include <vector>
            int other(int);
            namespace shop { int pick(const std::vector<int> &all, int at) { return all.at(at); } }
            int main() {
                static std::vector<int> all(4);
                const int c = getchar();
                int *some = new int[2 + (c & 1)];
                if (c == 'r')
                    return shop::pick(all, 7);
                delete[] some;
                if (c == 'u')
                    return some[1];
                return clamp(c) + other(c);
            }""")
        self.call(CXX, "main.cc", "other.cc", "-o", "program")
        report = self.report("run", "--seed", 1, "-j", 1, "-n", 40, "--stdin", 1, "--", "./program")
        self.assertCountEqual(
            [(one["location"], one["function"][:11], one["heading"]) for one in report["findings"]],
            [("main.cc:5", "shop::pick(", "SIGABRT"),
             ("main.cc:14", "main", "heap-use-after-free")])
        self.assertIn("exception is not caught", str(report["findings"]))
        self.assertEqual((report["branches_covered"], report["branches_total"]), (8, 8))
        self.assertEqual(report["losses"], [])
