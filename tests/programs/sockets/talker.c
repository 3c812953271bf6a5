/* Talks to a peer in the way that its first argument names, on the port of its second. It aborts if
 * it gets "HI", and then "MAGIC" as another message. A stream has them as lines. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *way;

static void hear(int fd, const char *message, ssize_t size)
{
    static int is_greeted;
    if (is_greeted && size >= 5 && !memcmp(message, "MAGIC", 5))
        abort();
    if (size == 2 && !memcmp(message, "HI", 2))
        is_greeted = send(fd, "hello\n", 6, 0);
}

static void await(int fd)
{
    static int events;
    fd_set set;
    FD_ZERO(&set);
    FD_SET(fd, &set);
    if (!strcmp(way, "poll"))
        poll(&(struct pollfd){fd, POLLIN}, 1, 5000);
    if (!strcmp(way, "select"))
        select(fd + 1, &set, NULL, NULL, NULL);
    if (strcmp(way, "epoll"))
        return;
    events = events ? events : epoll_create1(0);
    epoll_ctl(events, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN | EPOLLET});
    epoll_wait(events, &(struct epoll_event){0}, 1, -1);
}

static void *converse(void *connection)
{
    const int fd = (int)(long)connection;
    char message[16];
    FILE *stream = strcmp(way, "stream") ? NULL : fdopen(fd, "r");
    while (stream && fgets(message, sizeof message, stream))
        hear(fd, message, strlen(message) - 1);
    for (ssize_t size; !stream && (await(fd), size = read(fd, message, sizeof message)) > 0;)
        hear(fd, message, size);
    close(fd);
    return NULL;
}

int main(int argc, char **argv)
{
    struct sockaddr_in here = {
        AF_INET, htons(argc > 2 ? atoi(argv[2]) : 7), {htonl(INADDR_LOOPBACK)}};
    way = argv[1];
    const int fd = socket(AF_INET, strcmp(way, "udp") ? SOCK_STREAM : SOCK_DGRAM, 0);
    if (!strcmp(way, "client"))
        return connect(fd, (void *)&here, sizeof here) || converse((void *)(long)fd);
    if (bind(fd, (void *)&here, sizeof here))
        return 1;
    while (!strcmp(way, "udp")) {
        char message[16];
        socklen_t length = sizeof here;
        const ssize_t size = recvfrom(fd, message, sizeof message, 0, (void *)&here, &length);
        if (here.sin_addr.s_addr == htonl(INADDR_LOOPBACK))
            hear(fd, message, size);
    }
    for (listen(fd, 1);;) {
        pthread_t thread;
        await(fd);
        const long peer = accept(fd, NULL, NULL);
        if (!strcmp(way, "thread"))
            pthread_create(&thread, NULL, converse, (void *)peer);
        else if (strcmp(way, "fork"))
            converse((void *)peer);
        else if (!fork())
            return converse((void *)peer), 0;
        else
            close(peer);
    }
}
