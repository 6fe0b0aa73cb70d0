/*
[model]
title = A gel: a Gaussian and a Lorentzian
family = shape-independent
kind = intensity
about = A gel scatters as a polymer solution does, plus an excess at low q. The Lorentzian is the
  solution: thermal fluctuations of the chains, over the dynamic length. The Gaussian is the excess:
  dense regions that the cross-links have frozen in, of about the static length. It suits physical
  gels; see also gel_fit.
equation = I = I_G exp(-q^2 Xi^2/2) + I_L/(1 + q^2 xi^2)
reference = G. Evmenenko, E. Theunissen, K. Mortensen and H. Reynaers, Polymer 42 (2001) 2907

[parameters]
gauss_scale        = 100 | -   | -inf inf | - | I_G: the frozen part at q = 0
cor_length_static  = 100 | Ang | 0 inf    | - | Xi: the size of the frozen regions
lorentz_scale      = 50  | -   | -inf inf | - | I_L: the fluctuating part at q = 0
cor_length_dynamic = 20  | Ang | 0 inf    | - | xi: the correlation length of the fluctuations

[rules]
warn = min(gauss_scale, lorentz_scale) >= 0 | a negative term can make the intensity negative
warn = cor_length_static >= cor_length_dynamic | frozen regions are normally larger than the mesh
*/

INLINE real intensity(real q, real gauss_scale, real cor_length_static, real lorentz_scale,
                      real cor_length_dynamic)
{
    return gauss_scale * exp(-0.5 * square(q * cor_length_static)) +
           lorentz_scale / (1.0 + square(q * cor_length_dynamic));
}
