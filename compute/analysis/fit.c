/* GSL's Levenberg-Marquardt knows no limits. Here each trial is clipped to a box, the solver is
 * moved to the clipped point, and a number that presses against its limit is held by giving it no
 * derivative. */
#include "compute/analysis/fit.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/analysis/covariance.h"
#include "compute/analysis/observed.h"
#include "compute/analysis/slope.h"
#include "compute/instrument/source.h"
#include "compute/model/assign.h"

enum { STEPS_MAX = 200, IDLE_STEPS_MAX = 3 };

#define STRONG_CORRELATION 0.95
/* The fit ends within this distance of the minimum, in squared errors. */
#define CLOSE_ENOUGH 1e-4

/* A free number. All here is in terms of its slope_variable. */
typedef struct {
    Slot slot;
    double lower, upper; /* its limits */
    double least, most;  /* where the next step may take it */
    double usual;        /* its size at the start */
    double unit;         /* the solver counts it in these; 0 until the first Jacobian */
    double step;         /* for its derivative */
} Free;

typedef struct {
    Instrument *instrument;
    const Method *method;
    const Fit *fit;
    Observed observed;
    Free free[FIT_FREE_MAX];
    Sample trial, best;
    double *trial_model, *best_model, *slope;
    bool trial_is_best;
    gsl_matrix *jacobian; /* of the residuals by the variables, at `best` */
    size_t evaluations;
    bool failed; /* for a reason that other values cannot cure */
    Error *error;
} Solver;

bool fit_can_free(const Sample *sample, Slot slot, Error *error)
{
    const Parameter *parameter = &sample->composite->parameters[slot.parameter];
    char name[SLOT_NAME_SIZE];
    slot_name(sample->composite, slot, name);
    if (slot.field > FIELD_WIDTH)
        return FAIL(error, ERROR_USAGE,
                    "%s cannot be fitted: of a distribution, only the width can", name);
    if (slot.field == FIELD_VALUE &&
        (parameter->role == ROLE_COUNT || parameter->role == ROLE_CHOICE))
        return FAIL(error, ERROR_USAGE, "%s cannot be fitted: it takes whole numbers only", name);
    if (assign_tie(sample, slot))
        return FAIL(error, ERROR_USAGE, "%s cannot be fitted while it is tied to %s", name,
                    assign_tie(sample, slot));
    if (!sample_uses(sample, slot.parameter))
        return FAIL(error, ERROR_USAGE, "%s cannot be fitted: these settings do not use it", name);
    return true;
}

static double variable_of(const Sample *sample, const Free *number)
{
    return slope_variable(number->slot, sample_get(sample, number->slot));
}

static bool evaluate(void *context, const Sample *sample, double *model, Error *error)
{
    Solver *solver = context;
    const Method *method = solver->method;
    if (!method_proceed(method, 0, error))
        return false;
    solver->evaluations++;
    return observed_model(&solver->observed, solver->instrument, sample, method, model, NULL,
                          error);
}

static double residual(const Solver *solver, const double *model, size_t point)
{
    return (model[point] - solver->observed.value[point]) * solver->observed.weight[point];
}

static double chi2_of(const Solver *solver, const double *model)
{
    double sum = 0;
    for (size_t i = 0; i < solver->observed.count; i++)
        sum += residual(solver, model, i) * residual(solver, model, i);
    return sum;
}

static double reduced(const Solver *solver, double chi2)
{
    return chi2 / (double)(solver->observed.count - solver->fit->free_count);
}

static void accept_trial(Solver *solver)
{
    solver->best = solver->trial;
    memcpy(solver->best_model, solver->trial_model, solver->observed.count * sizeof(double));
    solver->trial_is_best = true;
}

/* A size of 0 leaves no derivatives to come back by, and a huge one takes long to compute. So a
 * step goes at most nine tenths of the way to a limit, until it is nearly there, and a positive
 * number grows at most fourfold. */
static void place_box(Free *number, const Sample *sample)
{
    double value = variable_of(sample, number), near = 1e-3 * number->usual;
    double below = value - number->lower, above = number->upper - value;
    number->least = below > near ? value - 0.9 * below : number->lower;
    number->most = above > near ? value + 0.9 * above : number->upper;
    if (number->lower >= 0 &&
        sample->composite->parameters[number->slot.parameter].role != ROLE_SCALE)
        number->most = fmin(number->most, value + 3 * fmax(value, number->usual));
}

static bool differentiate(Solver *solver)
{
    const Observed *observed = &solver->observed;
    Response response = {evaluate,           solver,           observed->count,
                         solver->best_model, observed->weight, solver->method->dtype};
    /* Scale and background go first, while the rest of the sample is still the remembered one. */
    for (int linear = 1; linear >= 0; linear--)
        for (size_t k = 0; k < solver->fit->free_count; k++) {
            Free *number = &solver->free[k];
            if ((number->slot.parameter <= PARAMETER_BACKGROUND) != linear)
                continue;
            if (!slope_compute(&response, &solver->best, number->slot, &number->step, solver->slope,
                               solver->error))
                return false;
            for (size_t i = 0; i < observed->count; i++)
                gsl_matrix_set(solver->jacobian, i, k, solver->slope[i] * observed->weight[i]);
            place_box(number, &solver->best);
        }
    return true;
}

static bool try_values(Solver *solver, const gsl_vector *x)
{
    solver->trial = solver->best;
    solver->trial_is_best = false;
    for (size_t k = 0; k < x->size; k++) {
        const Free *number = &solver->free[k];
        double value = fmin(fmax(gsl_vector_get(x, k) * number->unit, number->least), number->most);
        if (!slope_put(&solver->trial, number->slot, value, solver->error))
            return false;
    }
    return assign_follow(&solver->trial, solver->error) &&
           evaluate(solver, &solver->trial, solver->trial_model, solver->error);
}

/* A trial that the model refuses looks worse than the best point, so the solver steps back. */
static int give_residuals(const gsl_vector *x, void *context, gsl_vector *residuals)
{
    Solver *solver = context;
    bool valid = solver->trial_is_best || try_values(solver, x);
    solver->failed = !valid && !error_is_of_values(solver->error);
    for (size_t i = 0; i < residuals->size; i++)
        gsl_vector_set(residuals, i,
                       valid ? residual(solver, solver->trial_model, i)
                             : 2 * residual(solver, solver->best_model, i));
    return solver->failed ? GSL_FAILURE : GSL_SUCCESS;
}

static bool is_held(const Solver *solver, size_t k)
{
    const Free *number = &solver->free[k];
    double value = variable_of(&solver->best, number), gradient = 0;
    for (size_t i = 0; i < solver->observed.count; i++)
        gradient +=
            gsl_matrix_get(solver->jacobian, i, k) * residual(solver, solver->best_model, i);
    return (value <= number->lower && gradient > 0) || (value >= number->upper && gradient < 0);
}

/* GSL asks for this at the start, and for the last trial once it has accepted it. */
static int give_jacobian(const gsl_vector *x, void *context, gsl_matrix *jacobian)
{
    Solver *solver = context;
    if (!solver->trial_is_best) {
        accept_trial(solver);
        solver->failed = !differentiate(solver);
    }
    solver->trial_is_best = false;
    gsl_matrix_memcpy(jacobian, solver->jacobian);
    for (size_t k = 0; k < x->size; k++) {
        gsl_vector_view column = gsl_matrix_column(jacobian, k);
        gsl_vector_scale(&column.vector, is_held(solver, k) ? 0 : solver->free[k].unit);
    }
    return solver->failed ? GSL_FAILURE : GSL_SUCCESS;
}

static void move_to_best(const Solver *solver, gsl_vector *x)
{
    for (size_t k = 0; k < x->size; k++)
        gsl_vector_set(x, k, variable_of(&solver->best, &solver->free[k]) / solver->free[k].unit);
}

static bool tell_progress(const Solver *solver, size_t step, double chi2)
{
    const Fit *fit = solver->fit;
    return !fit->progress ||
           fit->progress(fit->progress_context, &solver->best, step, reduced(solver, chi2)) ||
           FAIL(solver->error, ERROR_CANCELLED, "cancelled");
}

static bool iterate(Solver *solver, gsl_multifit_nlinear_workspace *work, FitResult *result)
{
    double chi2 = chi2_of(solver, solver->best_model);
    for (size_t idle = 0; result->steps < STEPS_MAX;) {
        Covariance covariance;
        if (!covariance_compute(work->J, work->f, solver->method->dtype, &covariance,
                                solver->error))
            return false;
        /* Rounding can stop the steps early. That is no failure while the gain left is no more
         * than the scatter of the data would give. */
        double scatter = reduced(solver, chi2);
        result->converged = covariance.gain <= fmax(1, scatter) * (double)work->x->size;
        if (covariance.gain <= CLOSE_ENOUGH * fmax(fmin(1, scatter), 1e-12) ||
            idle == IDLE_STEPS_MAX)
            return true;
        if (gsl_multifit_nlinear_iterate(work) != GSL_SUCCESS)
            return !solver->failed;
        move_to_best(solver, work->x);
        double before = chi2;
        chi2 = chi2_of(solver, solver->best_model);
        idle = before - chi2 < 1e-8 * before ? idle + 1 : 0;
        if (!tell_progress(solver, ++result->steps, chi2))
            return false;
    }
    result->converged = false;
    return true;
}

static bool minimise(Solver *solver, FitResult *result)
{
    size_t count = solver->fit->free_count;
    if (!differentiate(solver))
        return false;
    double start[FIT_FREE_MAX];
    for (size_t k = 0; k < count; k++) {
        gsl_vector_view column = gsl_matrix_column(solver->jacobian, k);
        double length = gsl_blas_dnrm2(&column.vector);
        solver->free[k].unit = length > 0 ? 1 / length : solver->free[k].usual;
    }
    gsl_vector_view x = gsl_vector_view_array(start, count);
    move_to_best(solver, &x.vector);
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    gsl_multifit_nlinear_fdf functions = {.f = give_residuals,
                                          .df = give_jacobian,
                                          .n = solver->observed.count,
                                          .p = count,
                                          .params = solver};
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, functions.n, count);
    if (!work)
        return FAIL_MEMORY(solver->error);
    gsl_multifit_nlinear_init(&x.vector, &functions, work);
    bool done = iterate(solver, work, result);
    gsl_multifit_nlinear_free(work);
    return done;
}

static bool is_free(const Fit *fit, size_t count, Slot slot)
{
    for (size_t k = 0; k < count; k++)
        if (slot_equal(fit->free[k], slot))
            return true;
    return false;
}

static bool check_free(const Solver *solver, const Sample *start)
{
    const Fit *fit = solver->fit;
    char name[SLOT_NAME_SIZE];
    if (fit->free_count == 0 || fit->free_count > FIT_FREE_MAX)
        return FAIL(solver->error, ERROR_USAGE, "a fit needs from 1 to %d free parameters",
                    FIT_FREE_MAX);
    for (size_t k = 0; k < fit->free_count; k++) {
        if (!fit_can_free(start, fit->free[k], solver->error))
            return false;
        if (is_free(fit, k, fit->free[k]))
            return FAIL(solver->error, ERROR_USAGE, "%s is named twice",
                        slot_name(start->composite, fit->free[k], name));
    }
    return solver->observed.count > fit->free_count ||
           FAIL(solver->error, ERROR_USAGE, "%zu points are too few to fit %zu parameters",
                solver->observed.count, fit->free_count);
}

/* A scale that is far off, as the default is, would pull the other numbers astray. */
static bool rescale(Solver *solver)
{
    const Fit *fit = solver->fit;
    if (!is_free(fit, fit->free_count, (Slot){PARAMETER_SCALE, FIELD_VALUE}))
        return true;
    bool background = is_free(fit, fit->free_count, (Slot){PARAMETER_BACKGROUND, FIELD_VALUE});
    solver->trial = solver->best;
    bool solved = observed_solve(&solver->observed, solver->instrument, &solver->trial,
                                 solver->method, true, background, NULL, solver->error) &&
                  evaluate(solver, &solver->trial, solver->trial_model, solver->error);
    if (solved && 4 * chi2_of(solver, solver->trial_model) < chi2_of(solver, solver->best_model))
        accept_trial(solver);
    memcpy(solver->trial_model, solver->best_model, solver->observed.count * sizeof(double));
    return solved || error_is_of_values(solver->error);
}

static bool begin(Solver *solver, const Sample *start)
{
    const Fit *fit = solver->fit;
    solver->trial = *start;
    if (!assign_follow(&solver->trial, solver->error) ||
        !evaluate(solver, &solver->trial, solver->trial_model, solver->error))
        return false;
    accept_trial(solver);
    if (!rescale(solver))
        return false;
    for (size_t k = 0; k < fit->free_count; k++) {
        Free *number = &solver->free[k];
        *number = (Free){.slot = fit->free[k], .usual = slope_unit(&solver->best, fit->free[k])};
        slot_limits(start->composite, number->slot, &number->lower, &number->upper);
        number->lower = slope_variable(number->slot, number->lower);
        number->upper = slope_variable(number->slot, number->upper);
    }
    return tell_progress(solver, 0, chi2_of(solver, solver->best_model));
}

static void add_warnings(const Solver *solver, FitResult *result)
{
    const Fit *fit = solver->fit;
    Notes *notes = &result->report.notes;
    char names[FIT_FREE_MAX][SLOT_NAME_SIZE];
    if (!result->converged)
        notes_add(notes, "the fit has not converged: %s",
                  result->steps == STEPS_MAX
                      ? "run it again to go on"
                      : "no allowed step improves it, as at the edge of the model's rules");
    if (!solver->observed.has_errors)
        notes_add(notes, "the data have no errors, so the parameters' errors are scaled to the "
                         "scatter about the fit");
    if (solver->observed.without_error > 0)
        notes_add(notes, "points with an error of 0 are left out: %zu",
                  solver->observed.without_error);
    for (size_t k = 0; k < fit->free_count; k++) {
        slot_name(result->sample.composite, fit->free[k], names[k]);
        if (result->at_limit[k])
            notes_add(notes, "%s is at its limit, so its error means little", names[k]);
        else if (isinf(result->error[k]))
            notes_add(notes, "these data do not determine %s", names[k]);
    }
    for (size_t k = 0; k < fit->free_count; k++)
        for (size_t j = k + 1; j < fit->free_count; j++)
            if (fabs(result->correlation[k][j]) > STRONG_CORRELATION)
                notes_add(notes, "%s and %s are strongly correlated (%.3f)", names[k], names[j],
                          result->correlation[k][j]);
}

static void conclude_number(const Solver *solver, const Covariance *covariance, size_t k,
                            FitResult *result)
{
    const Free *number = &solver->free[k];
    double variable = variable_of(&solver->best, number), error = covariance->error[k];
    if (!solver->observed.has_errors && isfinite(error))
        error *= sqrt(result->chi2_reduced);
    result->value[k] = sample_get(&solver->best, number->slot);
    result->at_limit[k] = fmin(variable - number->lower, number->upper - variable) <=
                          fmin(1e-3 * number->usual, 0.1 * error);
    /* Near a width of 0, the error is the width that the data could still hide. */
    if (number->slot.field == FIELD_WIDTH)
        error = 4 * variable > error ? error / (2 * result->value[k]) : sqrt(error);
    result->error[k] = error;
    memcpy(result->correlation[k], covariance->correlation[k],
           solver->fit->free_count * sizeof(double));
}

static bool conclude(Solver *solver, FitResult *result)
{
    const Observed *observed = &solver->observed;
    Covariance covariance;
    for (size_t i = 0; i < observed->count; i++)
        solver->slope[i] = residual(solver, solver->best_model, i);
    gsl_vector_view residuals = gsl_vector_view_array(solver->slope, observed->count);
    if (!covariance_compute(solver->jacobian, &residuals.vector, solver->method->dtype, &covariance,
                            solver->error) ||
        !observed_model(observed, solver->instrument, &solver->best, solver->method,
                        solver->best_model, &result->report, solver->error))
        return false;
    result->sample = solver->best;
    result->misfit = (Misfit){chi2_of(solver, solver->best_model), observed->count};
    result->chi2_reduced = reduced(solver, result->misfit.chi2);
    result->weighting = observed->weighting;
    result->evaluations = solver->evaluations;
    for (size_t k = 0; k < solver->fit->free_count; k++)
        conclude_number(solver, &covariance, k, result);
    add_warnings(solver, result);
    return true;
}

bool fit_run(Instrument *instrument, const Sample *start, const Method *method, const Fit *fit,
             FitResult *result, Error *error)
{
    /* GSL's own handler would end the process. */
    gsl_set_error_handler_off();
    Solver solver = {.instrument = instrument, .method = method, .fit = fit, .error = error};
    if (!observed_gather(&solver.observed, &fit->data, error))
        return false;
    size_t count = solver.observed.count;
    double *room = NULL;
    bool done = check_free(&solver, start);
    if (done) {
        room = malloc((3 + fit->free_count) * count * sizeof *room);
        done = room || FAIL_MEMORY(error);
    }
    if (done) {
        gsl_matrix_view jacobian = gsl_matrix_view_array(room + 3 * count, count, fit->free_count);
        solver.trial_model = room;
        solver.best_model = room + count;
        solver.slope = room + 2 * count;
        solver.jacobian = &jacobian.matrix;
        FitResult found = {0};
        done = begin(&solver, start) && minimise(&solver, &found) && conclude(&solver, &found);
        if (done)
            *result = found;
    }
    free(room);
    observed_free(&solver.observed);
    return done;
}
