/* SESANS against closed forms. */
#include <gsl/gsl_sf_bessel.h>
#include <math.h>

#include "tests/support/beamline.h"

enum { COUNT = 7 };

static void check_transform(const char *words, const Measurement *measurement, const double *want)
{
    Sample sample = beamline_sample(words);
    double got[COUNT];
    for (Dtype dtype = DTYPE_SINGLE; dtype <= DTYPE_DOUBLE; dtype++) {
        assert_int_equal(beamline_measure(&sample, dtype, measurement, got).notes.count, 0);
        for (size_t i = 0; i < COUNT; i++)
            assert_near(got[i], want[i],
                        (dtype == DTYPE_DOUBLE ? 1e-5 : 1e-3) * fabs(want[COUNT - 1]));
    }
}

/* The projection of its correlation function, with the default contrast. */
static double sphere(double xi, double radius)
{
    double z = xi / radius, root = sqrt(1 - z * z / 4);
    double g =
        z == 0   ? 1
        : z >= 2 ? 0
                 : root * (1 + z * z / 8) + z * z / 2 * (1 - z * z / 16) * log(z / (2 + 2 * root));
    return 25e-4 * 1.5 * radius * (g - 1);
}

static void spheres(void **state)
{
    (void)state;
    const double xi[COUNT] = {0, 30, 300, 1500, 2000, 9000, 60000};
    Measurement measurement = {.axis = AXIS_SESANS, .count = COUNT, .x = xi};
    double small[COUNT], middle[COUNT], huge[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        small[i] = sphere(xi[i], 20);
        middle[i] = 0.1 * sphere(xi[i], 1000);
        huge[i] = sphere(xi[i], 1e6);
    }
    check_transform("sphere radius=20", &measurement, small);
    check_transform("sphere radius=1000 scale=0.1 background=5", &measurement, middle);
    check_transform("sphere radius=1e6", &measurement, huge);
}

static void small_particles_count_beside_large_ones(void **state)
{
    (void)state;
    const double xi[COUNT] = {0, 30, 300, 1500, 2000, 9000, 60000};
    double want[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        want[i] = sphere(xi[i], 20000) + 10 * sphere(xi[i], 10);
    check_transform("sphere+sphere A_radius=20000 B_radius=10 B_scale=10",
                    &(Measurement){.axis = AXIS_SESANS, .count = COUNT, .x = xi}, want);
}

static double guinier_within(double xi, double rg, double acceptance)
{
    const int steps = 20000;
    double sum = 0;
    for (int i = 0; i < steps; i++) {
        double q = acceptance * (i + 0.5) / steps;
        sum += exp(-q * q * rg * rg / 3) * gsl_sf_bessel_J0(q * xi) * q * acceptance / steps;
    }
    return (sum - 1.5 / (rg * rg)) / (2 * M_PI);
}

static void the_acceptance_ends_g_but_not_g0(void **state)
{
    (void)state;
    const double xi[COUNT] = {0, 50, 200, 200, 3000, 20000, 20000};
    const double acceptance[COUNT] = {0.01, 0.013, 0.004, 0.2, 0.011, 0.015, 0.02};
    double want[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        want[i] = guinier_within(xi[i], 100, acceptance[i]);
    check_transform("guinier rg=100",
                    &(Measurement){AXIS_SESANS, COUNT, xi, .resolution.acceptance = acceptance},
                    want);
}

static void an_endless_integral_is_cut_and_named(void **state)
{
    (void)state;
    const double xi = 1e5;
    double value;
    Sample sample = beamline_sample("mono_gauss_coil rg=100 i_zero=1");
    Report report = beamline_measure(
        &sample, DTYPE_DOUBLE, &(Measurement){.axis = AXIS_SESANS, .count = 1, .x = &xi}, &value);
    assert_true(notes_mention(&report.notes, "ends at q = 1"));
    /* Debye's function, integrated up to x = (q Rg)^2, is 2 (ln x + Euler's constant - 1). */
    assert_close(value, -2 * (log(1e4) + 0.5772157 - 1) / (4 * M_PI * 1e4), 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres),
        cmocka_unit_test(small_particles_count_beside_large_ones),
        cmocka_unit_test(the_acceptance_ends_g_but_not_g0),
        cmocka_unit_test(an_endless_integral_is_cut_and_named),
    };
    return cmocka_run_group_tests(tests, beamline_open, beamline_close);
}
