/*
[model]
title = Two power laws
family = shape-independent
kind = intensity
about = Two straight lines on a log-log plot that meet at a corner. The corner marks a length, about
  1/crossover, at which the structure changes in kind: a rod (slope 1), for one, shows its surface
  (slope 4) beyond the inverse of its radius. Real curves round the corner; see guinier_porod.
equation = I = A q^-m1  for q < qc;  I = A qc^-m1 (qc/q)^m2 beyond
reference = S. R. Kline, J. Appl. Cryst. 39 (2006) 895

[parameters]
coefficent_1 = 1    | -     | -inf inf | - | A: the strength of the first law
crossover    = 0.04 | 1/Ang | 0 inf    | - | qc: where the two laws meet
power_1      = 1    | -     | 0 inf    | - | m1: the exponent at low q
power_2      = 4    | -     | 0 inf    | - | m2: the exponent at high q

[rules]
rule = crossover > 0 | the two laws must meet at a q above 0
warn = coefficent_1 >= 0 | the intensity is negative
*/
#include "kernels/physics/laws.h"

INLINE real intensity(real q, real coefficent_1, real crossover, real power_1, real power_2)
{
    return power_term(coefficent_1, fmin(q, crossover), power_1) *
           pow(crossover / fmax(q, crossover), power_2);
}
