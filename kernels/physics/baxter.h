/* Baxter's factorisation of a fluid of spheres (Aust. J. Phys. 21 (1968) 563). With lengths in
 * diameters and k = 2 q R,
 *
 *     1/S(k) = |1 - 12 phi (integral of Q(r) exp(ikr) over r > 0)|^2,
 *
 * which is a sum of squares, so S cannot come out negative. */
#pragma once

#include "kernels/physics/tails.h"

/* The integral over the core, r < 1, where Q' = slope r + offset and Q(1) = edge. */
INLINE Complex baxter_core(PhaseTails tails, real slope, real offset, real edge)
{
    const Complex sum =
        complex_add_scaled(complex_scale(tails.e1, edge), -(slope + offset), tails.e2);
    return complex_add_scaled(sum, slope, tails.e3);
}

INLINE real baxter_structure(real packing, Complex integral)
{
    return 1.0 / complex_norm(complex_add_scaled(complex_of(1.0, 0.0), -12.0 * packing, integral));
}

/* Percus-Yevick S for spheres that stick on contact; `adhesion` is Baxter's lambda, and 0 gives
 * hard spheres. */
INLINE real adhesive_structure(real k, real packing, real adhesion)
{
    const real pull = adhesion * packing * (1.0 - packing), crowding = 1.0 / square(1.0 - packing);
    const real slope = (1.0 + 2.0 * packing - pull) * crowding;
    const real offset = 0.5 * (pull - 3.0 * packing) * crowding;
    return baxter_structure(packing,
                            baxter_core(phase_tails(k), slope, offset, adhesion * (1.0 / 12)));
}
