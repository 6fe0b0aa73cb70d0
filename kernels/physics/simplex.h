/* The mean of exp(i q.r) over a tetrahedron is a divided difference of exp(i x) at the phases of
 * its corners (the Hermite-Genocchi formula). With the phases in order, each level of the table
 * divides by its widest gap, and a series stands in where even that is narrow. So no direction is
 * singular, and q = 0 is like any other point. */
#pragma once

#include "kernels/complex.h"

/* A phase, and exp(i phase). */
typedef struct {
    real phase;
    Complex wave;
} Corner;

INLINE Corner corner(real phase)
{
    const Corner made = {phase, {cos(phase), sin(phase)}};
    return made;
}

INLINE Corner corner_opposite(Corner a)
{
    const Corner made = {-a.phase, {a.wave.re, -a.wave.im}};
    return made;
}

/* The mean of exp(i x) over a simplex of dimension n with phases 0, a, b and c (0 where it has no
 * such corner), to the fifth order: the sum of i^k h_k n!/(n + k)!, with h_k the sum of all
 * products of k phases. */
INLINE Complex simplex_series(real n, real a, real b, real c)
{
    const real h1 = a + b + c, pairs = a * b + (a + b) * c, triple = a * b * c;
    const real h2 = h1 * h1 - pairs;
    const real h3 = h1 * h2 - pairs * h1 + triple;
    const real h4 = h1 * h3 - pairs * h2 + triple * h1;
    const real h5 = h1 * h4 - pairs * h3 + triple * h2;
    const real f1 = 1.0 / (n + 1.0), f2 = f1 / (n + 2.0), f3 = f2 / (n + 3.0);
    const real f4 = f3 / (n + 4.0), f5 = f4 / (n + 5.0);
    return complex_of(1.0 - f2 * h2 + f4 * h4, f1 * h1 - f3 * h3 + f5 * h5);
}

/* One level of the table, from the means without the last corner and without the first. */
INLINE Complex simplex_level(real n, Complex low, Complex high, real gap, Complex series)
{
    const real narrow = REAL_BITS == 32 ? 0.35 : 0.02;
    const real scale = n / fmax(gap, narrow);
    return complex_of(gap < narrow ? series.re : scale * (high.im - low.im),
                      gap < narrow ? series.im : scale * (low.re - high.re));
}

/* Corners go by rising phase, here and in the next two. */
INLINE Complex edge_mean(Corner a, Corner b)
{
    const real gap = b.phase - a.phase;
    const Complex series = complex_multiply(a.wave, simplex_series(1.0, gap, 0.0, 0.0));
    return simplex_level(1.0, a.wave, b.wave, gap, series);
}

INLINE Complex triangle_mean(Corner a, Corner b, Corner c)
{
    const real gap = c.phase - a.phase;
    const Complex series =
        complex_multiply(a.wave, simplex_series(2.0, b.phase - a.phase, gap, 0.0));
    return simplex_level(2.0, edge_mean(a, b), edge_mean(b, c), gap, series);
}

INLINE Complex tetrahedron_mean(Corner a, Corner b, Corner c, Corner d)
{
    const real gap = d.phase - a.phase;
    const Complex series =
        complex_multiply(a.wave, simplex_series(3.0, b.phase - a.phase, c.phase - a.phase, gap));
    return simplex_level(3.0, triangle_mean(a, b, c), triangle_mean(b, c, d), gap, series);
}

/* The sizes of three numbers, in order. */
typedef struct {
    real least, middle, most;
} Ranked;

INLINE Ranked ranked(real a, real b, real c)
{
    const real low = fmin(fabs(a), fabs(b)), high = fmax(fabs(a), fabs(b));
    const Ranked made = {fmin(low, fabs(c)), fmax(low, fmin(high, fabs(c))), fmax(high, fabs(c))};
    return made;
}

/* The phases, in rising order, at the corners of a regular tetrahedron that stand on alternate
 * corners of a cube. Its symmetry lets the components of q be ranked and made positive, at the
 * price of a complex conjugate, which changes neither |F| nor the mean of F. */
typedef struct {
    real a, b, c, d;
} Tips;

INLINE Tips regular_tips(real q_a, real q_b, real q_c, real circumradius)
{
    const real half_side = circumradius * 0.57735026918962576451;
    const Ranked x = ranked(half_side * q_a, half_side * q_b, half_side * q_c);
    const real sum = x.middle + x.least, difference = x.middle - x.least;
    const Tips made = {-x.most - difference, difference - x.most, x.most - sum, x.most + sum};
    return made;
}

/* The mean over that tetrahedron, shrunk about its centre by `scale`. */
INLINE Complex regular_mean(Tips tips, real scale)
{
    return tetrahedron_mean(corner(scale * tips.a), corner(scale * tips.b), corner(scale * tips.c),
                            corner(scale * tips.d));
}
