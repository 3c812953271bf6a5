"""Subjects that have faults: libraries as their authors released them, without Debian's patches.

Those that have long been fuzzed have few left, so some of their bounds checks are weakened too.
"""

from dataclasses import replace

from libraries import LIBRARIES, MAKE, library
from recipe import Sample, Subject


def loose(name: str, package: str, objects: str, seed: Sample, max_bytes: int) -> Subject:
    """A library of a few files, which make's own rules can compile."""
    make = f"{MAKE} -f /dev/null {objects}" if objects else "true"
    return library(name, package, "true", make, f"-I. {objects}", seed, max_bytes)


def upstream(subject: Subject, *weakened: str) -> Subject:
    return replace(subject, is_upstream=True, weakened=weakened)


FAULTY = {
    "stb-vorbis": upstream(loose(
        "stb_vorbis", "libstb", "",
        Sample("usr/share/sounds/freedesktop/stereo/phone-outgoing-calling.oga",
               "sound-theme-freedesktop"), 8192)),
    "stb-image": upstream(loose(
        "stb_image", "libstb", "", Sample("tests/pngsuite/primary/basn3p04.png"), 1024),
        "stb_image.h"),
    "giflib-weak": upstream(loose(
        "giflib", "giflib",
        "dgif_lib.o egif_lib.o gifalloc.o gif_err.o gif_hash.o openbsd-reallocarray.o",
        Sample("pic/treescap.gif"), 1024), "?gif_lib.c", "gifalloc.c"),
    "cjson-weak": upstream(loose(
        "cjson", "cjson", "cJSON.o cJSON_Utils.o", Sample("tests/inputs/test1"), 1024),
        "cJSON*.c"),
    "libexif-weak": upstream(LIBRARIES["libexif"], "libexif/**/*.c"),
    "libpng-weak": upstream(LIBRARIES["libpng"], "png*.c"),
    "libtasn1-weak": upstream(LIBRARIES["libtasn1"], "lib/*.c"),
    "tiff-weak": upstream(LIBRARIES["tiff"], "libtiff/*.c"),
}
