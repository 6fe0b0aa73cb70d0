/*
[model]
title = Sphere with one shell
family = sphere
kind = spherical
about = A uniform core inside a uniform shell, as in a micelle or a coated colloid. The waves from
  the two interfere. Where their contrasts have opposite signs they can cancel at q = 0, leaving a
  peak at finite q: the particle is matched on average and still visible.
equation = F = (sld_core - sld_solvent) V(R) Phi(q R)
equation =   + (sld_shell - sld_solvent) [V(R+t) Phi(q (R+t)) - V(R) Phi(q R)]
equation = Phi(x) = 3 (sin x - x cos x)/x^3
reference = A. Guinier and G. Fournet, Small-Angle Scattering of X-Rays, Wiley, New York (1955)

[parameters]
radius      = 60 | Ang        | 0 inf    | size | Core radius
thickness   = 10 | Ang        | 0 inf    | size | Shell thickness
sld_core    = 1  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the core
sld_shell   = 2  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the shell
sld_solvent = 3  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the solvent

[derived]
volume = 4/3*pi*(radius + thickness)^3
extent = 2*(radius + thickness)

[radius]
outer radius = radius + thickness
core radius = radius
*/

INLINE real amplitude(real q, real radius, real thickness, real sld_core, real sld_shell,
                      real sld_solvent)
{
    return (sld_core - sld_solvent) * ball(q, radius) +
           (sld_shell - sld_solvent) * shell(q, radius, thickness);
}

INLINE real profile(real r, real radius, real thickness, real sld_core, real sld_shell,
                    real sld_solvent)
{
    return r < radius ? sld_core : r < radius + thickness ? sld_shell : sld_solvent;
}
