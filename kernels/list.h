/* How a model reads a list parameter, and the SLD that one spin state sees. */
#pragma once

/* SLD = nuclear x the parameter + (x, y, z) . its magnetisation. */
typedef struct {
    GLOBAL const real *moments; /* three for each SLD */
    real nuclear, x, y, z;
    int magnetic; /* known when compiling, so that other kernels pay nothing */
} Spin;

INLINE real sld_seen(Spin spin, real sld, int number)
{
    if (!spin.magnetic)
        return sld;
    GLOBAL const real *moment = spin.moments + 3 * number;
    return spin.nuclear * sld + spin.x * moment[0] + spin.y * moment[1] + spin.z * moment[2];
}

typedef struct {
    GLOBAL const real *values;
    Spin spin;
    int first_sld; /* -1 unless it is a list of SLDs */
} list;

INLINE list list_of(GLOBAL const real *values, Spin spin, int first_sld)
{
    const list result = {values, spin, first_sld};
    return result;
}

INLINE real at(list from, int k)
{
    if (from.first_sld < 0)
        return from.values[k];
    return sld_seen(from.spin, from.values[k], from.first_sld + k);
}
