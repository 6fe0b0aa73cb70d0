/* UNIFORM goes in place of INLINE before a helper that returns a `real` and whose arguments do not
 * depend on q. The cpu back end then calls it once for all lanes, so it may branch or call libm
 * and its caller still vectorises. */
#pragma once

#ifdef ON_CPU
#define UNIFORM static __attribute__((noinline, const, unused))
#else
#define UNIFORM INLINE
#endif

/* The sine of a share of a right angle; 1 - share gives the cosine. */
UNIFORM real quarter_sine(real share)
{
    return sin(0.5 * PI * share);
}
