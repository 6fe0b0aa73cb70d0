/* Complex numbers, which the three dialects of device code do not share. */
#pragma once

typedef struct {
    real re, im;
} Complex;

INLINE Complex complex_of(real re, real im)
{
    Complex z;
    z.re = re;
    z.im = im;
    return z;
}

/* exp(i phase) */
INLINE Complex complex_turn(real phase)
{
    return complex_of(cos(phase), sin(phase));
}

INLINE Complex complex_add(Complex a, Complex b)
{
    return complex_of(a.re + b.re, a.im + b.im);
}

INLINE Complex complex_subtract(Complex a, Complex b)
{
    return complex_of(a.re - b.re, a.im - b.im);
}

/* a + weight b */
INLINE Complex complex_add_scaled(Complex a, real weight, Complex b)
{
    return complex_of(a.re + weight * b.re, a.im + weight * b.im);
}

INLINE Complex complex_scale(Complex z, real factor)
{
    return complex_of(z.re * factor, z.im * factor);
}

INLINE Complex complex_multiply(Complex a, Complex b)
{
    return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* |z|^2 */
INLINE real complex_norm(Complex z)
{
    return z.re * z.re + z.im * z.im;
}

INLINE Complex complex_divide(Complex a, Complex b)
{
    return complex_multiply(a, complex_scale(complex_of(b.re, -b.im), 1.0 / complex_norm(b)));
}

INLINE Complex complex_read(GLOBAL const real *array, int index)
{
    return complex_of(array[2 * index], array[2 * index + 1]);
}

INLINE void complex_write(GLOBAL real *array, int index, Complex z)
{
    array[2 * index] = z.re;
    array[2 * index + 1] = z.im;
}
