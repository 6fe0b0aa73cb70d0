/*
[model]
title = Two Lorentzians
family = shape-independent
kind = intensity
about = An empirical curve for a sample with two separate lengths, such as clusters of chains and the
  mesh within them. Each term is a plateau that turns into a power law at the inverse of its length.
  An exponent of 2 makes a term the Ornstein-Zernike curve.
equation = I = A/[1 + (q xi_1)^n] + C/[1 + (q xi_2)^m]
reference = S. R. Kline, J. Appl. Cryst. 39 (2006) 895

[parameters]
lorentz_scale_1  = 10  | -   | -inf inf | - | A: the first plateau
lorentz_length_1 = 100 | Ang | -inf inf | - | xi_1: the first length
lorentz_exp_1    = 3   | -   | -inf inf | - | n: the first exponent
lorentz_scale_2  = 1   | -   | -inf inf | - | C: the second plateau
lorentz_length_2 = 10  | Ang | -inf inf | - | xi_2: the second length
lorentz_exp_2    = 2   | -   | -inf inf | - | m: the second exponent

[rules]
rule = min(lorentz_length_1, lorentz_length_2) >= 0 | a correlation length cannot be negative
warn = min(lorentz_scale_1, lorentz_scale_2) >= 0 | a negative term can make the intensity negative
warn = min(lorentz_exp_1, lorentz_exp_2) >= 0 | a negative exponent gives a rising curve
*/
#include "kernels/physics/laws.h"

INLINE real intensity(real q, real lorentz_scale_1, real lorentz_length_1, real lorentz_exp_1,
                      real lorentz_scale_2, real lorentz_length_2, real lorentz_exp_2)
{
    return lorentz_term(lorentz_scale_1, q * lorentz_length_1, lorentz_exp_1) +
           lorentz_term(lorentz_scale_2, q * lorentz_length_2, lorentz_exp_2);
}
