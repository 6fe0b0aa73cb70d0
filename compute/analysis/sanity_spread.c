/* The sanity checks of distributions. */
#include <math.h>
#include <string.h>

#include "compute/analysis/inspection.h"
#include "compute/base/text.h"

/* What may be cut off unremarked: of the particles, and of their scattering at q = 0. */
#define LOST_NUMBER 0.02
#define LOST_SCATTERING 0.1
/* Fringes of this relative height mislead. */
#define FALSE_FRINGES 0.1

enum { FINE_POINTS = 600, PROBE_POINTS = 48 };

/* One parameter's distribution. */
typedef struct {
    size_t index, component;
    const Parameter *parameter;
    const Spread *spread;
    double centre, sigma; /* in the parameter's unit; an angle's centre is 0 */
} Distribution;

/* A distribution on a fine mesh of its own. */
typedef struct {
    size_t count;
    double point[FINE_POINTS], weight[FINE_POINTS];
} Fine;

static void fill_fine(const Distribution *distribution, double sigmas, bool limited, Fine *fine)
{
    Parameter parameter = *distribution->parameter;
    Spread spread = *distribution->spread;
    parameter.lower = limited ? parameter.lower : -(double)INFINITY;
    parameter.upper = limited ? parameter.upper : (double)INFINITY;
    spread.points = FINE_POINTS;
    spread.sigmas = sigmas;
    fine->count =
        spread_sample(&spread, &parameter, distribution->centre, fine->point, fine->weight);
}

/* The share outside low..high, with each point weighted by a power of its size. */
static double share_outside(const Fine *fine, double low, double high, int power)
{
    double outside = 0, all = 0;
    for (size_t i = 0; i < fine->count; i++) {
        double weight = fine->weight[i];
        for (int k = 0; k < power; k++)
            weight *= fine->point[i];
        outside += fine->point[i] < low || fine->point[i] > high ? weight : 0;
        all += weight;
    }
    return outside / all;
}

static void inspect_limits(const Inspection *inspection, const Distribution *distribution)
{
    const Parameter *parameter = distribution->parameter;
    double sigmas =
        distribution->spread->shape == SHAPE_UNIFORM ? 1 : spread_sigmas(distribution->spread);
    double room =
        fmin(distribution->centre - parameter->lower, parameter->upper - distribution->centre);
    if (room >= sigmas * distribution->sigma || parameter->role == ROLE_ANGLE)
        return;
    Fine fine;
    fill_fine(distribution, sigmas, false, &fine);
    double lost = share_outside(&fine, parameter->lower, parameter->upper, 0);
    if (!(lost > LOST_NUMBER))
        return;
    double limit =
        room == distribution->centre - parameter->lower ? parameter->lower : parameter->upper;
    Finding *finding = inspection_add(
        inspection, SANITY_CUT_BY_LIMIT,
        "the limit of %g cuts off %.0f %% of the distribution of %s, which shifts its mean", limit,
        100 * lost, parameter->name);
    if (limit == 0)
        inspection_fix(inspection, finding, (Slot){distribution->index, FIELD_SHAPE}, "%s",
                       shape_names[SHAPE_SCHULZ]);
    else
        inspection_fix(inspection, finding, (Slot){distribution->index, FIELD_WIDTH}, "%.2g",
                       0.95 * room / (sigmas * distribution->centre));
}

static double share_beyond(const Distribution *distribution, const Fine *fine, double sigmas,
                           int power)
{
    double reach = sigmas * distribution->sigma;
    return share_outside(fine, distribution->centre - reach, distribution->centre + reach, power);
}

static void inspect_range(const Inspection *inspection, const Distribution *distribution)
{
    if (distribution->spread->shape == SHAPE_UNIFORM)
        return;
    double sigmas = spread_sigmas(distribution->spread), widest = fmax(4 * sigmas, 12);
    Fine fine;
    fill_fine(distribution, widest, true, &fine);
    /* I(0) goes as the volume squared: at least the square of any size, and R^6 for a radius. */
    const Model *form = inspection->sample->composite->components[distribution->component].form;
    bool radius = form->kind == KIND_SPHERICAL && strstr(distribution->parameter->name, "radius");
    int power = distribution->parameter->role == ROLE_ANGLE ? 0 : radius ? 6 : 2;
    double number = share_beyond(distribution, &fine, sigmas, 0);
    double scattering = share_beyond(distribution, &fine, sigmas, power);
    if (!(number > LOST_NUMBER || scattering > LOST_SCATTERING))
        return;
    Finding *finding = inspection_add(
        inspection, SANITY_CUT_BY_RANGE,
        "the distribution of %s ends at %g width%s, which leaves out about %.0f %% of the %s",
        distribution->parameter->name, sigmas, sigmas == 1 ? "" : "s",
        100 * fmax(number, scattering), number >= scattering ? "particles" : "scattering");
    double enough = floor(sigmas) + 1;
    while (enough < widest &&
           (share_beyond(distribution, &fine, enough, 0) > LOST_NUMBER / 4 ||
            share_beyond(distribution, &fine, enough, power) > LOST_SCATTERING / 4))
        enough += ceil(enough / 8);
    inspection_fix(inspection, finding, (Slot){distribution->index, FIELD_SIGMAS}, "%g", enough);
}

/* The largest relative change, at some of the points from q on, when the distribution is given
 * twice as many points. */
static double change_with_more(const Inspection *inspection, const Distribution *distribution,
                               double q)
{
    size_t beyond = 0, seen = 0, count = 0, picked[PROBE_POINTS];
    for (size_t i = 0; i < inspection->measurement->count; i++)
        beyond += measurement_position(inspection->measurement, i) >= q;
    size_t stride = beyond / PROBE_POINTS + 1;
    for (size_t i = 0; i < inspection->measurement->count; i++)
        if (measurement_position(inspection->measurement, i) >= q && seen++ % stride == 0)
            picked[count++] = i;
    double room[MEASUREMENT_ARRAYS * PROBE_POINTS], values[PROBE_POINTS], change = 0;
    Measurement few = measurement_pick(inspection->measurement, count, picked, room);
    Sample finer = *inspection->sample;
    unsigned more = 2 * spread_points(distribution->spread);
    finer.settings[distribution->index].spread.points =
        more < SPREAD_POINTS_MAX ? more : SPREAD_POINTS_MAX;
    Error error;
    if (!instrument_measure(inspection->instrument, &finer, inspection->method, &few, values, NULL,
                            &error))
        return 0;
    for (size_t i = 0; i < count; i++)
        change = fmax(change, fabs(inspection->values[picked[i]] / values[i] - 1));
    return change;
}

/* Evenly spaced sizes fall into step again where the phases of neighbours differ by 2 pi, and the
 * fringes that the distribution had washed out come back. */
static void inspect_points(const Inspection *inspection, const Distribution *distribution)
{
    const Parameter *parameter = distribution->parameter;
    unsigned points = spread_points(distribution->spread);
    double sigmas = spread_sigmas(distribution->spread);
    double span = 2 * (distribution->spread->shape == SHAPE_UNIFORM ? 1 : sigmas); /* in widths */
    double extent = inspection->report->bodies[distribution->component].extent;
    /* By how much the body's diameter changes with the parameter. */
    double lever = parameter->role == ROLE_ANGLE         ? extent * M_PI / 180
                   : strcmp(parameter->unit, "Ang") == 0 ? 2
                                                         : extent / distribution->centre;
    double step = span / (points - 1), phase_step = lever * step * distribution->sigma;
    double q = (2 * M_PI - 2.5 * fmin(step, 1.5)) / phase_step;
    if (!(q < inspection->q_max) || points >= SPREAD_POINTS_MAX ||
        change_with_more(inspection, distribution, q) < FALSE_FRINGES)
        return;
    Finding *finding = inspection_add(
        inspection, SANITY_FEW_POINTS,
        "fringes past q = %.2g Å⁻¹ are false: %u points are too few for the distribution of %s", q,
        points, parameter->name);
    double needed =
        fmax(fmax((points - 1) * phase_step * inspection->q_max / 4.5, span / 0.2), 1.5 * points);
    inspection_fix(inspection, finding, (Slot){distribution->index, FIELD_POINTS}, "%.0f",
                   fmin(10 * ceil(needed / 10), SPREAD_POINTS_MAX));
}

/* Points that break the model's rules, or fall under the cut-off, drop out of the mesh. */
static void inspect_mesh(const Inspection *inspection, const Distribution *widest)
{
    double lost = 1 - inspection->report->bodies[widest->component].total_weight;
    const char *model = inspection->sample->composite->components[widest->component].form->name;
    if (!(lost > LOST_NUMBER))
        return;
    if (inspection->method->cutoff > 0) {
        Finding *finding =
            inspection_add(inspection, SANITY_CUT_BY_LIMIT,
                           "with a cut-off of %g, %.0f %% of the distribution is left out",
                           inspection->method->cutoff, 100 * lost);
        text_copy(finding->command, FIX_SIZE, "cutoff 0");
        text_copy(finding->argument, FIX_SIZE, "--cutoff 0");
    } else {
        Finding *finding =
            inspection_add(inspection, SANITY_CUT_BY_LIMIT,
                           "%.0f %% of the distribution breaks the rules of %s, and is left out",
                           100 * lost, model);
        inspection_fix(inspection, finding, (Slot){widest->index, FIELD_WIDTH}, "%.2g",
                       widest->spread->width / 2);
    }
}

static bool find_distribution(const Inspection *inspection, size_t component, size_t index,
                              Distribution *distribution)
{
    const Sample *sample = inspection->sample;
    const Parameter *parameter = &sample->composite->parameters[index];
    const Setting *setting = &sample->settings[index];
    bool angle = parameter->role == ROLE_ANGLE;
    *distribution = (Distribution){index,
                                   component,
                                   parameter,
                                   &setting->spread,
                                   angle ? 0 : setting->value,
                                   setting->spread.width * (angle ? 1 : fabs(setting->value))};
    return sample->composite->owner[index] == (int)component && distribution->sigma > 0 &&
           spread_points(&setting->spread) > 1 && sample_uses(sample, index) &&
           (!angle || inspection->measurement->axis == AXIS_DETECTOR);
}

void inspect_spreads(const Inspection *inspection)
{
    const Composite *composite = inspection->sample->composite;
    for (size_t component = 0; component < composite->component_count; component++) {
        Distribution distribution, widest = {0};
        for (size_t i = 0; i < composite->parameter_count; i++) {
            if (!find_distribution(inspection, component, i, &distribution))
                continue;
            inspect_points(inspection, &distribution);
            inspect_limits(inspection, &distribution);
            inspect_range(inspection, &distribution);
            if (distribution.parameter->role != ROLE_ANGLE && distribution.sigma > widest.sigma)
                widest = distribution;
        }
        if (widest.spread)
            inspect_mesh(inspection, &widest);
    }
}
