/*
[model]
title = Porod's law
family = shape-independent
kind = intensity
about = The tail of any structure with sharp, smooth interfaces, at q far above the inverse of its
  smallest size. The shape no longer matters there, only the area. scale is the Porod constant,
  2 pi drho^2 S/V x 1e-4, with drho in 1e-6/Ang^2 and the area per volume S/V in 1/Ang, so data on
  an absolute scale give the specific surface.
equation = I = 1/q^4
reference = G. Porod, Kolloid-Z. 124 (1951) 83

[parameters]
*/

INLINE real intensity(real q)
{
    return 1.0 / square(q * q);
}
