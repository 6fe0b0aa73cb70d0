/* What is left of exp(x) after its first n Taylor terms, over x^n:
 *
 *     E_n(x) = sum over j of x^j/(j + n)!,    E_(n+1) = (E_n - 1/n!)/x.
 *
 * E_(n+1)(x) is also the integral of exp(x r) (1 - r)^n/n! over r from 0 to 1, so the transform of
 * any polynomial is a sum of these. Near x = 0 the recurrence runs down from a series and elsewhere
 * up from the exponential, which keeps the digits. The compiler drops the orders that go unused. */
#pragma once

#include "kernels/complex.h"

/* E_n(-x), for real x of either sign. */
typedef struct {
    real e0, e1, e2, e3, e4, e5;
} DecayTails;

INLINE DecayTails decay_tails(real x)
{
    const int small = fabs(x) < 1.5;
    const real near = small ? x : 0.0, inverse = 1.0 / (small ? 1.0 : x);
    real series = 1.0;
    UNROLL
    for (int j = REAL_BITS > 32 ? 21 : 14; j > 5; j--)
        series = 1.0 - near * (1.0 / j) * series;
    const real s5 = series * (1.0 / 120), s4 = 1.0 / 24 - near * s5, s3 = 1.0 / 6 - near * s4;
    const real s2 = 0.5 - near * s3, s1 = 1.0 - near * s2;
    const real f0 = exp(-x), f1 = (1.0 - f0) * inverse, f2 = (1.0 - f1) * inverse;
    const real f3 = (0.5 - f2) * inverse, f4 = (1.0 / 6 - f3) * inverse;
    const real f5 = (1.0 / 24 - f4) * inverse;
    DecayTails tails = {
        f0, small ? s1 : f1, small ? s2 : f2, small ? s3 : f3, small ? s4 : f4, small ? s5 : f5};
    return tails;
}

/* Stumpff's functions: c_n is the real part of E_n(ik), and k c_(n+1) its imaginary part. */
typedef struct {
    real c0, c1, c2, c3, c4, c5, c6;
} WaveTails;

/* n! c_n, for k^2 below 4. */
INLINE real wave_series(int n, real k2)
{
    real series = 1.0;
    UNROLL
    for (int j = REAL_BITS > 32 ? 9 : 5; j > 0; j--)
        series = 1.0 - k2 * (1.0 / ((n + 2 * j - 1) * (n + 2 * j))) * series;
    return series;
}

INLINE WaveTails wave_tails(real k)
{
    const int small = fabs(k) < 2.0;
    const real near = small ? k * k : 0.0, inverse = 1.0 / (small ? 1.0 : k);
    const real s6 = wave_series(6, near) * (1.0 / 720), s5 = wave_series(5, near) * (1.0 / 120);
    const real s4 = 1.0 / 24 - near * s6, s3 = 1.0 / 6 - near * s5;
    const real s2 = 0.5 - near * s4, s1 = 1.0 - near * s3;
    const real far = inverse * inverse, f0 = cos(k), f1 = sin(k) * inverse;
    const real f2 = (1.0 - f0) * far, f3 = (1.0 - f1) * far;
    const real f4 = (0.5 - f2) * far, f5 = (1.0 / 6 - f3) * far, f6 = (1.0 / 24 - f4) * far;
    WaveTails tails = {f0,
                       small ? s1 : f1,
                       small ? s2 : f2,
                       small ? s3 : f3,
                       small ? s4 : f4,
                       small ? s5 : f5,
                       small ? s6 : f6};
    return tails;
}

/* E_n(ik). */
typedef struct {
    Complex e0, e1, e2, e3;
} PhaseTails;

INLINE PhaseTails phase_tails(real k)
{
    const WaveTails wave = wave_tails(k);
    PhaseTails tails = {complex_of(wave.c0, k * wave.c1), complex_of(wave.c1, k * wave.c2),
                        complex_of(wave.c2, k * wave.c3), complex_of(wave.c3, k * wave.c4)};
    return tails;
}
