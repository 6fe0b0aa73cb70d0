/* exp, log, pow and atan without branches or calls, so that the host's compiler vectorises them. */
#pragma once

#if REAL_BITS == 32
#define MANTISSA_BITS 23
#define EXP_LIMIT 87.3
#define LN2_HEAD 0.693359375
#define LN2_REST (-2.12194440e-4)
#else
#define MANTISSA_BITS 52
#define EXP_LIMIT 708.3
#define LN2_HEAD 0.693147180369123816490
#define LN2_REST 1.90821492927058770002e-10
#endif

/* A whole number added to this appears in its low bits, which stands in for the conversions that
 * vector units lack. */
#define COUNTER (1.5 * (real)((real_bits)1 << MANTISSA_BITS))

INLINE real real_exp(real x)
{
    const real doublings = real_rint(x * 1.44269504088896340736);
    const real rest = (x - doublings * LN2_HEAD) - doublings * LN2_REST;
    const real power = real_of((bits_of(doublings + COUNTER) << MANTISSA_BITS) + bits_of(1.0));
    const real value = power * exp_near(rest);
    const real low = x < -EXP_LIMIT ? 0.0 : value;
    return x > EXP_LIMIT + 1.0 ? (real)INFINITY : low;
}

INLINE real real_expm1(real x)
{
    const real near = x * tail1_near(-x), far = real_exp(x) - 1.0;
    return x * x < 1.0 ? near : far;
}

INLINE real real_log(real x)
{
    /* x = 2^doublings m, with m within a factor sqrt(2) of 1 */
    const real_bits exponent = bits_of(x * 1.41421356237309504880) >> MANTISSA_BITS;
    const real_bits one = bits_of(1.0) >> MANTISSA_BITS;
    const real doublings = real_of(bits_of(COUNTER) + exponent - one) - COUNTER;
    const real m = real_of(bits_of(x) - ((exponent - one) << MANTISSA_BITS));
    const real s = (m - 1.0) / (m + 1.0);
    const real value =
        doublings * LN2_HEAD + (doublings * LN2_REST + 2.0 * s * atanh_over_x(s * s));
    const real finite = x < (real)INFINITY ? value : x;
    const real edge = x == 0.0 ? -(real)INFINITY : (real)NAN;
    return x > 0.0 ? finite : edge;
}

INLINE real real_log1p(real x)
{
    const real sum = 1.0 + x, lost = (x - (sum - 1.0)) / sum;
    return real_log(sum) + (lost * lost < 1.0 ? lost : 0.0);
}

INLINE real real_pow(real x, real y)
{
    const real size = real_exp(y * real_log(real_fabs(x)));
    const real odd = y == real_rint(y) ? -1.0 : (real)NAN;
    const real sign = y == 2.0 * real_rint(0.5 * y) ? 1.0 : odd;
    const real value = size * (x < 0.0 ? sign : 1.0);
    return y == 0.0 ? 1.0 : value;
}

INLINE real real_atan(real x)
{
    const real inverse = 1.0 / x, t = x * x > 1.0 ? inverse : x;
    const real angle = t * atan_over_x(t * t), far = (x < 0.0 ? -0.5 * PI : 0.5 * PI) - angle;
    return x * x > 1.0 ? far : angle;
}
