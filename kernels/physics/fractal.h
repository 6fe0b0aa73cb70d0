/* Teixeira's mass fractal: S(q) = 1 + Gamma(D + 1) (xi/R)^D fractal_decay(q xi, D). */
#pragma once

/* The transform of r^(D-3) exp(-r), scaled to 1 at x = 0. D = 1 needs no case of its own. */
INLINE real fractal_decay(real x, real dimension)
{
    const real angle = atan(x), ratio = angle / x;
    const real size = pow(1.0 + x * x, 0.5 * (1.0 - dimension));
    return (x > 1e-10 ? ratio : 1.0) * sinc((dimension - 1.0) * angle) * size;
}
