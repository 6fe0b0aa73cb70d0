/*
[model]
title = A power law
family = shape-independent
kind = intensity
about = A straight line on a log-log plot, which means a structure with no length of its own in this
  range of q. The exponent tells what it is: 1 for rods, 2 for sheets or ideal chains, up to 3 for
  mass fractals, 3 to 4 for rough surfaces, 4 for smooth ones and more for diffuse ones. scale is the
  intensity at q = 1/Ang, and not a volume fraction.
equation = I = q^-power
reference = P. W. Schmidt, J. Appl. Cryst. 24 (1991) 414

[parameters]
power = 4 | - | -inf inf | - | The exponent, positive for a falling curve

[rules]
warn = power >= 0 | a negative power gives a rising curve: the minus sign is already in the law
*/

INLINE real intensity(real q, real power)
{
    return pow(q, -power);
}
