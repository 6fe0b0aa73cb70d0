/*
[model]
title = The textbook sphere
family = sphere
kind = spherical
about = The formula as it is printed, which cancels at low q.

[parameters]
radius = 50 | Ang | 0 inf | size | Radius

[derived]
volume = 4/3*pi*radius^3
extent = 2*radius
*/

INLINE real amplitude(real q, real radius, real volume)
{
    real x = q * radius;
    return 15.0 * volume * (sin(x) - x * cos(x)) / cube(x);
}
