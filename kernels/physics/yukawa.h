/* Hard spheres with YUKAWA_TERMS Yukawa tails, in the mean spherical approximation, by Baxter's
 * factorisation (after Hoye and Blum, J. Stat. Phys. 16 (1977) 399). Define YUKAWA_TERMS first.
 *
 * In diameters, the potential beyond contact is kT times the sum of K exp(-z (r - 1))/r, and Q(r)
 * there is the sum of d exp(-z (r - 1)). With h = g - 1, let m be the integral of
 * r h(r) exp(-z (r - 1)) over r > 1, and rho = 12 phi. Within the core
 *
 *     Q'(r) = slope r + offset - rho (sum of d y(r)),   where y' = r - 1 - z y and y(0) = m,
 *
 * and each term has two conditions, the closure and the Laplace transform of the Ornstein-Zernike
 * equation:
 *
 *     z d factor = -K,    m factor = source,
 *
 * where factor is 1 - rho (Laplace transform of Q at z). Both factor and source are linear in the d
 * and the products d m. In this form nothing cancels or overflows as z goes to 0 or to infinity.
 *
 * Of the many roots, the one with g = 0 in the core is the one that joins the hard-sphere solution,
 * so it is found by turning the potential on gradually. */
#pragma once

#include "kernels/physics/baxter.h"

#define EACH_TERM(j) UNROLL for (int(j) = 0; (j) < YUKAWA_TERMS; (j)++)
#define EACH_UNKNOWN(j) UNROLL for (int(j) = 0; (j) < 2 * YUKAWA_TERMS; (j)++)

/* Where the solution lies in `prepared`: 4 values, and then 4 for each term. */
enum { YUKAWA_PACKING, YUKAWA_DIAMETER, YUKAWA_SLOPE, YUKAWA_OFFSET, YUKAWA_FIRST_TERM };
enum { YUKAWA_Z, YUKAWA_D, YUKAWA_Y_END, YUKAWA_Y_AREA, YUKAWA_TERM_SIZE };

typedef struct {
    real packing, z[YUKAWA_TERMS];
    DecayTails tails[YUKAWA_TERMS];
} YukawaFluid;

typedef struct {
    real d[YUKAWA_TERMS], m[YUKAWA_TERMS];
} YukawaRoot;

/* Everything that is linear in the d and the d m. */
typedef struct {
    real slope, offset;
    real contact;   /* g just outside the core */
    real stiffness; /* the factor at 0, which is 1/sqrt(S(0)) */
    real factor[YUKAWA_TERMS], source[YUKAWA_TERMS];
} YukawaResponse;

typedef struct {
    YukawaResponse hard, per_d[YUKAWA_TERMS], per_dm[YUKAWA_TERMS];
} YukawaSystem;

INLINE void yukawa_set_range(YukawaFluid *fluid, int j, real z)
{
    fluid->z[j] = z;
    fluid->tails[j] = decay_tails(z);
}

/* What `hard` times the bare core and term j, of weights d and dm, give together. */
INLINE YukawaResponse yukawa_response(const YukawaFluid *fluid, real hard, int j, real d, real dm)
{
    const real phi = fluid->packing, rho = 12.0 * phi, z = fluid->z[j];
    const DecayTails t = fluid->tails[j];
    /* d y at r = 1, and its first three repeated integrals from 0. */
    const real y0 = d * (t.e2 - t.e1) + dm * t.e0, y1 = d * (t.e3 - t.e2) + dm * t.e1;
    const real y2 = d * (t.e4 - t.e3) + dm * t.e2, y3 = d * (t.e5 - t.e4) + dm * t.e3;
    /* slope = 1 - rho (area of Q in the core) and offset = rho (its first moment), solved. */
    const real area = hard - rho * (d + rho * (y1 - y2));
    const real moment = rho * (0.5 * d + rho * (0.5 * y1 - y2 + y3));
    const real crowding = 1.0 / square(1.0 - phi);
    YukawaResponse out;
    out.slope = ((1.0 + 2.0 * phi) * area + 6.0 * phi * moment) * crowding;
    out.offset = ((1.0 - 4.0 * phi) * moment - 1.5 * phi * area) * crowding;
    out.contact = out.slope + out.offset + z * d - rho * y0;
    out.stiffness = out.slope - rho * d / z;
    EACH_TERM (i) {
        const DecayTails s = fluid->tails[i];
        const real joint = 1.0 / (z + fluid->z[i]), s23 = s.e2 - s.e3, s45 = s.e4 - s.e5;
        const real core = d * s.e1 - out.slope * s23 - out.offset * s.e2;
        const real tail = d * s.e0 + rho * (y1 - d * s.e3 - y0 * s.e1);
        out.factor[i] = hard - rho * (core + tail * joint);
        const real near = d * s23 - (out.slope + out.offset) * (s.e3 - s.e4) + out.slope * s45;
        const real bend = 0.5 * y1 - y3 - d * s45 - y0 * s23;
        const real far = z * d - rho * (y0 + d * (s.e1 - s.e2) + rho * bend);
        out.source[i] = far * joint - rho * near;
    }
    return out;
}

INLINE YukawaSystem yukawa_system(const YukawaFluid *fluid)
{
    YukawaSystem system;
    system.hard = yukawa_response(fluid, 1.0, 0, 0.0, 0.0);
    EACH_TERM (j) {
        system.per_d[j] = yukawa_response(fluid, 0.0, j, 1.0, 0.0);
        system.per_dm[j] = yukawa_response(fluid, 0.0, j, 0.0, 1.0);
    }
    return system;
}

INLINE void yukawa_add(YukawaResponse *sum, real weight, const YukawaResponse *part)
{
    sum->slope += weight * part->slope;
    sum->offset += weight * part->offset;
    sum->contact += weight * part->contact;
    sum->stiffness += weight * part->stiffness;
    EACH_TERM (i) {
        sum->factor[i] += weight * part->factor[i];
        sum->source[i] += weight * part->source[i];
    }
}

INLINE YukawaResponse yukawa_at(const YukawaSystem *system, const YukawaRoot *root)
{
    YukawaResponse sum = system->hard;
    EACH_TERM (j) {
        yukawa_add(&sum, root->d[j], &system->per_d[j]);
        yukawa_add(&sum, root->d[j] * root->m[j], &system->per_dm[j]);
    }
    return sum;
}

/* One step of Newton's method. Returns the change in the factors, relative to their size. */
INLINE real yukawa_newton(const YukawaFluid *fluid, const YukawaSystem *system, const real *k,
                          YukawaRoot *root)
{
    enum { N = YUKAWA_TERMS, RIGHT = 2 * N };
    const YukawaResponse now = yukawa_at(system, root);
    real rows[RIGHT][RIGHT + 1]; /* the unknowns are the changes in m, then those in d */
    EACH_TERM (i) {
        const real zd = fluid->z[i] * root->d[i], m = root->m[i];
        EACH_TERM (j) {
            const YukawaResponse *by_d = &system->per_d[j], *by_dm = &system->per_dm[j];
            const real factor_d = by_d->factor[i] + root->m[j] * by_dm->factor[i];
            const real source_d = by_d->source[i] + root->m[j] * by_dm->source[i];
            rows[i][j] = root->d[j] * (m * by_dm->factor[i] - by_dm->source[i]);
            rows[i][N + j] = m * factor_d - source_d;
            rows[N + i][j] = zd * root->d[j] * by_dm->factor[i];
            rows[N + i][N + j] = zd * factor_d;
        }
        rows[i][i] += now.factor[i];
        rows[N + i][N + i] += fluid->z[i] * now.factor[i];
        rows[i][RIGHT] = now.source[i] - m * now.factor[i];
        rows[N + i][RIGHT] = -k[i] - zd * now.factor[i];
    }
    EACH_UNKNOWN (pivot) {
        const real inverse = 1.0 / rows[pivot][pivot];
        EACH_UNKNOWN (column)
            rows[pivot][column + 1] *= column < pivot ? 1.0 : inverse;
        EACH_UNKNOWN (row)
            EACH_UNKNOWN (column)
                if (row != pivot && column >= pivot)
                    rows[row][column + 1] -= rows[row][pivot] * rows[pivot][column + 1];
    }
    real change = 0.0;
    EACH_TERM (j) {
        root->m[j] += rows[j][RIGHT];
        root->d[j] += rows[N + j][RIGHT];
    }
    const YukawaResponse next = yukawa_at(system, root);
    EACH_TERM (i)
        change += fabs(next.factor[i] / now.factor[i] - 1.0);
    return change;
}

/* Moves a root to the strengths k nearby. Gives up, and returns 0, unless the iteration contracts
 * at once and ends on a stable fluid: anything else may be a jump to another root. */
INLINE int yukawa_refine(const YukawaFluid *fluid, const YukawaSystem *system, const real *k,
                         YukawaRoot *root)
{
    real allowed = 0.5;
    for (int step = 0;; step++) {
        const real change = yukawa_newton(fluid, system, k, root);
        if (step > 0 && change < (REAL_BITS > 32 ? 1e-7 : 1e-4))
            break;
        if (!(change < allowed))
            return 0;
        allowed = step == 0 ? fmax(0.5 * change, 0.01) : 0.5 * change;
    }
    return yukawa_at(system, root).stiffness > 0.0;
}

/* Takes a root from the strengths `from` to the strengths `to`. Returns 0 if S(0) diverges on the
 * way. */
INLINE int yukawa_follow(const YukawaFluid *fluid, const YukawaSystem *system, const real *from,
                         const real *to, YukawaRoot *root)
{
    real done = 0.0, stride = 1.0;
    for (int attempt = 0; attempt < 1000 && stride > 1e-7 * done; attempt++) {
        const real next = fmin(done + stride, 1.0);
        real k[YUKAWA_TERMS];
        EACH_TERM (j)
            k[j] = from[j] + next * (to[j] - from[j]);
        YukawaRoot trial = *root;
        if (!yukawa_refine(fluid, system, k, &trial)) {
            stride = 0.25 * (next - done);
            continue;
        }
        *root = trial;
        if (next == 1.0)
            return 1;
        done = next;
        stride *= 2.0;
    }
    return 0;
}

/* The physical root for the contact energies k, or 0 if there is none. Repulsion is turned on
 * first, since it may be what holds the fluid together as one phase. */
INLINE int yukawa_solve(const YukawaFluid *fluid, const YukawaSystem *system, const real *k,
                        YukawaRoot *root)
{
    real from[YUKAWA_TERMS], to[YUKAWA_TERMS];
    EACH_TERM (j) {
        from[j] = 0.0;
        root->d[j] = 0.0;
        root->m[j] = system->hard.source[j] / system->hard.factor[j];
    }
    for (int all = 0, left = 1; left; all = 1) {
        left = 0;
        EACH_TERM (j) {
            to[j] = all ? k[j] : fmax(k[j], 0.0);
            left |= to[j] != k[j] && k[j] < 0.0;
        }
        if (!yukawa_follow(fluid, system, from, to, root))
            return 0;
        EACH_TERM (j)
            from[j] = to[j];
    }
    return 1;
}

INLINE void yukawa_store(const YukawaFluid *fluid, const YukawaSystem *system,
                         const YukawaRoot *root, real diameter, real *prepared)
{
    const YukawaResponse solution = yukawa_at(system, root);
    prepared[YUKAWA_PACKING] = fluid->packing;
    prepared[YUKAWA_DIAMETER] = diameter;
    prepared[YUKAWA_SLOPE] = solution.slope;
    prepared[YUKAWA_OFFSET] = solution.offset;
    EACH_TERM (j) {
        const int first = YUKAWA_FIRST_TERM + j * YUKAWA_TERM_SIZE;
        const DecayTails t = fluid->tails[j];
        const real d = root->d[j], m = root->m[j];
        prepared[first + YUKAWA_Z] = fluid->z[j];
        prepared[first + YUKAWA_D] = d;
        prepared[first + YUKAWA_Y_END] = d * (t.e2 - t.e1 + m * t.e0);
        prepared[first + YUKAWA_Y_AREA] = d * (t.e3 - t.e2 + m * t.e1);
    }
}

INLINE real yukawa_structure(real q, list prepared)
{
    const real packing = at(prepared, YUKAWA_PACKING), rho = 12.0 * packing;
    const real k = q * at(prepared, YUKAWA_DIAMETER);
    const PhaseTails wave = phase_tails(k);
    Complex integral =
        baxter_core(wave, at(prepared, YUKAWA_SLOPE), at(prepared, YUKAWA_OFFSET), 0.0);
    EACH_TERM (j) {
        const int first = YUKAWA_FIRST_TERM + j * YUKAWA_TERM_SIZE;
        const real d = at(prepared, first + YUKAWA_D);
        Complex tail = complex_of(rho * at(prepared, first + YUKAWA_Y_AREA), 0.0);
        tail = complex_add_scaled(tail, d, complex_add_scaled(wave.e0, -rho, wave.e3));
        tail = complex_add_scaled(tail, -rho * at(prepared, first + YUKAWA_Y_END), wave.e1);
        tail = complex_divide(tail, complex_of(at(prepared, first + YUKAWA_Z), -k));
        integral = complex_add(complex_add_scaled(integral, d, wave.e1), tail);
    }
    return baxter_structure(packing, integral);
}
