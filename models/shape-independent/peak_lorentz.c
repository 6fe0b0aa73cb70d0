/*
[model]
title = A Lorentzian peak
family = shape-independent
kind = intensity
about = One peak of height scale, with long wings. It comes from a repeat distance 2 pi/q0 whose
  order dies away exponentially, over a length of 1/peak_hwhm, as in a liquid or a poorly ordered
  mesophase. Add it to another model, or use it to measure a reflection.
equation = I = 1/[1 + ((q - q0)/w)^2]
reference = S. R. Kline, J. Appl. Cryst. 39 (2006) 895

[parameters]
peak_pos  = 0.05  | 1/Ang | -inf inf | - | q0: the position of the peak
peak_hwhm = 0.005 | 1/Ang | -inf inf | - | w: the half width at half height

[derived]
extent = 2*pi/abs(peak_hwhm)

[rules]
rule = peak_hwhm != 0 | a peak needs a width above 0
warn = peak_hwhm > 0 | the sign of the width is ignored
warn = peak_pos >= 0 | the peak lies at negative q, so only its wing is seen
*/

INLINE real intensity(real q, real peak_pos, real peak_hwhm)
{
    return 1.0 / (1.0 + square((q - peak_pos) / peak_hwhm));
}
