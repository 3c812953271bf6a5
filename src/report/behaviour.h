/* What a user sees of a run: how it ends, and what it writes. */
#pragma once

#include "base/label.h"
#include "reference/contrast.h"
#include "report/model.h"

struct stream {
    byte_array bytes;
    bool is_steady; /* Else it differs from run to run, or was not seen, and is not compared. */
};

/* All zeros is an empty one. */
struct behaviour {
    struct label ending; /* "exit 0", "crash by SIGSEGV", "hang"... Empty if that varies. */
    struct stream streams[STREAM_COUNT];
};

void behaviour_free(struct behaviour *behaviour);

/* A command, made to run alike in any folder. The symbolic file goes by its bare name, and where
 * the program prints its own path, that reads as "../NAME". */
struct portable_command {
    struct command command;
    string_array argv;
};

/* `folder` is the one that `command` was meant for. */
void portable_command_init(struct portable_command *portable, const struct command *command,
                           const char *folder);
void portable_command_free(struct portable_command *portable);

/* Runs a kept input once, confined, in the current folder. */
bool behaviour_observe(struct behaviour *behaviour, const struct report_model *report,
                       uint32_t kept, const struct portable_command *portable, struct error *err);
/* Runs each of the `chosen` kept inputs twice, to see what is steady. `behaviours` has room for
 * every kept input. */
bool behaviour_establish(struct behaviour *behaviours, const struct report_model *report,
                         const index_array *chosen, const struct portable_command *portable,
                         struct error *err);

bool stream_equals(const struct stream *a, const struct stream *b);
/* Replaces each `from` in the stream with `to`. */
void stream_replace(struct stream *stream, const char *from, const char *to);
