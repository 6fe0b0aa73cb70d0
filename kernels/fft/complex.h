/* Complex numbers, which the three dialects of device code do not share. */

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

INLINE Complex complex_add(Complex a, Complex b)
{
    return complex_of(a.re + b.re, a.im + b.im);
}

INLINE Complex complex_subtract(Complex a, Complex b)
{
    return complex_of(a.re - b.re, a.im - b.im);
}

INLINE Complex complex_scale(Complex z, real factor)
{
    return complex_of(z.re * factor, z.im * factor);
}

INLINE Complex complex_multiply(Complex a, Complex b)
{
    return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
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
