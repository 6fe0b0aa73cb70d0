/* The device's special functions against GSL and libm, and the Gauss rules. */
#include <gsl/gsl_sf.h>
#include <math.h>

#include "compute/engine/quadrature.h"
#include "kernels/job.h"
#include "tests/support/rig.h"

static double sinc(double x)
{
    return gsl_sf_bessel_j0(fabs(x));
}

static double sphere_form(double x)
{
    return x == 0 ? 1 : 3 * gsl_sf_bessel_j1(fabs(x)) / fabs(x);
}

static double disc_form(double x)
{
    return x == 0 ? 1 : 2 * gsl_sf_bessel_J1(x) / x;
}

/* Past its series GSL subtracts, and loses more digits than the test allows. */
static double exp_tail1(double x)
{
    const double a = fabs(x);
    return a < 1e-3 ? gsl_sf_exprel(-a) : -expm1(-a) / a;
}

static double exp_tail2(double x)
{
    const long double a = fabs(x);
    return a < 1e-3 ? gsl_sf_exprel_2(-fabs(x)) : (double)(2 * (expm1l(-a) + a) / (a * a));
}

static double bounded_exp(double x)
{
    return exp(fmax(-60, fmin(x, 60)));
}

static double falling_expm1(double x)
{
    return expm1(-fabs(x));
}

static double shifted_log(double x)
{
    return log(fabs(x) + 0x1p-60) + 100;
}

static double even_log1p(double x)
{
    return log1p(fabs(x));
}

static double power(double x)
{
    return pow(fabs(x), 1.75);
}

/* An oscillating function is judged against its envelope, which falls as x^-decay. */
static const struct {
    const char *name;
    double (*want)(double);
    bool oscillates;
    double decay;
} functions[] = {
    {"sin", sin, true, 0},
    {"cos", cos, true, 0},
    {"sinc", sinc, true, 1},
    {"sphere_form", sphere_form, true, 2},
    {"disc_form", disc_form, true, 1.5},
    {"bessel_j0", gsl_sf_bessel_J0, true, 0.5},
    {"bessel_j1", gsl_sf_bessel_J1, true, 0.5},
    {"sine_integral", gsl_sf_Si, false, 0},
    {"exp_tail1", exp_tail1, false, 0},
    {"exp_tail2", exp_tail2, false, 0},
    {"exp", bounded_exp, false, 0},
    {"expm1", falling_expm1, false, 0},
    {"log", shifted_log, false, 0},
    {"log1p", even_log1p, false, 0},
    {"pow", power, false, 0},
    {"atan", atan, false, 0},
};

static const char source[] =
    "KERNEL(Table, GLOBAL const real *in, GLOBAL real *out, GLOBAL real *c, GLOBAL real *d)\n"
    "{\n"
    "    const real x = in[GROUP_INDEX], a = fabs(x);\n"
    "    const real all[] = {sin(x), cos(x), sinc(x), sphere_form(x), disc_form(x), bessel_j0(x),\n"
    "        bessel_j1(x), sine_integral(x), exp_tail1(a), exp_tail2(a),\n"
    "        exp(fmax(-60.0, fmin(x, 60.0))), expm1(-a), log(a + 8.67361737988403547e-19) + "
    "100.0,\n"
    "        log1p(a), pow(a, 1.75), atan(x)};\n"
    "    for (int i = 0; i < 16; i++)\n"
    "        out[16 * GROUP_INDEX + i] = all[i];\n"
    "}\n";

enum { COUNT = 2001, FUNCTIONS = COUNT_OF(functions) };

static void tabulate(DeviceChoice choice, Dtype dtype, const double *x, double *table)
{
    Error error;
    Buffer in = {0}, out = {0};
    const size_t bytes = COUNT * real_size(dtype);
    Device *device = engine_device(rig.engine, choice, NULL, &error);
    Program *program = device_program(device, source, dtype, NULL, &error);
    assert_done(program && buffer_reserve(device, &in, bytes, &error) &&
                    buffer_reserve(device, &out, FUNCTIONS * bytes, &error),
                &error);
    reals_store(dtype, in.host, 0, x, COUNT);
    assert_done(
        buffer_upload(device, &in, bytes, &error) &&
            program_launch(program, &(Launch){"Table", COUNT, 1, {0}, {&in, &out}}, &error) &&
            buffer_download(device, &out, FUNCTIONS * bytes, &error) && device_wait(device, &error),
        &error);
    reals_load(dtype, out.host, 0, table, FUNCTIONS * COUNT);
    buffer_free(device, &in);
    buffer_free(device, &out);
}

static void check_functions(DeviceChoice choice, Dtype dtype, double epsilon)
{
    static double x[COUNT], table[COUNT * FUNCTIONS];
    log_spaced(1e-12, 1e6, COUNT / 2, x);
    for (size_t i = 0; i <= COUNT / 2; i++)
        x[COUNT / 2 + i] = 0.04 * ((double)i - 500);
    for (size_t i = 0; i < COUNT; i++)
        x[i] = (float)x[i];
    tabulate(choice, dtype, x, table);
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t f = 0; f < FUNCTIONS; f++) {
            const double want = functions[f].want(x[i]), got = table[i * FUNCTIONS + f];
            const double size = fmax(fabs(x[i]), 1);
            /* A phase is only as good as the last place of x; pow loses as much to its logarithm. */
            const double allowed =
                functions[f].oscillates && size > 1
                    ? epsilon * (20 + 3 * size) * pow(size, -functions[f].decay)
                    : epsilon * fabs(want) * (functions[f].want == power ? 80 : 20);
            if (!(fabs(got - want) <= allowed))
                fail_msg("%s(%g) is %.17g on %s in %s, not %.17g", functions[f].name, x[i], got,
                         backend_name(choice.backend), dtype_names[dtype], want);
        }
    }
}

static void functions_agree_from_zero_to_a_million(void **state)
{
    (void)state;
    for (size_t i = 0; i < rig.device_count; i++) {
        check_functions(rig.devices[i], DTYPE_SINGLE, 1.2e-7);
        check_functions(rig.devices[i], DTYPE_DOUBLE, 1e-15);
    }
    check_functions(rig.devices[0], DTYPE_QUAD, 1e-15);
}

static void every_rule_integrates_the_phase_it_is_chosen_for(void **state)
{
    (void)state;
    Rules rules = {0};
    Error error;
    for (int step = 0; step < 150; step++) {
        const double phase = 0.1 * pow(1.1, step);
        const int nodes = rule_round(rule_degree(phase, true) / 4);
        const int offset = rules_find(&rules, nodes, &error);
        assert_done(offset, &error);
        const double *cosines = rules.table.at + offset + 1;
        const double *weights = cosines + 2 * RULE_STRIDE(nodes);
        assert_int_equal(cosines[-1], nodes);
        double sum = 0;
        for (int i = 0; i < RULE_STRIDE(nodes); i++)
            sum += weights[i] * cos(phase * cosines[i]);
        assert_near(sum, sin(phase) / phase, 1e-5 / fmax(phase, 1));
    }
    rules_shrink(&rules, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_agree_from_zero_to_a_million),
        cmocka_unit_test(every_rule_integrates_the_phase_it_is_chosen_for),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
