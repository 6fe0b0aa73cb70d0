/*
[model]
title = Hard spheres
family = structure-factor
kind = structure
about = Spheres that feel nothing of each other until they touch, and cannot overlap. Crowding
  evens out the density, so S falls below 1 at low q, and a peak grows near q = pi/R from the
  shell of nearest neighbours. This is the Percus-Yevick solution, which is good up to a volume
  fraction of about 0.45. It is the first thing to try for any uncharged, roughly round particle.
equation = S = 1/|1 - 12 phi Integral[0..1] Q(r) exp(2 i q R r) dr|^2
equation = Q(r) = [(1 + 2 phi)(r^2 - 1) - 3 phi (r - 1)]/[2 (1 - phi)^2]
equation = S(0) = (1 - phi)^4/(1 + 2 phi)^2
reference = J. K. Percus and G. J. Yevick, Phys. Rev. 110 (1958) 1
reference = R. J. Baxter, Aust. J. Phys. 21 (1968) 563
reference = M. Kotlarchyk and S.-H. Chen, J. Chem. Phys. 79 (1983) 2461

[parameters]
radius_effective = 50  | Ang | 0 inf  | - | Half the distance of closest approach
volfraction      = 0.2 | -   | 0 0.74 | - | Volume fraction of the spheres

[derived]
extent = 2*radius_effective
packing = radius_effective > 0 ? volfraction : 0

[rules]
warn = volfraction <= 0.494 | hard spheres begin to crystallise at a volume fraction of 0.494
*/
#include "kernels/physics/baxter.h"

INLINE real intensity(real q, real radius_effective, real packing)
{
    return adhesive_structure(2.0 * q * radius_effective, packing, 0.0);
}
