/*
[model]
title = A Gaussian peak
family = shape-independent
kind = intensity
about = One peak of height scale, to add to another model or to measure a reflection. A peak at q0
  means a repeat distance of 2 pi/q0, and a narrower peak means more repeats. Its full width at half
  height is 2.355 sigma. For a peak with long wings, see peak_lorentz.
equation = I = exp[-(q - q0)^2/(2 sigma^2)]
reference = S. R. Kline, J. Appl. Cryst. 39 (2006) 895

[parameters]
peak_pos = 0.05  | 1/Ang | -inf inf | - | q0: the position of the peak
sigma    = 0.005 | 1/Ang | 0 inf    | - | Standard deviation of the peak

[derived]
extent = pi/sigma

[rules]
rule = sigma > 0 | a peak needs a width above 0
warn = peak_pos >= 0 | the peak lies at negative q, so only its wing is seen
*/

INLINE real intensity(real q, real peak_pos, real sigma)
{
    return exp(-0.5 * square((q - peak_pos) / sigma));
}
