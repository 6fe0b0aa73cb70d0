/* The terms that empirical curves are made of. */
#pragma once

/* scale/q^power. A term that is switched off stays 0 where the power law is infinite. */
INLINE real power_term(real scale, real q, real power)
{
    return scale * pow(scale == 0.0 ? 1.0 : q, -power);
}

/* scale/(1 + x^power), for x >= 0 */
INLINE real lorentz_term(real scale, real x, real power)
{
    return scale / (1.0 + pow(x, power));
}

/* Randomly oriented flat sheets: strength/q^2, which is infinite at q = 0 unless nothing scatters. */
INLINE real sheet_law(real strength, real q)
{
    return strength / square(strength == 0.0 ? 1.0 : q);
}
