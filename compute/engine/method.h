/* How to compute: where, in what precision, and how thoroughly. */
#pragma once

#include "compute/base/error.h"

typedef enum { BACKEND_AUTO, BACKEND_OPENCL, BACKEND_CUDA, BACKEND_CPU } BackendKind;

typedef struct {
    BackendKind backend;
    bool numbered; /* "opencl:1" rather than "opencl" */
    size_t number; /* from 0, as `sascope devices` lists them */
} DeviceChoice;

typedef enum {
    DTYPE_AUTO,
    DTYPE_HALF,
    DTYPE_FAST,
    DTYPE_SINGLE,
    DTYPE_DOUBLE,
    DTYPE_QUAD,
    DTYPE_COUNT,
} Dtype;

extern const char *const dtype_names[DTYPE_COUNT];

enum { DEVICE_CHOICE_SIZE = 32 };

bool dtype_parse(const char *text, Dtype *dtype, Error *error);
bool device_choice_parse(const char *text, DeviceChoice *choice, Error *error);
const char *device_choice_name(DeviceChoice choice, char name[DEVICE_CHOICE_SIZE]);

/* Called on the computing thread between launches, about every 20 ms of a long job, with the
 * fraction done of the model being evaluated. Returning false ends the job with ERROR_CANCELLED. */
typedef bool Watch(void *context, double done);

/* All zeros is the default: the best device, auto precision, converged. */
typedef struct {
    DeviceChoice device;
    Dtype dtype;
    double cutoff; /* dispersity points of less weight than this are skipped */
    /* Multiplies the quadrature orders: 2 tests convergence; below 1 gives a quick, rough curve,
     * and thins the dispersity points too. 0 means 1. */
    double effort;
    /* Lets auto take double where q x size, or a value, is too great for single. That can
     * cost a build on a change of value, so the explorer leaves it off and shows a warning instead. */
    bool widen;
    Watch *watch; /* may be NULL */
    void *watch_context;
} Method;

/* Whether they give the same numbers: the watch does not count. */
bool method_equal(const Method *a, const Method *b);

/* Asks the watch, if there is one, whether to go on. The engine asks only within a long evaluation. */
bool method_proceed(const Method *method, double done, Error *error);
