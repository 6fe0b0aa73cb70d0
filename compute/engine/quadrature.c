#include "compute/engine/quadrature.h"

#include <gsl/gsl_sf_bessel.h>
#include <math.h>

#include "kernels/job.h"

double rule_degree(double phase, bool fine)
{
    /* Bessel functions of order n fade over n - x ~ x^(1/3). The margin grows a little faster
     * than that, because the integral that it is judged against shrinks. */
    const double edge = cbrtf((float)phase);
    return phase + (fine ? 6.0 * edge + 4 : 3.4 * edge + 2) + 0.06 * edge * edge;
}

/* The ladder's step at this order is 2^shift. */
static int step_shift(int nodes)
{
    return nodes <= 64 ? 2 : 28 - __builtin_clz((unsigned)nodes - 1);
}

int rule_round(double nodes)
{
    const int whole = nodes < RULE_NODES_MAX ? (int)fmax(nodes, 0) + 1 : RULE_NODES_MAX;
    const int shift = step_shift(whole);
    return (((whole - 1) >> shift) + 1) << shift;
}

typedef struct {
    double angle, weight;
} GaussNode;

/* The k-th zero of P_n(cos angle), by Olver's expansion in Bessel zeros: good to about n^-4. */
static GaussNode expanded_node(int n, int k)
{
    const double rho = n + 0.5, zero = gsl_sf_bessel_zero_J0((unsigned)k), psi = zero / rho;
    const double small = 1 / (8 * rho * rho), sine = sin(psi);
    const double angle = psi + small * (cos(psi) / sine - 1 / psi);
    const double slope = 1 + small * (1 / (psi * psi) - 1 / (sine * sine));
    return (GaussNode){angle, 2 * sin(angle) * slope / (psi * pow(rho * j1(zero), 2))};
}

/* Newton's method on the recurrence, which costs n for each node. */
static GaussNode polished_node(int n, GaussNode node)
{
    for (int round = 0; round < 3; round++) {
        const double x = cos(node.angle);
        double before = 1, value = x;
        for (int j = 2; j <= n; j++) {
            const double next = ((2 * j - 1) * x * value - (j - 1) * before) / j;
            before = value;
            value = next;
        }
        const double slope = n * (x * value - before) / sin(node.angle);
        node = (GaussNode){node.angle - value / slope, 2 / (slope * slope)};
    }
    return node;
}

static void fill_rule(double *rule, int nodes)
{
    const size_t stride = RULE_STRIDE((size_t)nodes);
    double *cosines = rule + 1, *sines = cosines + stride, *weights = sines + stride;
    rule[0] = nodes;
    GaussNode node = {0};
    for (int k = 0; k < (int)stride; k++) {
        if (k < nodes)
            node = expanded_node(2 * nodes, k + 1);
        if (k < nodes && nodes <= 64)
            node = polished_node(2 * nodes, node);
        cosines[k] = cos(node.angle);
        sines[k] = sin(node.angle);
        weights[k] = k < nodes ? node.weight : 0;
    }
}

int rules_find(Rules *rules, int nodes, Error *error)
{
    const int shift = step_shift(nodes);
    int *offset = &rules->offsets[8 * (shift - 2) + (nodes >> shift) - 1];
    if (*offset)
        return *offset;
    const size_t start = rules->used ? rules->used : 1;
    const size_t end = start + 1 + 3 * RULE_STRIDE((size_t)nodes);
    if (!doubles_reserve(&rules->table, end, error))
        return 0;
    rules->table.at[0] = 0;
    fill_rule(rules->table.at + start, nodes);
    rules->used = end;
    return *offset = (int)start;
}

bool rules_shrink(Rules *rules, size_t keep)
{
    const bool large = doubles_shrink(&rules->table, keep);
    if (large)
        *rules = (Rules){0};
    return large;
}
