/*
[model]
title = A gel: Guinier clusters and a fractal mesh
family = shape-independent
kind = intensity
about = A gel has two lengths. Polymer pinned around the cross-links forms lasting clusters, which
  give a Guinier term of radius rg. Between them the chains fluctuate as in a solution, over
  cor_length, and give a tail q^-D. D = 2 is the Ornstein-Zernike curve of ideal chains, and gels
  with hydrogen bonds show 2.6 to 2.8.
equation = I = I_G exp(-q^2 Rg^2/3) + I_L/[1 + (D + 1) q^2 xi^2/3]^(D/2)
reference = S. Mallam, F. Horkay, A.-M. Hecht, A. R. Rennie and E. Geissler, Macromolecules 24 (1991) 543
reference = M. Shibayama, T. Tanaka and C. C. Han, J. Chem. Phys. 97 (1992) 6829

[parameters]
guinier_scale = 1.7 | cm^-1 | -inf inf | - | I_G: the clusters' part at q = 0
lorentz_scale = 3.5 | cm^-1 | -inf inf | - | I_L: the mesh's part at q = 0
rg            = 104 | Ang   | 2 inf    | - | Radius of gyration of the clusters
fractal_dim   = 2   | -     | 0 inf    | - | D: the fractal dimension of the mesh
cor_length    = 16  | Ang   | 0 inf    | - | xi: the correlation length of the mesh

[rules]
warn = min(guinier_scale, lorentz_scale) >= 0 | a negative term can make the intensity negative
warn = fractal_dim >= 1 && fractal_dim <= 3 | a mesh of chains has a dimension from 1 to 3
*/

INLINE real intensity(real q, real guinier_scale, real lorentz_scale, real rg, real fractal_dim,
                      real cor_length)
{
    const real mesh = 1.0 + (fractal_dim + 1.0) * (1.0 / 3) * square(q * cor_length);
    return guinier_scale * exp(square(q * rg) * (-1.0 / 3)) +
           lorentz_scale * pow(mesh, -0.5 * fractal_dim);
}
