/*
[model]
title = A sphere with a blurred surface
family = sphere
kind = spherical
about = A sphere whose surface is blurred by a Gaussian, the usual model of a swollen microgel. The
  density has fallen to about half at the radius and is nearly gone at two widths beyond it. The
  minima stay where the sharp sphere has them, but the curve drops below 1/q^4 past the inverse of
  the width. The fluctuations of the network inside are left out.
equation = F = drho V [3 (sin qR - qR cos qR)/(qR)^3] exp(-(q sigma)^2/2)
reference = M. Stieger et al., Langmuir 20 (2004) 7283
reference = F. Scheffold, Soft Matter 20 (2024) 8181

[parameters]
sld         = 1  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the sphere before the blur
sld_solvent = 3  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the solvent
radius      = 60 | Ang        | 0 inf    | size | Radius before the blur
fuzziness   = 10 | Ang        | 0 inf    | size | Width of the blur, sigma

[derived]
volume = 4*pi/3*radius^3
extent = 2*(radius + 4*fuzziness)

[rules]
warn = fuzziness <= radius/2 | the blur reaches the centre, so the sphere has no uniform core

[radius]
radius = radius
radius + fuzziness = radius + fuzziness
*/

INLINE real amplitude_sphere(real q, real sld, real sld_solvent, real radius)
{
    return (sld - sld_solvent) * ball(q, radius);
}

INLINE real amplitude_blur(real q, real fuzziness)
{
    return exp(-0.5 * square(q * fuzziness));
}

INLINE real profile(real r, real sld, real sld_solvent, real radius, real fuzziness)
{
    const real scale = 1.0 / (sqrt(2.0) * fuzziness + 1e-9);
    const real edge = radius * scale, here = fabs(r) * scale;
    const real share =
        0.5 * (erf(edge - here) + erf(edge + here)) -
        2.0 / sqrt(PI) * edge * exp(-square(edge - here)) * exp_tail1(4.0 * edge * here);
    return sld_solvent + (sld - sld_solvent) * share;
}
