/* Fits to curves computed from known values. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "compute/analysis/fit.h"
#include "compute/base/text.h"
#include "tests/support/beamline.h"

enum { COUNT = 120 };

typedef struct {
    double x[COUNT], y[COUNT], value[COUNT], error[COUNT];
    DataSet set;
} Made;

/* Errors of 2 %, and noise of that many errors. */
static void make_at(Made *made, const char *truth, Measurement measurement, double noise)
{
    Sample sample = beamline_sample(truth);
    beamline_measure(&sample, DTYPE_DOUBLE, &measurement, made->value);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t i = 0; i < COUNT; i++) {
        made->error[i] = 0.02 * fabs(made->value[i]);
        made->value[i] += noise * gsl_ran_gaussian(random, made->error[i]);
    }
    gsl_rng_free(random);
    made->set = (DataSet){.measurement = measurement, .value = made->value, .error = made->error};
}

static void make(Made *made, const char *truth, double noise)
{
    make_at(made, truth, beamline_range(0.003, 0.3, COUNT, made->x), noise);
}

static Fit fit_of(const Sample *sample, const DataSet *sets, const char *names)
{
    Fit fit = {.data = {.set_count = 1, .sets = sets}};
    char text[200], *rest = text;
    text_copy(text, sizeof text, names);
    while (rest)
        fit.free[fit.free_count++] = beamline_slot(sample, strsep(&rest, ","));
    return fit;
}

static FitResult run(const Sample *start, Dtype dtype, const Fit *fit)
{
    Method method = beamline_method(dtype);
    FitResult result;
    Error error;
    assert_done(fit_run(beamline_instrument(), start, &method, fit, &result, &error), &error);
    return result;
}

static FitResult fit_words(const char *start, Dtype dtype, const Made *made, const char *names)
{
    Sample sample = beamline_sample(start);
    Fit fit = fit_of(&sample, &made->set, names);
    return run(&sample, dtype, &fit);
}

static void single_finds_what_double_finds(void **state)
{
    (void)state;
    Made made;
    Measurement smeared = beamline_range(0.003, 0.3, COUNT, made.x);
    smeared.resolution.pinhole = 0.04;
    make_at(&made, "sphere radius=60 radius_pd=0.1 scale=0.01 background=0.02", smeared, 1);
    const double truth[] = {60, 0.1, 0.01, 0.02};
    const char *names = "radius,radius_pd,scale,background";
    FitResult exact = fit_words("sphere", DTYPE_DOUBLE, &made, names),
              rough = fit_words("sphere", DTYPE_SINGLE, &made, names);
    assert_true(exact.converged && rough.converged);
    assert_int_equal(exact.report.notes.count, 0);
    assert_near(exact.chi2_reduced, 1, 0.3);
    assert_close(exact.chi2_reduced, exact.misfit.chi2 / (COUNT - 4), 1e-12);
    for (size_t k = 0; k < COUNT_OF(truth); k++) {
        assert_near(exact.value[k], truth[k], 3 * exact.error[k]);
        assert_near(rough.value[k], exact.value[k], 0.05 * exact.error[k]);
        assert_close(rough.error[k], exact.error[k], 0.01);
    }
}

static void errors_are_not_scaled_by_chi2(void **state)
{
    (void)state;
    Made made;
    make(&made, "sphere scale=0.5 background=0", 3);
    FitResult result = fit_words("sphere background=0", DTYPE_SINGLE, &made, "scale");
    assert_true(result.chi2_reduced > 5);
    assert_close(result.error[0], 0.5 * 0.02 / sqrt(COUNT), 1e-3);
}

static void a_limit_holds_and_is_named(void **state)
{
    (void)state;
    Made made;
    make(&made, "guinier rg=5 background=0", 0);
    for (size_t i = 0; i < COUNT; i++)
        made.value[i] = 2 - made.value[i];
    FitResult result = fit_words("mono_gauss_coil rg=5 i_zero=1 background=0", DTYPE_DOUBLE, &made,
                                 "scale,background");
    assert_true(result.converged && result.at_limit[0] && !result.at_limit[1]);
    assert_near(result.value[0], 0, 1e-9);
    assert_true(notes_mention(&result.report.notes, "scale is at its limit"));
}

static void a_width_can_return_to_zero(void **state)
{
    (void)state;
    Made made;
    Measurement smeared = beamline_range(0.003, 0.3, COUNT, made.x);
    smeared.resolution.pinhole = 0.04;
    make_at(&made, "sphere radius=52", smeared, 0);
    made.set.measurement.resolution.pinhole = 0.042;
    FitResult result = fit_words("sphere radius_pd=0.1", DTYPE_AUTO, &made, "radius,radius_pd");
    assert_true(result.converged && result.at_limit[1] && result.steps < 20);
    assert_near(result.value[1], 0, 1e-9);
    assert_near(result.error[1], 0.005, 0.005);
}

static void what_the_data_cannot_tell_is_named(void **state)
{
    (void)state;
    Made made;
    make(&made, "sphere radius=52 radius_pd=0.1", 1);
    for (Dtype dtype = DTYPE_SINGLE; dtype <= DTYPE_DOUBLE; dtype++) {
        FitResult result = fit_words("sphere radius_pd=0.1", dtype, &made, "scale,sld,radius");
        assert_true(isinf(result.error[0]) && isinf(result.error[1]));
        assert_near(result.value[2], 52, 3 * result.error[2]);
        assert_true(result.error[2] < 0.1);
        assert_true(notes_mention(&result.report.notes, "scale and sld are strongly correlated"));
    }
}

static void ties_follow(void **state)
{
    (void)state;
    Made made;
    make(&made, "cylinder radius=22 length=66", 0);
    FitResult result = fit_words("cylinder radius=20 length=3*radius", DTYPE_AUTO, &made, "radius");
    assert_close(sample_get(&result.sample, beamline_slot(&result.sample, "length")), 66, 1e-4);
}

static void refused_steps_are_survived(void **state)
{
    (void)state;
    Made made;
    make(&made, "barbell radius=20 radius_bell=20 length=60", 0);
    FitResult result =
        fit_words("barbell radius=20 radius_bell=23 length=60", DTYPE_AUTO, &made, "radius_bell");
    assert_near(result.value[0], 20, 0.01);
}

static void data_without_errors_have_a_stated_weighting(void **state)
{
    (void)state;
    Made made;
    make(&made, "sphere radius=52 radius_pd=0.1", 1);
    FitResult weighted = fit_words("sphere radius_pd=0.1", DTYPE_AUTO, &made, "radius");
    made.error[7] = 0;
    FitResult partial = fit_words("sphere radius_pd=0.1", DTYPE_AUTO, &made, "radius");
    assert_int_equal(partial.misfit.points, COUNT - 1);
    assert_true(notes_mention(&partial.report.notes, "left out: 1"));
    made.set.error = NULL;
    FitResult result = fit_words("sphere radius_pd=0.1", DTYPE_AUTO, &made, "radius");
    assert_contains(result.weighting, "5 % of I");
    assert_near(result.value[0], 52, 3 * result.error[0]);
    assert_close(result.error[0], weighted.error[0], 0.3);
}

static void a_range_or_a_mask_leaves_points_out(void **state)
{
    (void)state;
    Made made;
    make(&made, "sphere radius=52 radius_pd=0.1", 0);
    double model[COUNT], residuals[COUNT];
    memcpy(model, made.value, sizeof model);
    made.value[0] *= 10;
    Sample sample = beamline_sample("sphere radius_pd=0.1");
    Fit fit = fit_of(&sample, &made.set, "radius");
    fit.data.x_min = made.x[1];
    fit.data.x_max = made.x[100];
    FitResult result = run(&sample, DTYPE_DOUBLE, &fit);
    assert_int_equal(result.misfit.points, 100);
    assert_close(result.value[0], 52, 1e-6);

    Misfit misfit = {0};
    Error error;
    model[5] -= 2 * made.error[5];
    assert_done(fit_misfit(&fit.data, 0, model, residuals, &misfit, &error), &error);
    assert_true(isnan(residuals[0]) && misfit.points == 100);
    assert_close(residuals[5], 2, 1e-9);
    assert_close(misfit.chi2, 4, 1e-9);

    made.set.mask = (double[COUNT]){[0] = 1};
    fit.data.x_min = 0;
    assert_close(run(&sample, DTYPE_DOUBLE, &fit).value[0], 52, 1e-6);
}

static void a_detector_and_sesans_fit_together(void **state)
{
    (void)state;
    const char *truth = "cylinder radius=21 length=90 theta=65 scale=0.3 background=0.2";
    Made pixels, echo;
    Measurement detector = beamline_range(0.003, 0.1, COUNT, pixels.x),
                sesans = beamline_range(5, 150, COUNT, echo.x);
    for (size_t i = 0; i < COUNT; i++)
        pixels.y[i] = 0.05 * sin((double)i);
    detector.axis = AXIS_DETECTOR;
    detector.y = pixels.y;
    sesans.axis = AXIS_SESANS;
    make_at(&pixels, truth, detector, 0);
    make_at(&echo, truth, sesans, 0);
    const DataSet sets[] = {pixels.set, echo.set};
    Sample sample = beamline_sample("cylinder length=90 scale=0.3 background=0.2");
    Fit fit = fit_of(&sample, sets, "radius,theta");
    fit.data.set_count = 2;
    FitResult result = run(&sample, DTYPE_AUTO, &fit);
    assert_close(result.value[0], 21, 1e-3);
    assert_close(result.value[1], 65, 1e-3);

    Method method = beamline_method(DTYPE_AUTO);
    Error error;
    sample = beamline_sample("cylinder radius=21 length=90 theta=65");
    assert_done(fit_linear(beamline_instrument(), &sample, &method, &fit.data, NULL, &error),
                &error);
    assert_close(sample.settings[PARAMETER_SCALE].value, 0.3, 1e-3);
    assert_close(sample.settings[PARAMETER_BACKGROUND].value, 0.2, 1e-3);
}

static bool stop_at_second_step(void *context, const Sample *sample, size_t step, double chi2)
{
    double *last = context;
    assert_non_null(sample->composite);
    assert_true(chi2 < *last);
    *last = chi2;
    return step < 2;
}

static void progress_can_cancel(void **state)
{
    (void)state;
    Made made;
    make(&made, "sphere radius=60 radius_pd=0.2", 0);
    Sample sample = beamline_sample("sphere radius_pd=0.2");
    Fit fit = fit_of(&sample, &made.set, "radius");
    double last = INFINITY;
    fit.progress = stop_at_second_step;
    fit.progress_context = &last;
    Method method = beamline_method(DTYPE_AUTO);
    FitResult result;
    Error error;
    assert_false(fit_run(beamline_instrument(), &sample, &method, &fit, &result, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
}

static void what_cannot_be_fitted_is_refused(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"sphere", "radius_pd_n", "only the width"},
        {"sphere", "radius,radius", "twice"},
        {"cylinder length=2*radius", "length", "tied"},
        {"core_multi_shell", "n", "whole numbers"},
        {"core_multi_shell n=1", "thickness3", "do not use"},
    };
    Made made;
    make(&made, "sphere", 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample sample = beamline_sample(cases[i][0]);
        Fit fit = fit_of(&sample, &made.set, cases[i][1]);
        Method method = beamline_method(DTYPE_AUTO);
        FitResult result;
        Error error;
        assert_false(fit_run(beamline_instrument(), &sample, &method, &fit, &result, &error));
        assert_contains(error.text, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_finds_what_double_finds),
        cmocka_unit_test(errors_are_not_scaled_by_chi2),
        cmocka_unit_test(a_limit_holds_and_is_named),
        cmocka_unit_test(a_width_can_return_to_zero),
        cmocka_unit_test(what_the_data_cannot_tell_is_named),
        cmocka_unit_test(ties_follow),
        cmocka_unit_test(refused_steps_are_survived),
        cmocka_unit_test(data_without_errors_have_a_stated_weighting),
        cmocka_unit_test(a_range_or_a_mask_leaves_points_out),
        cmocka_unit_test(a_detector_and_sesans_fit_together),
        cmocka_unit_test(progress_can_cancel),
        cmocka_unit_test(what_cannot_be_fitted_is_refused),
    };
    return cmocka_run_group_tests(tests, beamline_open, beamline_close);
}
