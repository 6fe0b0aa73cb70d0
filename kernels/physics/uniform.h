/* UNIFORM goes in place of INLINE before a helper that returns a `real` and whose arguments do not
 * depend on q. The cpu back end then calls it once for all lanes, so it may branch or call libm
 * and its caller still vectorises. */
#pragma once

#ifdef ON_CPU
#define UNIFORM static __attribute__((noinline, const, unused))
#else
#define UNIFORM INLINE
#endif
