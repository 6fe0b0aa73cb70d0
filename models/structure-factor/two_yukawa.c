/*
[model]
title = Hard spheres with two Yukawa tails
family = structure-factor
kind = structure
precision = double
prepared = 12
about = Hard spheres with two screened forces, each of its own strength k (positive repels, negative
  attracts) and range 2R/z. A short attraction with a long repulsion, as between proteins in little
  salt, gives a peak at low q from clusters of a preferred size. The mean spherical approximation
  has several mathematical solutions: this is the one in which no cores overlap. It underrates a
  strong attraction, and a strong repulsion between dilute spheres drives its g(r) negative at
  contact, where hayter_msa does better.
equation = U/kT = [k1 exp(-z1 (r - 1)) + k2 exp(-z2 (r - 1))]/r,  r in diameters
equation = g(r) = 0 for r < 1,  c(r) = -U/kT for r > 1,  S = 1/(1 - n c(q))
reference = J. S. Hoye and L. Blum, J. Stat. Phys. 16 (1977) 399
reference = Y. Liu, W.-R. Chen and S.-H. Chen, J. Chem. Phys. 122 (2005) 044507
reference = M. Broccio, D. Costa, Y. Liu and S.-H. Chen, J. Chem. Phys. 124 (2006) 084501

[parameters]
radius_effective = 50  | Ang | 0 inf    | - | Radius of the hard core
volfraction      = 0.1 | -   | 0 inf    | - | Volume fraction of the cores
k1               = 6   | -   | -inf inf | - | First energy at contact, in kT; positive repels
k2               = -2  | -   | -inf inf | - | Second energy at contact, in kT; positive repels
z1               = 10  | -   | 0 inf    | - | Diameter over the range of the first force
z2               = 2   | -   | 0 inf    | - | Diameter over the range of the second force

[derived]
extent = 2*radius_effective
packing = radius_effective > 0 ? volfraction : 0

[rules]
rule = volfraction <= 0.7405 | equal spheres cannot fill more than 0.74 of the volume
warn = volfraction <= 0.494 | hard spheres begin to crystallise at a volume fraction of 0.494
failure = an attraction this strong or long-ranged leaves no uniform fluid: the spheres separate
*/
#define YUKAWA_TERMS 2
#include "kernels/physics/yukawa.h"

INLINE int prepare(real *prepared, real extent, real packing, real k1, real k2, real z1, real z2)
{
    /* A force that reaches a billion diameters stands for one that is not screened at all. */
    const real longest = 1e-9;
    YukawaFluid fluid;
    fluid.packing = packing;
    yukawa_set_range(&fluid, 0, fmax(z1, longest));
    yukawa_set_range(&fluid, 1, fmax(z2, longest));
    const YukawaSystem system = yukawa_system(&fluid);
    const real energies[2] = {k1, k2};
    YukawaRoot root;
    if (!yukawa_solve(&fluid, &system, energies, &root))
        return 1;
    yukawa_store(&fluid, &system, &root, extent, prepared);
    return 0;
}

INLINE real intensity(real q, list prepared)
{
    return yukawa_structure(q, prepared);
}
