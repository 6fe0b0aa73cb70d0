/*
[model]
title = A microemulsion (Teubner-Strey)
family = shape-independent
kind = intensity
about = Domains of oil and water that alternate with a period d, and lose their order over a length
  xi. That gives one broad peak near 2 pi/d, sharper for a larger xi/d, and then the q^-4 of sharp
  interfaces. For xi below d/(2 pi) the peak is gone, and for a very large d the curve is that of dab.
  The volume fraction is in the model, so scale is 1 on an absolute scale.
equation = correlation function = exp(-r/xi) sinc(2 pi r/d)
equation = I = 8 pi phi (1 - phi) drho^2 xi^3/D
equation = D = [1 + (q - k)^2 xi^2][1 + (q + k)^2 xi^2],  k = 2 pi/d
reference = M. Teubner and R. Strey, J. Chem. Phys. 87 (1987) 3195
reference = K.-V. Schubert, R. Strey, S. R. Kline and E. W. Kaler, J. Chem. Phys. 101 (1994) 5343

[parameters]
volfraction_a = 0.5 | -          | 0 1      | -   | Volume fraction of phase a
sld_a         = 0.3 | 1e-6/Ang^2 | -inf inf | sld | SLD of phase a
sld_b         = 6.3 | 1e-6/Ang^2 | -inf inf | sld | SLD of phase b
d             = 100 | Ang        | 0 inf    | -   | Period: one domain of each phase
xi            = 30  | Ang        | 0 inf    | -   | Correlation length

[derived]
extent = 2*pi*xi
peak = 2*pi/d
strength = 1e-4*8*pi*volfraction_a*(1 - volfraction_a)*xi

[rules]
rule = d > 0 | the period must be above 0
*/

INLINE real intensity(real q, real sld_a, real sld_b, real xi, real peak, real strength)
{
    const real below = xi / (1.0 + square((q - peak) * xi));
    const real above = xi / (1.0 + square((q + peak) * xi));
    return strength * square(sld_a - sld_b) * below * above;
}
