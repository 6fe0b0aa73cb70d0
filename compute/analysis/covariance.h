/* What a Jacobian says about a fit's parameters. */
#pragma once

#include <gsl/gsl_matrix.h>

#include "compute/analysis/fit.h"

typedef struct {
    double error[FIT_FREE_MAX]; /* infinite where the Jacobian is singular */
    double correlation[FIT_FREE_MAX][FIT_FREE_MAX];
    double gain; /* by how much a Gauss-Newton step would lower chi-squared */
} Covariance;

/* The Jacobian, of the weighted `residuals`, was computed in `dtype`. */
bool covariance_compute(const gsl_matrix *jacobian, const gsl_vector *residuals, Dtype dtype,
                        Covariance *covariance, Error *error);
