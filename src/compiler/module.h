/* Instruments one translation unit. */
#pragma once

#include "base/file.h"

#include <stdint.h>

/* A function with this annotation is left alone. */
#define SKIP_ANNOTATION "pathsmith_skip"

struct module_settings {
    uint64_t identity;  /* These three are for its branch map. */
    byte_array text;    /* Preprocessed; empty if the source cannot be read twice. */
    string_array files; /* The real paths of its source and its headers. */
    bool is_cxx;
    bool has_fast_bodies;
    bool has_address_sanitizer; /* Which gives globals their redzones. */
    bool may_drop_data;         /* The linker may leave out the globals that nothing uses. */
};

/* Rewrites the bitcode at `path`, which must come straight from the front end, with value names. */
bool module_instrument(const char *path, struct module_settings settings, struct error *err);
