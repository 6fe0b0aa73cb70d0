/*
[model]
title = Hard spheres with a square well
family = structure-factor
kind = structure
about = Hard spheres that attract each other with a constant energy out to a set distance. The
  attraction raises S at low q. The well is added to the direct correlation function c(r) of hard
  spheres as a weak perturbation, which agrees with simulation only for dilute spheres and a
  shallow well: hence the limits. For a narrow, deep well use stickyhardsphere.
equation = 1/S = 1 - 24 phi Integral c(r) r^2 sinc(2 q R r) dr,  r in diameters
equation = c = welldepth for 1 < r < wellwidth;  c = -(a + b r + phi a r^3/2) for r < 1
equation = a = [(1 + 2 phi)^2 + phi^3 (phi - 4)]/(1 - phi)^4
equation = b = -phi (18 + 20 phi - 12 phi^2 + phi^4)/[3 (1 - phi)^4]
reference = R. V. Sharma and K. C. Sharma, Physica A 89 (1977) 213

[parameters]
radius_effective = 50   | Ang       | 0 inf  | - | Radius of the hard core
volfraction      = 0.04 | -         | 0 0.08 | - | Volume fraction of the cores
welldepth        = 1.5  | kT        | 0 1.5  | - | Depth of the well
wellwidth        = 1.2  | diameters | 1 inf  | - | Distance between centres at which the well ends

[derived]
extent = 2*radius_effective*wellwidth
phi_core = radius_effective > 0 ? volfraction : 0
core_0 = 24*phi_core*((1 + 2*phi_core)^2 + phi_core^3*(phi_core - 4))/(1 - phi_core)^4
core_1 = -8*phi_core^2*(18 + 20*phi_core - 12*phi_core^2 + phi_core^4)/(1 - phi_core)^4
core_3 = phi_core*core_0/2
well = 8*phi_core*welldepth

[rules]
rule = well*(wellwidth^3 - 1) < 1 + core_0/3 + core_1/4 + core_3/6 | a well this wide and deep
  makes the fluid separate into two phases
*/
#include "kernels/physics/tails.h"

INLINE real intensity(real q, real radius_effective, real wellwidth, real core_0, real core_1,
                      real core_3, real well)
{
    const real k = 2.0 * q * radius_effective;
    const WaveTails t = wave_tails(k);
    /* moment_n is the integral of r^(n + 2) sinc(k r) over the core. */
    const real moment_0 = t.c2 - t.c3, moment_1 = t.c2 - 2.0 * (t.c3 - t.c4);
    const real moment_3 = t.c2 - 4.0 * t.c3 + 12.0 * t.c4 - 24.0 * (t.c5 - t.c6);
    const real attraction = well * (cube(wellwidth) * sphere_form(k * wellwidth) - 3.0 * moment_0);
    return 1.0 / (1.0 + core_0 * moment_0 + core_1 * moment_1 + core_3 * moment_3 - attraction);
}
