/*
[model]
title = A sphere of up to ten layers with graded interfaces
family = sphere
kind = spherical
precision = double
about = Uniform layers, of which the first is the core, each followed by an interface that leads to
  the next layer or to the solvent. An interface follows the chosen shape, drawn as n_steps straight
  pieces, and a larger nu makes it more abrupt. A smooth interface makes the curve fall faster than
  1/q^4 past the inverse of its width.
equation = F = 4 pi Integral of (rho(r) - rho_solvent) r^2 sinc(q r) dr
equation = rho = sld_k + (sld_next - sld_k) f(z), z from 0 to 1 across an interface, with f by shape:
equation = 0: 1/2 + erf(nu (2 z - 1)/sqrt(2))/(2 erf(nu/sqrt(2))), 1: z^nu, 2: 1 - (1 - z)^nu
equation = 3: (1 - exp(-nu z))/(1 - exp(-nu)), 4: (exp(nu z) - 1)/(exp(nu) - 1), 5: 1 - (1 - z^2)^(nu/2 - 2)
reference = L. A. Feigin and D. I. Svergun, Structure Analysis by Small-Angle X-Ray and Neutron
  Scattering, Plenum (1987)
reference = B. Boucher et al., J. Phys. F 13 (1983) 1339

[parameters]
n_shells            = 1    | -          | 1 10     | count  | Number of layers, with the core
sld_solvent         = 1    | 1e-6/Ang^2 | -inf inf | sld    | SLD of the solvent
sld[n_shells]       = 4.06 | 1e-6/Ang^2 | -inf inf | sld    | SLD of the layer
thickness[n_shells] = 100  | Ang        | 0 inf    | size   | Thickness of its uniform part
interface[n_shells] = 50   | Ang        | 0 inf    | size   | Width of the interface outside it
shape[n_shells]     = 0    | -          | 0 5      | choice | Shape of that interface
nu[n_shells]        = 2.5  | -          | 1 inf    | -      | Abruptness of that interface
n_steps             = 35   | -          | 0 inf    | count  | Straight pieces in each interface

[choices]
shape = erf | Rpow | Lpow | Rexp | Lexp | Boucher

[derived]
outer = sum_thickness + sum_interface
volume = 4*pi/3*outer^3
extent = 2*outer
layers = floor(n_shells + 0.5)
steps = max(floor(n_steps + 0.5), 1)
count = layers*steps

[rules]
rule = n_steps >= 0.5 || sum_interface == 0 | an interface needs at least one step
rule = n_steps <= 10000 | n_steps may be at most 10000, which is far more than any curve can show
failure = the Boucher shape has no finite SLD unless nu is at least 4

[radius]
outer radius = outer
*/

#include "kernels/physics/uniform.h"

/* How far the SLD has gone towards the next layer's, at the end of a step. */
UNIFORM real progress(real shape, real nu, real step, real steps)
{
    const real z = step / steps;
    if (step <= 0.0 || step >= steps)
        return z;
    switch ((int)shape) {
    case 0:
        return 0.5 + 0.5 * erf(nu * sqrt(2.0) * (z - 0.5)) / erf(nu * sqrt(0.5));
    case 1:
        return pow(z, nu);
    case 2:
        return 1.0 - pow(1.0 - z, nu);
    case 3:
        return expm1(-nu * z) / expm1(-nu);
    case 4:
        return 1.0 - expm1(-nu * (1.0 - z)) / expm1(-nu);
    default:
        return 1.0 - pow(1.0 - z * z, 0.5 * nu - 2.0);
    }
}

INLINE int prepare(real layers, list shape, list nu, list interface)
{
    for (int i = 0; i < layers; i++)
        if (at(shape, i) == 5.0 && at(nu, i) < 4.0 && at(interface, i) > 0.0)
            return 1;
    return 0;
}

/* Each straight piece adds its fall in SLD, times the mean amplitude of the balls that end in it. */
INLINE real amplitude(real q, int k, real sld_solvent, real layers, real steps, list sld,
                      list sum_thickness, list interface, list sum_interface, list shape, list nu)
{
    const int i = k / (int)steps;
    const real step = k - i * (int)steps;
    const int last = i + 1 == (int)layers;
    const real next = (1 - last) * at(sld, i + 1 - last) + last * sld_solvent;
    const real share = progress(at(shape, i), at(nu, i), step + 1.0, steps) -
                       progress(at(shape, i), at(nu, i), step, steps);
    const real reach = 0.5 * at(interface, i) / steps;
    const real middle =
        at(sum_thickness, i + 1) + at(sum_interface, i) + (2.0 * step + 1.0) * reach;
    const real mean = sinc(q * reach) * ball(q, middle) + 4.0 / 3.0 * PI * middle * reach * reach *
                                                              sinc(q * middle) *
                                                              sphere_form(q * reach);
    return (at(sld, i) - next) * share * mean;
}

INLINE real profile(real r, real sld_solvent, real layers, real steps, list sld, list sum_thickness,
                    list interface, list sum_interface, list shape, list nu)
{
    for (int i = 0; i < layers; i++) {
        const real depth = r - at(sum_thickness, i + 1) - at(sum_interface, i);
        if (depth < 0.0)
            return at(sld, i);
        if (depth >= at(interface, i))
            continue;
        const real place = steps * depth / at(interface, i), step = floor(place);
        const real from = progress(at(shape, i), at(nu, i), step, steps);
        const real to = progress(at(shape, i), at(nu, i), step + 1.0, steps);
        const real next = i + 1 < layers ? at(sld, i + 1) : sld_solvent;
        return at(sld, i) + (next - at(sld, i)) * (from + (to - from) * (place - step));
    }
    return sld_solvent;
}
