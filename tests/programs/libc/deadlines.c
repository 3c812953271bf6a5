/* pathsmith: --stdin 1 */
/* A deadline that comes from a clock means the same to the function that waits for it. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static sem_t ready;

static void *post_soon(void *unused)
{
    usleep(1000);
    sem_post(&ready);
    return unused;
}

int main(void)
{
    char byte = 0;
    if (read(0, &byte, 1) != 1 || byte != 'w')
        return 0;
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    if (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &moment, NULL) != 0)
        return 0;

    pthread_t thread;
    struct timeval now;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, post_soon, NULL);
    gettimeofday(&now, NULL);
    if (sem_timedwait(&ready, &(struct timespec){now.tv_sec + 60, 0}) == 0)
        abort();
}
