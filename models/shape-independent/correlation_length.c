/*
[model]
title = A power law and a Lorentzian
family = shape-independent
kind = intensity
about = An empirical curve for polymer solutions that also hold large clusters. The power law at low
  q is the tail of the clusters. The knee at q = 1/cor_length gives the size of the mesh that the
  chains form, and the slope beyond it their statistics: 2 for ideal chains and 5/3 for swollen ones.
equation = I = A/q^n + C/[1 + (q xi)^m]
reference = B. Hammouda, D. L. Ho and S. R. Kline, Macromolecules 37 (2004) 6932

[parameters]
lorentz_scale = 10    | -   | 0 inf | - | C: the level of the plateau
porod_scale   = 1e-06 | -   | 0 inf | - | A: the strength of the power law
cor_length    = 50    | Ang | 0 inf | - | xi: the correlation length
porod_exp     = 3     | -   | 0 inf | - | n: the exponent at low q
lorentz_exp   = 2     | -   | 0 inf | - | m: the exponent at high q

[rules]
warn = lorentz_exp >= 1 && lorentz_exp <= 4 | chains and smooth surfaces give exponents from 1 to 4
*/
#include "kernels/physics/laws.h"

INLINE real intensity(real q, real lorentz_scale, real porod_scale, real cor_length, real porod_exp,
                      real lorentz_exp)
{
    return power_term(porod_scale, q, porod_exp) +
           lorentz_term(lorentz_scale, q * cor_length, lorentz_exp);
}
