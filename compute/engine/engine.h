/* Computes a sample's ideal scattering on a device. The engine owns every average: orientation,
 * dispersity, jitter and spin state. One thread uses an engine at a time. */
#pragma once

#include "compute/backend/backend.h"
#include "compute/engine/method.h"
#include "compute/model/sample.h"

enum { POINTS_MAX = 5000000 };
#define MESH_POINTS_MAX 1e8   /* the product of one model's numbers of size points */
#define JITTER_POINTS_MAX 1e6 /* likewise for its angles */

/* In 1/Ang, in any order. With y NULL, x is |q| and the particles are averaged over all
 * orientations; otherwise (x, y) are detector points. */
typedef struct {
    size_t count;
    const double *x, *y;
} Points;

/* Number means over a form factor's dispersity mesh; NaN where the model does not say. */
typedef struct {
    double total_weight; /* the share of the mesh's weight that is valid and over the cut-off */
    double form_volume, shell_volume;
    double radius; /* the effective radius: as handed to S, or by the model's first mode */
    double extent; /* the largest diameter in the mesh: I(q) has no fringes finer than 2 pi/this */
} Body;

/* Evaluations add to a report, so that one can cover several. Start from all zeros. */
typedef struct {
    char device[DEVICE_NAME_SIZE];
    BackendKind backend;
    Dtype dtype; /* never auto: the widest that was used */
    Body bodies[COMPONENTS_MAX];
    Notes notes;
} Report;

typedef struct Engine Engine;

/* Opens nothing yet. `threads` limits the cpu back end; 0 takes all that the process may use.
 * NULL only if memory ran out. */
Engine *engine_create(unsigned threads);
void engine_free(Engine *engine);
/* Buffers keep the size of their largest job. This frees each one of more than `keep` bytes. */
void engine_shrink(Engine *engine, size_t keep);

/* I(q) in 1/cm at each point, with scale and background. Where the model has no finite value (a
 * power law at q = 0) the result is infinite. The last results of each model are remembered, so a
 * call costs only what has changed. `report` may be NULL. */
bool engine_evaluate(Engine *engine, const Sample *sample, const Method *method, Points points,
                     double *intensity, Report *report, Error *error);

/* One component's curves apart. Each array that is not NULL gets one value per point. */
typedef struct {
    double *total;     /* the component alone, without any scale or background */
    double *form;      /* the same with S = 1 */
    double *structure; /* S(q), or 1 */
    double *beta;      /* <F>^2/<F^2>; NaN where there is no <F> */
    double *amplitude; /* <F>, with F^2 in Ang^3/cm; likewise */
    double *square;    /* <F^2> */
} Parts;

bool engine_parts(Engine *engine, const Sample *sample, const Method *method, size_t component,
                  Points points, Parts parts, Report *report, Error *error);

/* The SLD at distances x from the centre, at the central values, for a model that has_profile.
 * The body ends at half of Body.extent. */
bool engine_profile(Engine *engine, const Sample *sample, const Method *method, size_t component,
                    Points points, double *sld, Error *error);

/* The open and trusted device that a choice stands for. It stays valid until the engine is freed,
 * even if it fails. */
Device *engine_device(Engine *engine, DeviceChoice choice, Notes *notes, Error *error);

typedef struct {
    size_t builds; /* model programs compiled or loaded from disk */
    size_t launches;
    double evaluations; /* of a model's functions, each at one point */
} EngineCounts;

EngineCounts engine_counts(const Engine *engine);
