/* The views of I(q): the same curves through different lenses. */
#pragma once

#include "compute/analysis/readout.h"
#include "tui/views/chart.h"
#include "tui/views/errand.h"

typedef enum {
    PLOT_LOGLOG,
    PLOT_LINEAR,
    PLOT_GUINIER,
    PLOT_KRATKY,
    PLOT_POROD,
    PLOT_ZIMM
} PlotKind;

typedef struct {
    GuinierForm form;
    double limit; /* of q Rg, for the Guinier fit */
    bool dimensionless;
    bool subtract; /* in the views that leave it to the user */
} IntensityChoices;

typedef struct {
    Sample sample;
    double q_min, q_max, limit;
} GyrationRequest;

typedef struct {
    IntensityChoices choices;
    Errand gyration;
    GyrationRequest asked;
    Curve probe; /* at the cursor, and just to each side */
    double probed;
} Intensity;

/* The live curve, with its background. */
Readings live_readings(const Explorer *explorer);

/* Asks for what the read-outs need. */
void readouts_update(Explorer *explorer, Intensity *intensity, unsigned changed);

/* The live curve's; NaN until it has come. */
Gyration readouts_gyration(const Explorer *explorer, const Intensity *intensity);

/* Adds the facts, the fitted line and the cursor that belong to that kind of plot. */
void readouts_add(Explorer *explorer, Intensity *intensity, PlotKind kind, Chart *chart);
