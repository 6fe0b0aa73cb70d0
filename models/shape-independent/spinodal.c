/*
[model]
title = Spinodal decomposition
family = shape-independent
kind = intensity
about = A mixture quenched into its unstable region separates everywhere at once, into domains with
  a period of 2 pi/q_0. The peak, of height scale, moves to lower q as they coarsen. Matter is
  conserved, so the curve rises from zero as q^2, and it falls as q^-gamma. In three dimensions gamma
  is 4 for separate droplets and 6 for the tangled domains of a critical mixture.
equation = I = (1 + gamma/2) x^2/(gamma/2 + x^(2 + gamma)),  x = q/q_0
reference = H. Furukawa, Physica A 123 (1984) 497
reference = T. Hashimoto, M. Takenaka and H. Jinnai, J. Appl. Cryst. 24 (1991) 457

[parameters]
gamma = 3   | -     | -inf inf | - | The exponent at high q
q_0   = 0.1 | 1/Ang | -inf inf | - | The position of the peak

[rules]
rule = q_0 > 0 | the peak must lie at a q above 0
rule = gamma > 0 | the curve has a peak only for a positive gamma
warn = gamma >= 2 && gamma <= 6 | theory gives a gamma from 2 to 6
*/

INLINE real intensity(real q, real gamma, real q_0)
{
    const real x = q / q_0;
    return (1.0 + 0.5 * gamma) / (0.5 * gamma / square(x) + pow(x, gamma));
}
