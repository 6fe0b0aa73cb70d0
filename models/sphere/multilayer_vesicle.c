/*
[model]
title = Concentric bilayers round a core of solvent
family = sphere
kind = spherical
about = A vesicle with several equal walls, and solvent in its core and between them. The walls add
  peaks at multiples of 2 pi over their spacing, under fine fringes from the whole size. The number
  of walls is rounded. As in SasView, the intensity is divided by the volume of the whole particle,
  so volfraction counts the solvent inside it too.
equation = F = sqrt(volfraction) drho Sum_k [B(r_k + t_shell) - B(r_k)], k = 0 ... n - 1
equation = r_k = R + k (t_shell + t_solvent), B(r) = 4 pi (sin qr - qr cos qr)/q^3
reference = B. Cabane, in Surfactant Solutions: New Methods of Investigation, ed. R. Zana, Dekker
  (1987)

[parameters]
volfraction   = 0.05 | -          | 0 1      | -          | Volume fraction of whole vesicles
radius        = 60   | Ang        | 0 inf    | size       | Radius of the core of solvent
thick_shell   = 10   | Ang        | 0 inf    | size       | Thickness of each wall
thick_solvent = 10   | Ang        | 0 inf    | size       | Gap between walls
sld_solvent   = 6.4  | 1e-6/Ang^2 | -inf inf | sld        | SLD of the solvent
sld           = 0.4  | 1e-6/Ang^2 | -inf inf | sld        | SLD of the walls
n_shells      = 2    | -          | 1 inf    | size count | Number of walls

[derived]
walls = floor(n_shells + 0.5)
spacing = thick_shell + thick_solvent
outer = radius + walls*spacing - thick_solvent
volume = 4*pi/3*outer^3
extent = 2*outer

[rules]
warn = volfraction <= 0.74 | spheres of one size cannot fill more than 74 % of space

[radius]
outer radius = outer
*/

/* The sum over the walls is done in closed form about the middle one, so any number of them costs
 * the same. With y the offset of a wall, it needs the sums of cos(q y) and of y sin(q y)/q, which
 * are a grating's sin(n x)/sin(x) and its slope, here measured from the nearest peak. */
INLINE real amplitude(real q, real sld, real sld_solvent, real volfraction, real radius,
                      real thick_shell, real spacing, real walls)
{
    const real x = 0.5 * q * spacing, order = rint(x / PI), off = x - PI * order;
    const real flips = 0.5 * order * (walls - 1.0);
    const real scale = (flips == floor(flips) ? walls : -walls) / sinc(off);
    const real cosines = scale * sinc(walls * off);
    const real slope =
        scale * square(walls) * sphere_form(walls * off) - cosines * sphere_form(off) / sinc(off);
    const real sines = square(spacing) / 12.0 * slope * (order == 0.0 ? 1.0 : off / fmax(x, 1.0));
    const real middle = radius + 0.5 * (walls - 1.0) * spacing;
    const real spread = 4.0 * PI * slab(q, thick_shell) * cos(q * (middle + 0.5 * thick_shell));
    return sqrt(volfraction) * (sld - sld_solvent) *
           (shell(q, middle, thick_shell) * cosines + spread * sines);
}

INLINE real profile(real r, real sld, real sld_solvent, real radius, real thick_shell, real spacing,
                    real outer)
{
    const real depth = r - radius;
    const real within = depth - spacing * floor(depth / (spacing + 1e-30));
    return depth >= 0.0 && r < outer && within < thick_shell ? sld : sld_solvent;
}
