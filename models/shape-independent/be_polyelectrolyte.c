/*
[model]
title = A solution of weakly charged polymers
family = shape-independent
kind = intensity
about = Overlapping, weakly charged chains in the random phase approximation of Borue and
  Erukhimovich. Large fluctuations of concentration would drag the counterions with them, so they
  are suppressed, and the curve has a peak. Salt screens the charges, which moves the peak to lower
  q and then removes it. A larger virial_param stands for a poorer solvent: it sharpens the peak
  until the solution breaks up into domains.
equation = I = K/[4 pi l_B alpha^2/(q^2 + kappa^2) + q^2 b^2/(12 C) - h]
equation = kappa^2 = 4 pi l_B (alpha C + 2 C_salt), with the concentrations in 1/Ang^3
reference = V. Yu. Borue and I. Ya. Erukhimovich, Macromolecules 21 (1988) 3240
reference = J.-F. Joanny and L. Leibler, J. Phys. France 51 (1990) 545

[parameters]
contrast_factor       = 10   | barns | -inf inf | - | K: the square of a monomer's excess scattering length
bjerrum_length        = 7.1  | Ang   | 0 inf    | - | l_B: the distance at which two charges feel kT
virial_param          = 12   | Ang^3 | -inf inf | - | h: the attraction between monomers
monomer_length        = 10   | Ang   | 0 inf    | - | b: the length of a monomer
salt_concentration    = 0    | mol/L | -inf inf | - | Concentration of added 1:1 salt
ionization_degree     = 0.05 | -     | 0 inf    | - | alpha: the share of monomers that are charged
polymer_concentration = 0.7  | mol/L | 0 inf    | - | C: the concentration of monomers

[derived]
monomers = 6.02214076e-4*polymer_concentration
screening = 4*pi*bjerrum_length*(ionization_degree*monomers + 2*6.02214076e-4*salt_concentration)
coulomb = 4*pi*bjerrum_length*ionization_degree^2*monomers
elastic = monomer_length^2/12
attraction = virial_param*monomers
softest = max(screening, sqrt(coulomb/elastic))

[rules]
rule = salt_concentration >= 0 | a concentration cannot be negative
rule = monomer_length > 0 | a monomer needs a length above 0
rule = polymer_concentration > 0 | there is no polymer: its concentration must be above 0
rule = (coulomb > 0 ? coulomb/softest : 0) + elastic*(softest - screening) > attraction | in so poor a
  solvent the solution separates; lower virial_param or add charge
warn = ionization_degree <= 1 | there is more than one charge on each monomer
warn = contrast_factor >= 0 | the contrast factor is a square, so it should not be negative
*/

INLINE real intensity(real q, real contrast_factor, real monomers, real screening, real coulomb,
                      real elastic, real attraction)
{
    const real repulsion = coulomb > 0.0 ? coulomb / (q * q + screening) : 0.0;
    return contrast_factor * monomers / (repulsion + elastic * q * q - attraction);
}
