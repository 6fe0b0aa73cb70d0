/* The dispersity mesh of one model: every combination of its parameters' points. Sets of
 * parameters are bit masks. */
#pragma once

#include "compute/base/array.h"
#include "compute/engine/engine.h"
#include "compute/model/values.h"

typedef struct {
    unsigned count;
    const double *points, *weights;
} MeshAxis;

/* Start from all zeros; loading it again reuses its memory. */
typedef struct {
    Values *values;
    const Setting *settings;
    double cutoff;
    uint64_t varying;
    MeshAxis axes[MODEL_PARAMETERS_MAX]; /* by parameter */
    Doubles storage;
} Mesh;

/* The largest that the engine's derived values become over the mesh. */
typedef struct {
    double extent, width, wedge, k_count, u_span, v_span;
} Reach;

/* A rough curve takes fewer points. */
Spread spread_thinned(Spread spread, double effort);

/* Borrows `values` and `settings`. Refuses central values that break the model's rules. */
bool mesh_load(Mesh *mesh, Values *values, const Setting *settings, const Method *method,
               Notes *notes, Error *error);

/* The number of points in the mesh of these varying parameters alone. */
size_t mesh_size(const Mesh *mesh, uint64_t parameters);

/* Gives them their values at one such point, and returns its weight. Derives nothing. */
double mesh_visit(const Mesh *mesh, uint64_t parameters, size_t index);

/* The rules that a varying parameter could break. */
unsigned mesh_rules(const Mesh *mesh);

/* All of the body but its extent. `radius_mode` 0 leaves the radius NaN. */
bool mesh_body(const Mesh *mesh, size_t radius_mode, const Method *method, Body *body,
               Error *error);

/* Leaves the values at their centre. */
Reach mesh_reach(const Mesh *mesh);
