/* The form factor of a thin worm-like chain with excluded volume: Pedersen and Schurtenberger's fit
 * to simulations (Macromolecules 29 (1996) 7602, method 3), as corrected by Chen, Butler and Magid
 * (Langmuir 22 (2006) 6539). Lengths here are in Kuhn lengths, so the chain is n long.
 *
 * A coil formula serves up to a joint. Beyond it the chain is a rod, pi/(q n), plus two power laws
 * that make the value and the slope continuous. */
#pragma once

#include "kernels/physics/tails.h"

typedef struct {
    real value;
    real slope; /* against ln q */
} WormPoint;

/* Debye's function at x = q Rg. */
INLINE WormPoint worm_ideal(real x)
{
    const real debye = exp_tail2(x * x);
    WormPoint point = {debye, 4.0 * (exp_tail1(x * x) - debye)};
    return point;
}

/* A long chain passes from Debye's function to a series in x^(-1/0.585), and gains a term for its
 * local stiffness. */
INLINE WormPoint worm_swollen(real x, real n)
{
    /* The series diverges at small x. It is left out below the point at which the curve with it
     * would rise over a step of 5 % in q. */
    const real series_start = 0.0883055248, width = 0.1477;
    const real t = x > series_start ? pow(fmax(x, series_start), -1.0 / 0.585) : 0.0;
    const real series = t * (1.22 + t * (0.4288 - 1.651 * t));
    const real series_slope = t * (1.22 + t * (2 * 0.4288 - 3 * 1.651 * t)) * (-1.0 / 0.585);
    const real share = 1.0 / (1.0 + exp((1.523 - x) * (2.0 / width)));
    const real share_slope = share * (1.0 - share) * x * (2.0 / width);

    const real stiffness = (n > 10.0 ? 3.06 * pow(n, -0.44) : 1.0) / (15.0 * n);
    const real u = x * x, decay = exp(-u), tail = exp_tail1(u);

    const WormPoint ideal = worm_ideal(x);
    WormPoint point;
    point.value = (1.0 - share) * ideal.value + share * series +
                  stiffness * (4.0 - 11.0 * decay + 7.0 * tail);
    point.slope = (1.0 - share) * ideal.slope + share * series_slope +
                  share_slope * (series - ideal.value) +
                  stiffness * (22.0 * u * decay + 14.0 * (decay - tail));
    return point;
}

/* 1 at q = 0. */
INLINE real worm_form(real q, real length, real kuhn_length)
{
    const real n = fmax(length / kuhn_length, 1e-12), reach = q * kuhn_length;
    const int is_long = n > 4.0;
    const real swelling = pow(1.0 + square(n / 3.12) + cube(n / 8.67), 0.176 / 3);
    /* Benoit and Doty's Rg^2 for a stiff chain, over that of a random walk. */
    const real straightening = is_long ? 1.0 : 12.0 * n * decay_tails(2.0 * n).e4;
    const real rg = sqrt(swelling * straightening * n * (1.0 / 6));

    /* Under one Kuhn length the joint moves out with 1/Rg, or the rod would lie above I(0). */
    const real joint = is_long ? 3.1 : fmax(3.0, 0.72 / rg);
    const real x = fmin(reach, joint) * rg;
    const WormPoint swollen = worm_swollen(x, n), ideal = worm_ideal(x);
    const real value = is_long ? swollen.value : ideal.value;
    const real slope = is_long ? swollen.slope : ideal.slope;

    const real first = is_long ? 4.12 : 5.36, gap = is_long ? 0.30 : 0.26;
    const real rod = PI / (joint * n), excess = value - rod;
    const real second_share = -(slope + rod + first * excess) / gap;
    const real back = joint / fmax(reach, joint), log_back = log(back);
    const real beyond = exp(first * log_back) * (excess + second_share * expm1(gap * log_back));
    return reach > joint ? rod * back + beyond : value;
}
