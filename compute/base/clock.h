#pragma once

#include <time.h>

/* Monotonic seconds from an arbitrary start. */
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* That long from now, for the timed waits of pthreads. */
static inline struct timespec clock_deadline(double seconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    const long long nanoseconds = time.tv_nsec + (long long)(1e9 * seconds);
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}
