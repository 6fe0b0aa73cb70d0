/*
[model]
title = A stack of undulating sheets
family = lamellae
kind = intensity
precision = double
about = Uniform sheets in regular stacks, as in the lamellar phase of a surfactant. Bragg peaks at
  multiples of 2 pi/d_spacing stand on the 1/q^2 of a single sheet, and sharpen as the number of
  layers grows. Thermal undulations wipe out the higher orders; the Caille parameter, a pure number,
  measures them and is larger for softer stacks. scale is the volume fraction of the stacks, with
  their solvent. Nlayers is rounded to a whole number.
equation = I = 2 pi [drho t sinc(q t/2)]^2 S/(q^2 d)
equation = S = 1 + 2 Sum[n = 1..N-1] (1 - n/N) cos(n q d) exp(-w_n)
equation = w_n = eta [q d/(2 pi)]^2 [ln(pi n) + 0.5772]
reference = F. Nallet, R. Laversanne and D. Roux, J. Phys. II France 3 (1993) 487

[parameters]
thickness        = 30  | Ang        | 0 inf    | size  | Thickness of a sheet
Nlayers          = 20  | -          | 1 inf    | count | Number of sheets in a stack
d_spacing        = 400 | Ang        | 0 inf    | size  | Repeat distance
Caille_parameter = 0.1 | 1/Ang^2    | 0 0.8    | -     | Strength eta of the undulations
sld              = 6.3 | 1e-6/Ang^2 | -inf inf | sld   | SLD of the sheets
sld_solvent      = 1   | 1e-6/Ang^2 | -inf inf | sld   | SLD of the solvent

[derived]
count = floor(Nlayers + 0.5)
extent = (count - 1)*d_spacing + thickness

[rules]
rule = d_spacing > 0 | the repeat distance must be above 0
require = d_spacing >= thickness | the sheets overlap: d_spacing is less than their thickness
rule = Nlayers <= 1e5 | the sum over pairs is limited to 100000 layers
*/
#include "kernels/physics/bilayer.h"

INLINE real intensity_sheet(real q, real thickness, real sld, real sld_solvent)
{
    return sheet_intensity(q, (sld - sld_solvent) * slab(q, thickness), 1.0);
}

INLINE real intensity_stack(real q, int k, real count, real d_spacing, real Caille_parameter)
{
    return caille_pairs(q, k, count, d_spacing, Caille_parameter) / d_spacing;
}
