"""Programs that need more than one stream of input: a harness in C++, command lines, servers."""

from libraries import CMAKE, MAKE
from recipe import CONFIGURE, Sample, Subject

APPLICATIONS = {
    # The harness is the one that jansson ships for OSS-Fuzz.
    "jansson-c++": Subject(
        "jansson", f"{CMAKE} -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON",
        f"{MAKE} -C out jansson && $CC $CFLAGS -Iout/include -Itest/ossfuzz $DRIVER "
        "test/ossfuzz/json_load_dump_fuzzer.cc out/lib/libjansson.a -lstdc++ -lm -o harness",
        "", "harness", [], ["--stdin", "1024"], "\0" * 17 + '{"a": [1, 2.5, "b"]}'),
    "gif2rgb": Subject(
        "giflib", "true",
        "$CC $CFLAGS gif2rgb.c getarg.c qprintf.c quantize.c ?gif_lib.c gifalloc.c gif_err.c "
        "gif_hash.c openbsd-reallocarray.c -lm -o gif2rgb",
        "", "gif2rgb", ["@args:2:4"], ["--stdin", "1024"], Sample("pic/treescap.gif"),
        is_upstream=True),
    "diff": Subject(
        "diffutils", CONFIGURE, f"{MAKE} -C lib && {MAKE} -C src", "", "src/diff",
        ["@args:3:24", "@old@", "@new@"], ["--file", "old:256", "--file", "new:256"],
        "one\ntwo\n"),
    "mini_httpd": Subject(
        "mini-httpd", "true", f'{MAKE} CC="$CC" LDFLAGS= SSL_DEFS= SSL_LIBS= mini_httpd', "",
        "mini_httpd", ["-D", "-p", "8080"], ["--socket", "512"], "GET /text HTTP/1.0\r\n\r\n"),
    "memcached": Subject(
        "memcached", CONFIGURE, f"{MAKE} memcached", "", "memcached",
        ["-u", "root", "-t", "1", "-l", "127.0.0.1"], ["--socket", "512"],
        "set k 0 0 2\r\nab\r\nget k\r\n"),
}
