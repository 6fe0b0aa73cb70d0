/*
[model]
title = A sphere with up to ten exponential shells
family = sphere
kind = spherical
precision = double
about = A uniform core inside shells whose SLD runs from sld_in to sld_out along an exponential. A
  large positive A keeps the change to the outside of a shell and a large negative A to the inside.
  A small one, such as 0.0001, gives a straight ramp. As in SasView, A = 0 is special: the shell is
  then flat at sld_in. Smoothing a step makes the curve fall faster than 1/q^4.
equation = F = 4 pi Integral of (rho(r) - rho_solvent) r^2 sinc(q r) dr
equation = rho = sld_in + (sld_out - sld_in) (exp(A z) - 1)/(exp(A) - 1), z from 0 to 1 across a shell
reference = L. A. Feigin and D. I. Svergun, Structure Analysis by Small-Angle X-Ray and Neutron
  Scattering, Plenum (1987)

[parameters]
sld_core            = 1   | 1e-6/Ang^2 | -inf inf | sld   | SLD of the core
radius_core         = 200 | Ang        | 0 inf    | size  | Radius of the core
sld_solvent         = 6.4 | 1e-6/Ang^2 | -inf inf | sld   | SLD of the solvent
n_shells            = 1   | -          | 0 10     | count | Number of shells
sld_in[n_shells]    = 1.7 | 1e-6/Ang^2 | -inf inf | sld   | SLD at the inside of the shell
sld_out[n_shells]   = 2   | 1e-6/Ang^2 | -inf inf | sld   | SLD at the outside of the shell
thickness[n_shells] = 40  | Ang        | 0 inf    | size  | Thickness of the shell
A[n_shells]         = 1   | -          | -inf inf | -     | Steepness of the exponential, or 0 for flat

[derived]
outer = radius_core + sum_thickness
volume = 4*pi/3*outer^3
extent = 2*outer
count = floor(n_shells + 0.5) + 1

[rules]
warn = outer >= 2 | the particle is no larger than an atom

[radius]
outer radius = outer
*/

#include "kernels/physics/uniform.h"

UNIFORM real either(real condition, real yes, real no)
{
    return condition != 0.0 ? yes : no;
}

/* (exp(A z) - 1)/(exp(A) - 1), for any size and sign of A. */
UNIFORM real rise(real steepness, real z)
{
    const real size = fabs(steepness);
    return z * exp_tail1(size * z) / exp_tail1(size) * exp(fmax(steepness, 0.0) * (z - 1.0));
}

/* The slope of rise() at z = 0; that at z = 1 is had with -A. */
UNIFORM real first_slope(real steepness)
{
    return exp(-fmax(steepness, 0.0)) / exp_tail1(fabs(steepness));
}

INLINE real rise_point(real q, real inner, real thickness, real steepness, real z)
{
    const real r = inner + z * thickness;
    return rise(steepness, z) * r * r * sinc(q * r);
}

/* The amplitude of a shell whose contrast is rise(). The closed form cancels where both A and q t
 * are small, and there Gauss's rule of four points is as good as exact. */
INLINE real graded_shell(real q, real inner, real thickness, real steepness)
{
    const real gauss = 0.17392742256872692869 *
                           (rise_point(q, inner, thickness, steepness, 0.06943184420297371239) +
                            rise_point(q, inner, thickness, steepness, 0.93056815579702628761)) +
                       0.32607257743127307131 *
                           (rise_point(q, inner, thickness, steepness, 0.33000947820757186760) +
                            rise_point(q, inner, thickness, steepness, 0.66999052179242813240));
    const real outer = inner + thickness, phase2 = square(q * thickness);
    const real small = REAL_BITS == 32 ? 1.0 : 0.04, rate2 = steepness * steepness + phase2;
    const real inverse = 1.0 / fmax(rate2, small);
    const real start = first_slope(steepness), end = first_slope(-steepness);
    const real sine_in = start * inner * sinc(q * inner), sine_out = end * outer * sinc(q * outer);
    const real cosines = end * cos(q * outer) - start * cos(q * inner);
    const real edges =
        outer * sine_out - inner * sine_in -
        2.0 * thickness * inverse * (steepness * (sine_out - sine_in) - thickness * cosines);
    const real closed = inverse * (phase2 * ball(q, outer) + 4.0 * PI * thickness * edges -
                                   start * steepness * shell(q, inner, thickness));
    return rate2 < small ? 4.0 * PI * thickness * gauss : closed;
}

/* Region 0 is the core, and region k is shell k. */
INLINE real amplitude(real q, int k, real sld_core, real sld_solvent, real radius_core, list sld_in,
                      list sld_out, list thickness, list sum_thickness, list A)
{
    const int i = k - (k > 0);
    const real inner = either(k, radius_core + at(sum_thickness, i), 0.0);
    const real across = either(k, at(thickness, i), radius_core);
    const real flat = either(k, at(sld_in, i), sld_core) - sld_solvent;
    const real change = either(k * at(A, i), 1.0, 0.0) * (at(sld_out, i) - at(sld_in, i));
    return flat * shell(q, inner, across) + change * graded_shell(q, inner, across, at(A, i));
}

INLINE real profile(real r, real sld_core, real sld_solvent, real radius_core, real count,
                    list sld_in, list sld_out, list thickness, list sum_thickness, list A)
{
    if (r < radius_core)
        return sld_core;
    for (int i = 0; i + 1 < count; i++) {
        const real depth = r - radius_core - at(sum_thickness, i);
        if (depth >= at(thickness, i))
            continue;
        const real share = at(A, i) == 0.0 ? 0.0 : rise(at(A, i), depth / at(thickness, i));
        return at(sld_in, i) + (at(sld_out, i) - at(sld_in, i)) * share;
    }
    return sld_solvent;
}
