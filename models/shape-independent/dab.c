/*
[model]
title = Two random phases (Debye-Anderson-Brumberger)
family = shape-independent
kind = intensity
about = Two phases mixed at random, with sharp, smooth interfaces, as in a porous solid. The chance
  that two points lie in the same domain decays as exp(-r/L). The curve is flat below q = 1/L and
  follows Porod's q^-4 above it. For an absolute intensity, scale is 8 pi phi (1 - phi) drho^2 x
  1e-4, with drho in 1e-6/Ang^2.
equation = I = L^3/[1 + (q L)^2]^2
reference = P. Debye and A. M. Bueche, J. Appl. Phys. 20 (1949) 518
reference = P. Debye, H. R. Anderson and H. Brumberger, J. Appl. Phys. 28 (1957) 679

[parameters]
cor_length = 50 | Ang | 0 inf | - | L: the correlation length
*/

INLINE real intensity(real q, real cor_length)
{
    return cor_length * square(cor_length / (1.0 + square(q * cor_length)));
}
