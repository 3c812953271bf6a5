"""Debian's libraries as subjects, each behind a libFuzzer harness and with one real seed.

They are static, and have no optional dependencies. libpng needs zlib, and gets the system's, which
no tool instruments. The limit on inputs is a power of two, about twice the seed's size or more.
"""

from dataclasses import replace

from recipe import CACHED, CONFIGURE, Sample, Subject

# AFL++'s compilers define this of themselves. It keeps libxml2 from salting its hashes.
FUZZING = 'CFLAGS="$CFLAGS -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"'
MAKE = 'make -j"$(nproc)"'
CMAKE = "cmake -B out -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF"
AUTOCONF = f"{CONFIGURE} {CACHED} --disable-shared"


def each(pattern: str, words: str) -> str:
    return " ".join(pattern.format(word) for word in words.split())


def library(name: str, package: str, configure: str, make: str, link: str, seed: Sample,
            max_bytes: int) -> Subject:
    """`link` is what the harness needs on its command line: folders of headers, and archives."""
    return Subject(package, f"{FUZZING} && {configure}",
                   f"{FUZZING} && {make} && $CC $CFLAGS harness.c $DRIVER {link} -lm -o harness",
                   "", "harness", [], ["--stdin", str(max_bytes)], seed, harness=f"{name}.c")


def libexif() -> Subject:
    """It comes without its configure script, of which it needs only two headers."""
    objects = "$(find libexif -name '*.c' | sort | sed 's/c$/o/')"
    subject = library("libexif", "libexif", "true", f"{MAKE} CPPFLAGS=-I. {objects}",
                      f"-I. {objects}", Sample("test/testdata/canon_makernote_variant_1.jpg"), 4096)
    return replace(subject, files={
        "config.h": '#define GETTEXT_PACKAGE "libexif"\n#define HAVE_LOCALTIME_R 1\n',
        "libexif/_stdint.h": "#include <stdint.h>\n"})


LIBRARIES = {
    "libpng": library(
        "libpng", "libpng1.6", "cp scripts/pnglibconf.h.prebuilt pnglibconf.h",
        f'{MAKE} -f scripts/makefile.std CC="$CC" CFLAGS="$CFLAGS" libpng.a', "-I. libpng.a -lz",
        Sample("contrib/pngsuite/ftbbn3p08.png"), 4096),
    "libxml2": library(
        "libxml2", "libxml2",
        f"{AUTOCONF} --with-minimum --without-zlib --without-lzma "
        + each("--with-{}", "tree output valid regexps iso8859x"),
        f"{MAKE} libxml2.la", "-Iinclude .libs/libxml2.a", Sample("example/gjobs.xml"), 4096),
    "jansson": library(
        "jansson", "jansson", f"{CMAKE} -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON",
        f"{MAKE} -C out jansson", "-Iout/include out/lib/libjansson.a",
        Sample("usr/share/iso-codes/json/schema-4217.json", "iso-codes"), 2048),
    "cmark": library(
        "cmark", "cmark", f"{CMAKE} -DCMARK_SHARED=OFF -DCMARK_TESTS=OFF",
        f"{MAKE} -C out cmark_static", "-Isrc -Iout/src out/src/libcmark.a",
        Sample("benchmarks.md"), 2048),
    "libexif": libexif(),
    "libtasn1": library(
        "libtasn1", "libtasn1-6", f"{AUTOCONF} --disable-doc --disable-gcc-warnings",
        f"{MAKE} -C lib", "-Ilib/includes examples/pkix_asn1_tab.c lib/.libs/libtasn1.a",
        Sample("tests/cert-invalid-time.der"), 2048),
    "freetype": library(
        "freetype", "freetype",
        f"{CMAKE} " + each("-DFT_DISABLE_{}=ON", "ZLIB BZIP2 PNG HARFBUZZ BROTLI"),
        f"{MAKE} -C out freetype", "-Iout/include -Iinclude out/libfreetype.a",
        Sample("usr/share/fonts/opentype/PowerlineSymbols.otf", "fonts-powerline"), 4096),
    "tiff": library(
        "tiff", "tiff",
        f"{CMAKE} " + each("-D{}=OFF", "cxx tiff-tools tiff-tests tiff-contrib tiff-docs zlib "
                           "libdeflate pixarlog jpeg old-jpeg jbig lerc lzma webp zstd"),
        f"{MAKE} -C out tiff", "-Ilibtiff -Iout/libtiff out/libtiff/libtiff.a",
        Sample("test/images/test_two_ifds.tif"), 1024),
}

# The releases that Debian had two years on.
LATER = {f"{name}-later": replace(LIBRARIES[name], suite="trixie")
         for name in ("libpng", "freetype", "tiff")}

# libpng as its users run it, with a chunk's checksum verified.
VERIFYING = {"libpng-crc": replace(LIBRARIES["libpng"], make=LIBRARIES["libpng"].make.replace(
    "harness.c", "-DVERIFIES harness.c"))}
