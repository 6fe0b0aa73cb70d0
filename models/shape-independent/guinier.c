/*
[model]
title = Guinier law
family = shape-independent
kind = intensity
about = Whatever its shape, a particle scatters like this while q Rg is below about 1.3, so a plot
  of ln I against q^2 is a straight line whose slope gives the radius of gyration. A negative rg
  stands for a negative Rg^2, which parts of opposite contrast can give, and makes the curve rise.
equation = I = scale exp(-q^2 Rg |Rg|/3) + background
reference = A. Guinier, Ann. Phys. (Paris) 12 (1939) 161
reference = A. Guinier and G. Fournet, Small-Angle Scattering of X-Rays, Wiley, New York (1955)

[parameters]
rg = 60 | Ang | -inf inf | - | Radius of gyration
*/

INLINE real intensity(real q, real rg)
{
    return exp(-(q * rg) * (q * fabs(rg)) * (1.0 / 3.0));
}
