/*
[model]
title = Beaucage's unified levels
family = shape-independent
kind = intensity
about = An empirical curve for a hierarchy such as particles in aggregates in agglomerates. Each
  level is a Guinier knee followed by a power law, which an error function switches on past the knee
  and the next level's knee switches off. Number the levels from the LARGEST down. B and G are
  independent here, though a real structure ties them (B = 2 G/rg^2 for an ideal coil), so a free fit
  can make kinks that mean nothing.
equation = I = Sum[i] G_i exp(-q^2 Rg_i^2/3) + B_i exp(-q^2 Rg_(i+1)^2/3) s_i^P_i
equation = s_i = erf(q Rg_i/sqrt 6)^3/q
equation = The last level's power law is not switched off.
reference = G. Beaucage, J. Appl. Cryst. 28 (1995) 717
reference = G. Beaucage, J. Appl. Cryst. 29 (1996) 134
reference = B. Hammouda, J. Appl. Cryst. 43 (2010) 1474

[parameters]
level        = 1       | -    | 1 6      | count | Number of levels
rg[level]    = 15.8    | Ang  | 0 inf    | -     | Radius of gyration of the level
power[level] = 4       | -    | -inf inf | -     | P: the exponent of its power law
B[level]     = 4.5e-06 | 1/cm | -inf inf | -     | The strength of its power law
G[level]     = 400     | 1/cm | 0 inf    | -     | The height of its Guinier plateau

[derived]
count = floor(level + 0.5)

[rules]
warn = count < 2 || rg1 >= rg2 | the levels should run from the largest rg down
warn = power1 >= 0 | a negative power gives a rising curve: the minus sign is already in the law
*/
#include "kernels/physics/laws.h"

INLINE real intensity(real q, int k, real count, list rg, list power, list B, list G)
{
    const int is_last = k + 1 >= count;
    const real x = q * at(rg, k), next = is_last ? 0.0 : q * at(rg, is_last ? k : k + 1);
    const real onset = erf(x * sqrt(1.0 / 6));
    const real length = q > 0.0 ? square(onset) * (onset / q) : 0.0;
    return at(G, k) * exp(x * x * (-1.0 / 3)) +
           exp(next * next * (-1.0 / 3)) * power_term(at(B, k), length, -at(power, k));
}
