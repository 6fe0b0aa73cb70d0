/*
[model]
title = Thermal fluctuations (Ornstein-Zernike)
family = shape-independent
kind = intensity
about = Fluctuations of concentration whose correlation decays as exp(-r/L)/r, as in a semi-dilute
  polymer solution or a mixture near its critical point. The curve is flat below q = 1/L and falls
  as q^-2 above it, so 1/I against q^2 is a straight line. scale is I(0).
equation = I = 1/[1 + (q L)^2]
reference = L. S. Ornstein and F. Zernike, Proc. Acad. Sci. Amsterdam 17 (1914) 793

[parameters]
cor_length = 50 | Ang | 0 inf | - | L: the correlation length
*/

INLINE real intensity(real q, real cor_length)
{
    return 1.0 / (1.0 + square(q * cor_length));
}
