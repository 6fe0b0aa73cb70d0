#include "compute/analysis/covariance.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <math.h>

/* The normal equations, with each column of the Jacobian scaled to a length of 1. */
typedef struct {
    size_t count;
    double length[FIT_FREE_MAX], gradient[FIT_FREE_MAX];
    double value[FIT_FREE_MAX], vector[FIT_FREE_MAX][FIT_FREE_MAX]; /* eigenvectors are columns */
} Normal;

static bool decompose(const gsl_matrix *jacobian, const gsl_vector *residuals, Normal *normal,
                      Error *error)
{
    size_t count = normal->count = jacobian->size2;
    double cells[FIT_FREE_MAX][FIT_FREE_MAX] = {{0}};
    gsl_matrix_view matrix = gsl_matrix_view_array_with_tda(cells[0], count, count, FIT_FREE_MAX);
    gsl_matrix_view vectors =
        gsl_matrix_view_array_with_tda(normal->vector[0], count, count, FIT_FREE_MAX);
    gsl_vector_view values = gsl_vector_view_array(normal->value, count);
    gsl_vector_view gradient = gsl_vector_view_array(normal->gradient, count);
    gsl_blas_dsyrk(CblasLower, CblasTrans, 1, jacobian, 0, &matrix.matrix);
    gsl_blas_dgemv(CblasTrans, 1, jacobian, residuals, 0, &gradient.vector);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(cells[i][i]))
            return FAIL(error, ERROR_COMPUTE, "the model's derivatives are too large to fit with");
        normal->length[i] = cells[i][i] > 0 ? sqrt(cells[i][i]) : 1;
        normal->gradient[i] /= normal->length[i];
        for (size_t j = 0; j <= i; j++)
            cells[i][j] = cells[i][j] / normal->length[i] / normal->length[j];
    }
    gsl_eigen_symmv_workspace *work = gsl_eigen_symmv_alloc(count);
    if (!work)
        return FAIL_MEMORY(error);
    gsl_eigen_symmv(&matrix.matrix, &values.vector, &vectors.matrix, work);
    gsl_eigen_symmv_free(work);
    return true;
}

bool covariance_compute(const gsl_matrix *jacobian, const gsl_vector *residuals, Dtype dtype,
                        Covariance *covariance, Error *error)
{
    Normal normal = {0};
    if (!decompose(jacobian, residuals, &normal, error))
        return false;
    /* An eigenvalue below the square of the derivatives' noise is no information. */
    double least = dtype >= DTYPE_DOUBLE ? 1e-11 : 1e-7;
    double inverse[FIT_FREE_MAX][FIT_FREE_MAX] = {{0}}, unknown[FIT_FREE_MAX] = {0};
    covariance->gain = 0;
    for (size_t k = 0; k < normal.count; k++) {
        bool singular = normal.value[k] < least;
        double along = 0;
        for (size_t i = 0; i < normal.count; i++) {
            double part = normal.vector[i][k];
            along += part * normal.gradient[i];
            unknown[i] += singular ? part * part : 0;
        }
        covariance->gain += singular ? 0 : along * along / normal.value[k];
    }
    /* A singular direction makes its own parameters wholly correlated, and spares the others. */
    for (size_t i = 0; i < normal.count; i++)
        for (size_t j = 0; j < normal.count; j++)
            for (size_t k = 0; k < normal.count; k++)
                if (normal.value[k] >= least || fmin(unknown[i], unknown[j]) > 1e-3)
                    inverse[i][j] +=
                        normal.vector[i][k] * normal.vector[j][k] / fmax(normal.value[k], least);
    for (size_t i = 0; i < normal.count; i++) {
        covariance->error[i] =
            unknown[i] > 1e-3 ? (double)INFINITY : sqrt(inverse[i][i]) / normal.length[i];
        for (size_t j = 0; j < normal.count; j++)
            covariance->correlation[i][j] = inverse[i][j] / sqrt(inverse[i][i] * inverse[j][j]);
    }
    return true;
}
