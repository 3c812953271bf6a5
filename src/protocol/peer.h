/* The peer of a program that is tested through a socket. It is a library that the loader puts in
 * front of libc, so it serves an ordinary build as it does ours. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PEER_LIBRARY "libpathsmith-peer.so"
/* Without an engine, this names a folder with the two files of a test. */
#define PEER_VARIABLE "PATHSMITH_PEER"
#define SOCKET_NAME "socket"
#define MESSAGES_NAME "messages"

enum { MAX_SOCKET_SIZE = 65507 /* Of a datagram. */, MAX_CUTS = 15 };

/* Each cut is the size of a message. The last message has all that the cuts leave, and a cut that
 * would leave nothing ends the list. All processes of a run share this. */
struct conversation {
    const uint8_t *bytes, *cuts;
    uint32_t size, cut_count;
    uint64_t inode; /* Of the program's end, or 0. */
    uint32_t sent;  /* How many messages have been, the latest from `start` to before `end`. */
    uint32_t start, end;
    bool has_datagrams;
    bool is_uncut; /* The program reads through a stream, which sees no messages. */
    bool is_heard; /* What it sends goes to standard output. */
};

/* The runtime has these, if the program has one. */
#define OF_RUNTIME __attribute__((weak, visibility("default")))
/* True between runs. */
OF_RUNTIME bool __pathsmith_is_serving(void);
/* Fills in the bytes and the cuts. False without an engine. */
OF_RUNTIME bool __pathsmith_conversation_begins(struct conversation *conversation);
/* Hears that the program waits for a further message. */
OF_RUNTIME void __pathsmith_conversation_pauses(void);
