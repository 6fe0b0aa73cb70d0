/*
[model]
title = Polymer blends and block copolymers (random phase approximation)
family = shape-independent
kind = intensity
precision = double
about = A uniform, incompressible melt of up to four kinds of ideal chain, A to D (numbered 1 to 4).
  In case_num, '+' separates molecules and ':' joins blocks; parameters of absent kinds are ignored.
  A blend scatters most at q = 0. A copolymer cannot fluctuate on scales larger than itself, so it
  has a peak instead. Both grow as the K rise, until the melt separates. D fills the rest of the
  volume, so Phi4 is ignored. The defaults have no contrast: change L3 to see a curve.
equation = I = N_A c^T (G^-1 + W)^-1 c
equation = c_i = L_i/v_i - L_4/v_4,  W_ij = K_ij - K_i4 - K_j4
equation = G_ij = S_ij - (Sum[k] S_ik)(Sum[k] S_jk)/Sum[k, l] S_kl,  for i, j = 1..3
equation = S_ii = m_i 2 (exp(-x_i) - 1 + x_i)/x_i^2,  m = N Phi v,  x = q^2 N b^2/6
equation = S_ij = sqrt(m_i m_j) h_i h_j exp(-x of the blocks between)
equation = h = (1 - exp(-x))/x;  S_ij = 0 between different molecules
reference = A. Z. Akcasu, R. Klein and B. Hammouda, Macromolecules 26 (1993) 4136
reference = B. Hammouda, Adv. Polym. Sci. 106 (1993) 87

[parameters]
case_num = 1       | -      | 0 9      | choice | Which molecules the melt holds
N[4]     = 1000    | -      | 1 inf    | -      | Number of segments in the chain or block
Phi[4]   = 0.25    | -      | 0 1      | -      | Volume fraction; the fourth is what the others leave
v[4]     = 100     | mL/mol | 0 inf    | -      | Molar volume of a segment
L[4]     = 10      | fm     | -inf inf | -      | Scattering length of a segment
b[4]     = 5       | Ang    | 0 inf    | -      | Length of a segment
K12      = -0.0004 | -      | -inf inf | -      | Flory's chi between A and B, over a molar volume in mL
K13      = -0.0004 | -      | -inf inf | -      | The same for A and C
K14      = -0.0004 | -      | -inf inf | -      | The same for A and D
K23      = -0.0004 | -      | -inf inf | -      | The same for B and C
K24      = -0.0004 | -      | -inf inf | -      | The same for B and D
K34      = -0.0004 | -      | -inf inf | -      | The same for C and D

[choices]
case_num = C+D binary mixture | C:D diblock copolymer | B+C+D ternary mixture | B+C:D binary mixture
  | B:C:D triblock copolymer | A+B+C+D quaternary mixture | A+B+C:D ternary mixture
  | A+B:C:D binary mixture | A:B+C:D binary mixture | A:B:C:D quadblock copolymer

[derived]
has_a = case_num >= 5
has_b = case_num >= 2
rest = 1 - has_a*Phi1 - has_b*Phi2 - Phi3
size_a = has_a*sqrt(N1*Phi1*v1)
size_b = has_b*sqrt(N2*Phi2*v2)
size_c = sqrt(N3*Phi3*v3)
size_d = sqrt(N4*max(rest, 0)*v4)
contrast_a = has_a ? L1/v1 - L4/v4 : 0
contrast_b = has_b ? L2/v2 - L4/v4 : 0
contrast_c = L3/v3 - L4/v4

[rules]
rule = rest >= -1e-12 | the volume fractions of A, B and C add up to more than 1
rule = min(has_a ? v1 : 1, has_b ? v2 : 1, v3, v4) > 0 | a segment needs a volume above 0
failure = the melt is past its spinodal and separates; lower the K or shorten the chains
*/
#include "kernels/physics/tails.h"

#define EACH_INDEX(i, end) UNROLL for (int(i) = 0; (i) < (end); (i)++)

typedef struct {
    real size[4]; /* sqrt(N Phi v) */
    real rg_squared[4];
    real joined[3]; /* 1 where this kind and the next are blocks of one chain, else 0 */
    real is_one_chain;
    real mixing[3][3];
} Melt;

typedef struct {
    real entry[3][3];
} Matrix;

INLINE Melt melt_of(real case_num, list N, list b, real size_a, real size_b, real size_c,
                    real size_d, real K12, real K13, real K14, real K23, real K24, real K34)
{
    const int which = (int)case_num;
    const real ab = K12 - K14 - K24, ac = K13 - K14 - K34, bc = K23 - K24 - K34;
    Melt melt = {{size_a, size_b, size_c, size_d},
                 {0.0, 0.0, 0.0, 0.0},
                 {(real)(which >= 8), (real)(which == 4 || which == 7 || which == 9),
                  (real)(which != 0 && which != 2 && which != 5)},
                 (real)(which == 1 || which == 4 || which == 9),
                 {{-2.0 * K14, ab, ac}, {ab, -2.0 * K24, bc}, {ac, bc, -2.0 * K34}}};
    EACH_INDEX (i, 4)
        melt.rg_squared[i] = melt.size[i] > 0.0 ? at(N, i) * square(at(b, i)) * (1.0 / 6) : 0.0;
    return melt;
}

/* G: the fluctuations of A, B and C in an incompressible melt without interactions.
 *
 * In a melt of one copolymer G vanishes at q = 0, where S is the product size_i size_j. So at low q
 * only S's difference from that is formed, and the product is carried apart, times `base`. */
INLINE Matrix melt_ideal(const Melt *melt, real q)
{
    real x[4], end[4], end_loss[4], bare[4][4], sums[4], total = 0.0, sizes = 0.0;
    EACH_INDEX (i, 4)
        x[i] = q * q * melt->rg_squared[i];
    const real base = x[0] + x[1] + x[2] + x[3] < 1.0 ? melt->is_one_chain : 0.0;
    EACH_INDEX (i, 4) {
        const DecayTails tails = decay_tails(x[i]);
        end[i] = tails.e1;
        end_loss[i] = x[i] * tails.e2;
        bare[i][i] = 2.0 * (base > 0.0 ? -x[i] * tails.e3 : tails.e2);
    }
    EACH_INDEX (i, 3) {
        real reach = end[i], loss = end_loss[i]; /* they add up to 1 along one chain */
        UNROLL
        for (int j = i + 1; j < 4; j++) {
            reach *= melt->joined[j - 1];
            bare[i][j] = bare[j][i] = base > 0.0 ? -loss - reach * end_loss[j] : reach * end[j];
            loss += reach * x[j] * end[j];
            reach *= exp(-x[j]);
        }
    }
    EACH_INDEX (i, 4) {
        sums[i] = 0.0;
        EACH_INDEX (j, 4) {
            bare[i][j] *= melt->size[i] * melt->size[j];
            sums[i] += bare[i][j];
        }
        total += sums[i];
        sizes += melt->size[i];
    }
    const real inverse = 1.0 / (total + base * square(sizes));
    Matrix ideal;
    EACH_INDEX (i, 3)
        EACH_INDEX (j, 3) {
            const real si = melt->size[i], sj = melt->size[j];
            const real carried = total * si * sj - sizes * (si * sums[j] + sj * sums[i]);
            ideal.entry[i][j] = bare[i][j] + (base * carried - sums[i] * sums[j]) * inverse;
        }
    return ideal;
}

/* 1 + G W, whose eigenvalues are all positive in a stable melt. */
INLINE Matrix melt_response(const Melt *melt, const Matrix *ideal)
{
    Matrix response;
    EACH_INDEX (i, 3)
        EACH_INDEX (j, 3) {
            response.entry[i][j] = i == j ? 1.0 : 0.0;
            EACH_INDEX (n, 3)
                response.entry[i][j] += ideal->entry[i][n] * melt->mixing[n][j];
        }
    return response;
}

INLINE real cofactor(const Matrix *m, int i, int j)
{
    const int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
    return m->entry[i1][j1] * m->entry[i2][j2] - m->entry[i1][j2] * m->entry[i2][j1];
}

INLINE real determinant(const Matrix *m)
{
    return m->entry[0][0] * cofactor(m, 0, 0) + m->entry[0][1] * cofactor(m, 0, 1) +
           m->entry[0][2] * cofactor(m, 0, 2);
}

/* The least eigenvalue of the response, or -1 if one is not positive. All three are real, so
 * Newton's method climbs to it from 0. */
INLINE real melt_softest(const Melt *melt, real q)
{
    const Matrix ideal = melt_ideal(melt, q), m = melt_response(melt, &ideal);
    const real trace = m.entry[0][0] + m.entry[1][1] + m.entry[2][2], product = determinant(&m);
    const real minors = cofactor(&m, 0, 0) + cofactor(&m, 1, 1) + cofactor(&m, 2, 2);
    real x = 0.0;
    for (int step = 0; step < 6; step++)
        x += (product - x * (minors - x * (trace - x))) / (minors - x * (2.0 * trace - 3.0 * x));
    return trace > 0.0 && minors > 0.0 && product > 0.0 ? x : -1.0;
}

/* Seeks an unstable fluctuation: at q = 0, and then on grids in ln q that close in on the softest. */
INLINE int prepare(real case_num, list N, list b, real size_a, real size_b, real size_c,
                   real size_d, real K12, real K13, real K14, real K23, real K24, real K34)
{
    const Melt melt =
        melt_of(case_num, N, b, size_a, size_b, size_c, size_d, K12, K13, K14, K23, K24, K34);
    const real largest = fmax(fmax(melt.rg_squared[0], melt.rg_squared[1]),
                              fmax(melt.rg_squared[2], fmax(melt.rg_squared[3], 1.0)));
    real best = 1.5 - 0.5 * log(largest), step = 0.35, least = INFINITY;
    for (int pass = 0, reach = 11; pass < 8; pass++, reach = 1) {
        const real centre = best;
        for (int n = -reach; n <= reach; n += 2) {
            const real log_q = centre + n * step;
            const real softest = melt_softest(&melt, n == -11 ? 0.0 : exp(log_q));
            if (softest < 0.0)
                return 1;
            best = softest < least ? log_q : best;
            least = fmin(softest, least);
        }
        step *= 0.5;
    }
    return 0;
}

INLINE real intensity(real q, real case_num, list N, list b, real size_a, real size_b, real size_c,
                      real size_d, real K12, real K13, real K14, real K23, real K24, real K34,
                      real contrast_a, real contrast_b, real contrast_c)
{
    const Melt melt =
        melt_of(case_num, N, b, size_a, size_b, size_c, size_d, K12, K13, K14, K23, K24, K34);
    const Matrix ideal = melt_ideal(&melt, q), response = melt_response(&melt, &ideal);
    const real contrast[3] = {contrast_a, contrast_b, contrast_c};
    real sum = 0.0;
    EACH_INDEX (i, 3) {
        real left = 0.0, right = 0.0;
        EACH_INDEX (j, 3) {
            left += cofactor(&response, i, j) * contrast[j];
            right += ideal.entry[i][j] * contrast[j];
        }
        sum += left * right;
    }
    /* Avogadro's number, and fm^2 in cm^2. */
    return 6.02214076e-3 * sum / determinant(&response);
}
