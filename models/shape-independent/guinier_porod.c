/*
[model]
title = A Guinier law joined to a power law
family = shape-independent
kind = intensity
about = A size and a shape class without a detailed model. s is the slope at low q: 0 for a globule,
  1 for a rod and 2 for a sheet. rg is then that of the whole body, of the rod's cross-section
  (R/sqrt 2) or of the sheet's thickness (t/sqrt 12). A power law takes over at q1, where the two
  curves have the same value and slope.
equation = I = exp[-q^2 Rg^2/(3 - s)]/q^s  for q < q1;  I = I(q1) (q1/q)^m beyond
equation = q1 = sqrt[(m - s)(3 - s)/2]/Rg
reference = B. Hammouda, J. Appl. Cryst. 43 (2010) 716

[parameters]
rg        = 60 | Ang | 0 inf | - | Radius of gyration of the body's finite dimensions
s         = 1  | -   | 0 3   | - | Exponent at low q: 0 globule, 1 rod, 2 sheet
porod_exp = 3  | -   | 0 inf | - | m: the exponent at high q

[derived]
joint = sqrt((porod_exp - s)*(3 - s)/2)

[rules]
rule = s < 3 | with s = 3 the body has no finite dimension left to have a size
rule = porod_exp >= s | the curve must steepen for the two laws to join: porod_exp is less than s
*/

INLINE real intensity(real q, real rg, real s, real porod_exp, real joint)
{
    const real x = q * rg, guinier = pow(q, -s) * exp(-square(fmin(x, joint)) / (3.0 - s));
    return guinier * pow(x > joint ? joint / x : 1.0, porod_exp - s);
}
