/* One model of an expression: its programs, and its averages at a set of points. */
#pragma once

#include "compute/engine/job.h"

enum { REMEMBERED_MAX = 2 * COMPONENTS_MAX + 4 };

typedef struct {
    const Model *model;
    const Setting *settings; /* one per parameter of the model */
    /* Both NULL, or three settings per SLD and the four of the polarisation. */
    const Setting *magnetic, *spin;
    size_t radius_mode; /* for Body.radius; 0 for none */
    bool profile;
} PartRequest;

typedef struct {
    uint64_t key, last_used;
    Dtype dtype;
    bool overflowed; /* a wider type might have given a number */
    Body body;
    Notes notes;
    double *intensity; /* <F^2>/<V>, or the mean of I */
    double *amplitude; /* <F>; NULL where there is none */
    Doubles storage;
} PartResult;

typedef struct Compiled Compiled;

/* Start from all zeros but for stations.threads. */
struct Engine {
    Stations stations;
    Workshop shop;
    Compiled *models;
    size_t builds;
    uint64_t clock;
    PartResult remembered[REMEMBERED_MAX];
    Doubles term, component; /* for adding and multiplying curves */
};

/* Computes it, unless it is remembered. A result stays valid through one more call. The model must
 * have a kernel for the points: see detector.h for one that has none for the detector. */
const PartResult *part_evaluate(Engine *engine, Station *station, const PartRequest *request,
                                const Method *method, PointSet *points, Error *error);

void parts_free(Engine *engine);
