/*
[model]
title = Sphere with up to ten shells
family = sphere
kind = spherical
about = A uniform core wrapped in n uniform shells, each with its own thickness and SLD. It
  describes layered particles, and with thin shells it approximates any radial profile. Every
  interface adds a ripple whose period in q is set by its radius.
equation = F = sum over core and shells of (sld_k - sld_solvent) [V(r_k) Phi(q r_k) - V(r_k-1) Phi(q r_k-1)]
equation = Phi(x) = 3 (sin x - x cos x)/x^3
reference = L. A. Feigin and D. I. Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum, New York (1987)

[parameters]
sld_core     = 1   | 1e-6/Ang^2 | -inf inf | sld   | SLD of the core
radius       = 200 | Ang        | 0 inf    | size  | Core radius
sld_solvent  = 6.4 | 1e-6/Ang^2 | -inf inf | sld   | SLD of the solvent
n            = 1   | -          | 0 10     | count | Number of shells
sld[n]       = 1.7 | 1e-6/Ang^2 | -inf inf | sld   | SLD of this shell
thickness[n] = 40  | Ang        | 0 inf    | size  | Thickness of this shell

[derived]
outer = radius + sum_thickness
volume = 4/3*pi*outer^3
extent = 2*outer
count = n + 1

[radius]
outer radius = outer
core radius = radius
*/

/* Layer 0 is the core, which is a shell that starts at the centre. */
typedef struct {
    real start, thickness, contrast;
} Layer;

INLINE Layer layer(int k, real core_contrast, real radius, real sld_solvent, list sld,
                   list thickness, list sum_thickness)
{
    const int entry = k > 0 ? k - 1 : 0;
    const real is_shell = k > 0 ? 1.0 : 0.0, is_core = 1.0 - is_shell;
    const Layer result = {is_shell * (radius + at(sum_thickness, entry)),
                          is_core * radius + is_shell * at(thickness, entry),
                          is_core * core_contrast + is_shell * (at(sld, entry) - sld_solvent)};
    return result;
}

INLINE real amplitude(real q, int k, real sld_core, real radius, real sld_solvent, list sld,
                      list thickness, list sum_thickness)
{
    const Layer l =
        layer(k, sld_core - sld_solvent, radius, sld_solvent, sld, thickness, sum_thickness);
    return l.contrast * shell(q, l.start, l.thickness);
}

INLINE real profile(real r, int k, real sld_core, real radius, real sld_solvent, list sld,
                    list thickness, list sum_thickness)
{
    const Layer l =
        layer(k, sld_core - sld_solvent, radius, sld_solvent, sld, thickness, sum_thickness);
    const real inside = r >= l.start && r < l.start + l.thickness ? l.contrast : 0.0;
    return k == 0 ? sld_solvent + inside : inside;
}
