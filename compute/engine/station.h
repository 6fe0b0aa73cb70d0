/* An open device, with what the engine keeps on it between jobs. */
#pragma once

#include "compute/engine/engine.h"
#include "compute/engine/quadrature.h"

enum { STATION_POINT_SETS = 6, REAL_SIZES = 3 };

/* Host doubles that are kept on the device in whichever precisions have been asked for. */
typedef struct {
    Buffer buffers[REAL_SIZES];
    size_t counts[REAL_SIZES]; /* how many each holds */
} Mirror;

/* A list of points that stays on the device while it is in use. */
typedef struct {
    uint64_t serial; /* new whenever the points are */
    uint64_t last_used;
    size_t count, stride; /* the stride is the count padded to whole lanes; y starts there */
    bool detector;
    bool symmetric; /* the last half is the first, reversed and turned through the origin */
    bool has_origin;
    double q_max;
    Doubles values;
    Mirror mirror;
} PointSet;

typedef struct Station {
    Device *device;
    const DeviceInfo *info;
    bool trusted[DTYPE_COUNT];
    Buffer job, out;
    Mirror rules;
    PointSet point_sets[STATION_POINT_SETS];
    struct Station *next;
} Station;

/* Start from all zeros but for `threads`. */
typedef struct {
    unsigned threads;
    Station *open;
    Station *chosen[BACKEND_CPU + 1]; /* what each choice without a number came to */
    char why_chosen[NOTE_SIZE];       /* if auto could not have its usual choice */
} Stations;

/* Opens the device that the choice stands for, unless it is open. */
Station *stations_find(Stations *stations, DeviceChoice choice, Notes *notes, Error *error);
/* Frees each buffer of more than `keep` bytes; with `new_rules`, the Gauss rules too. */
void stations_shrink(Stations *stations, size_t keep, bool new_rules);
void stations_free(Stations *stations);

/* Runs the known answer, the first time that a precision is used. */
bool station_trust(Station *station, Dtype dtype, Error *error);

/* Valid until the next call. Refuses points that are not finite. */
PointSet *station_points(Station *station, Points points, Error *error);

/* The buffer that holds `values`, after queuing an upload if it held fewer. */
const Buffer *station_mirror(Station *station, Mirror *mirror, const double *values, size_t count,
                             Dtype dtype, Error *error);

/* After a failure, nothing on the device is relied on. */
void station_forget(Station *station);
