/*
[model]
title = A large sphere coated with small ones
family = sphere
kind = intensity
q = 0.0001 0.2
about = A droplet with small spheres scattered at random over its surface, as in a Pickering
  emulsion, and more of them free in the solvent. Low q shows the coated droplet and high q the small
  spheres. Their centres lie penetration x radius_sm outside the droplet's surface: -1 is just
  immersed, 0 half way and 1 just touching. As in SasView, only the sizes of the two contrasts count
  and not their signs, and I(0) adds the droplet and its coat as intensities. Both volume fractions
  are in the model, so scale is 1 on an absolute scale.
equation = I = (a^2 + b^2) (V_L/phi_L) P + phi_S (1 - f) drho_S^2 V_S F_S^2
equation = P = [(a F_L + b F_S s)^2 + b^2 F_S^2 (1 - s^2)/N]/(a + b)^2
equation = a = phi_L |drho_L|,  b = f phi_S |drho_S|,  N = f phi_S V_L/(phi_L V_S)
equation = F = 3 j1(q R)/(q R),  s = sinc(q (R_L + penetration R_S))
equation = f = surface_fraction
reference = K. Larson-Smith, A. Jackson and D. C. Pozzo, J. Colloid Interface Sci. 343 (2010) 36

[parameters]
sld_lg           = -0.4  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the large spheres
sld_sm           = 3.5   | 1e-6/Ang^2 | -inf inf | sld  | SLD of the small spheres
sld_solvent      = 6.36  | 1e-6/Ang^2 | -inf inf | sld  | SLD of the solvent
volfraction_lg   = 0.05  | -          | -inf inf | -    | Volume fraction of the large spheres
volfraction_sm   = 0.005 | -          | -inf inf | -    | Volume fraction of all the small spheres
surface_fraction = 0.4   | -          | -inf inf | -    | Share of the small spheres that are adsorbed
radius_lg        = 5000  | Ang        | 0 inf    | size | Radius of the large spheres
radius_sm        = 100   | Ang        | 0 inf    | size | Radius of the small spheres
penetration      = 0     | Ang        | -1 1     | size | Height of a small centre, as a fraction of radius_sm

[derived]
orbit = radius_lg + penetration*radius_sm
extent = 2*(orbit + radius_sm)
adsorbed = volfraction_sm*surface_fraction
cell_volume = 4/3*pi*radius_lg^3/volfraction_lg

[rules]
rule = volfraction_lg > 0 | the small spheres need large ones to sit on: volfraction_lg must be above 0
rule = volfraction_sm >= 0 && volfraction_lg + volfraction_sm <= 1 | the volume fractions cannot be
  negative or add up to more than 1
rule = surface_fraction >= 0 && surface_fraction <= 1 | surface_fraction is a share, from 0 to 1
warn = radius_lg > radius_sm | the large spheres are no larger than the small ones
warn = adsorbed*radius_lg^3 <= 0.91*4*volfraction_lg*radius_sm*orbit^2 | more small spheres are
  adsorbed than fit in one layer

[radius]
radius_large = radius_lg
radius_outer = radius_lg + (1 + penetration)*radius_sm
*/

INLINE real intensity(real q, real sld_lg, real sld_sm, real sld_solvent, real volfraction_lg,
                      real volfraction_sm, real adsorbed, real radius_lg, real radius_sm,
                      real orbit, real cell_volume)
{
    const real droplet = volfraction_lg * fabs(sld_lg - sld_solvent);
    const real coat = adsorbed * fabs(sld_sm - sld_solvent), both = droplet + coat;
    const real coat_share = coat / (both > 0.0 ? both : 1.0);
    const real incoherence = square(coat_share) + square(1.0 - coat_share);

    const real small_form = sphere_form(q * radius_sm), layer = sinc(q * orbit);
    const real mean = droplet * sphere_form(q * radius_lg) + coat * small_form * layer;
    const real single = square(sld_sm - sld_solvent) * ball(q, radius_sm) * small_form;
    const real bound = cell_volume * square(mean) + adsorbed * single * (1.0 - square(layer));
    return 1.0e-4 * (incoherence * bound + (volfraction_sm - adsorbed) * single);
}
