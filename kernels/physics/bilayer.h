/* Flat membranes, alone and in stacks. */
#pragma once

#include "kernels/physics/laws.h"

/* The amplitude per area of a sheet that reads head, tail, tail, head. */
INLINE real bilayer_amplitude(real q, real tail, real head, real tail_contrast, real head_contrast)
{
    return tail_contrast * slab(q, 2.0 * tail) +
           head_contrast * 2.0 * slab(q, head) * cos(q * (tail + 0.5 * head));
}

/* I in 1/cm, for sheets of this amplitude per area in all orientations, per `depth` of each. */
INLINE real sheet_intensity(real q, real amplitude, real depth)
{
    return sheet_law(2.0e-4 * PI * square(amplitude) / (depth > 0.0 ? depth : 1.0), q);
}

/* The phase between neighbours in a stack, less its whole turns. */
INLINE real stack_phase(real q, real spacing)
{
    const real turns = q * spacing * (0.5 / PI);
    return 2.0 * PI * (turns - rint(turns));
}

/* What pairs of sheets `apart` places apart add to Caille's S(q). Their separation has a variance
 * that grows as the logarithm of the distance. */
INLINE real caille_pairs(real q, int apart, real layers, real spacing, real caille)
{
    const real euler = 0.57721566490153286, n = apart, paired = fmin(n, 1.0);
    const real spread = paired * caille * (log(PI * fmax(n, 1.0)) + euler);
    const real damping = exp(-spread * square(q * spacing * (0.5 / PI)));
    return (1.0 + paired) * (1.0 - n / layers) * cos(n * stack_phase(q, spacing)) * damping;
}
