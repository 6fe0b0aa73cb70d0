/*
[model]
title = Hollow sphere full of solvent
family = sphere
kind = spherical
about = A single spherical wall with solvent inside and out. Between 1/R and 1/t it scatters like
  a flat sheet, as 1/q^2, with ripples from the radius on top. volfraction counts the wall alone;
  with a structure factor, the vesicles crowd one another with the whole volume that they enclose.
equation = I = scale volfraction F^2/V_wall + background
equation = F = (sld - sld_solvent) [V(R+t) Phi(q (R+t)) - V(R) Phi(q R)]
equation = Phi(x) = 3 (sin x - x cos x)/x^3
reference = A. Guinier and G. Fournet, Small-Angle Scattering of X-Rays, Wiley, New York (1955)

[parameters]
sld         = 0.5  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the wall
sld_solvent = 6.36 | 1e-6/Ang^2 | -inf inf | sld  | SLD of the solvent
volfraction = 0.05 | -          | 0 1      | -    | Volume fraction of wall material
radius      = 100  | Ang        | 0 inf    | size | Inner radius
thickness   = 30   | Ang        | 0 inf    | size | Wall thickness

[derived]
outer = radius + thickness
volume = 4/3*pi*outer^3
shell_volume = 4*pi*thickness*(radius*outer + thickness^2/3)
extent = 2*outer
root_fraction = sqrt(volfraction)

[radius]
outer radius = outer
*/

INLINE real amplitude(real q, real sld, real sld_solvent, real root_fraction, real radius,
                      real thickness)
{
    return root_fraction * (sld - sld_solvent) * shell(q, radius, thickness);
}

INLINE real profile(real r, real sld, real sld_solvent, real radius, real thickness)
{
    return r >= radius && r < radius + thickness ? sld : sld_solvent;
}
