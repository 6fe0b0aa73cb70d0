/* The SLD against the distance from the centre. */
#include <math.h>
#include <string.h>

#include "tui/views/errand.h"
#include "tui/views/legend.h"

enum { PROFILE_POINTS = 1000 };
/* In radii of the body: how far is computed, and how far is shown so that the solvent is seen. */
#define BEYOND 2.0
#define SHOWN 1.15

typedef struct {
    ErrandJob work;
    double radii[COMPONENTS_MAX];
    double x[PROFILE_POINTS], sld[COMPONENTS_MAX][PROFILE_POINTS];
} ProfileJob;

static bool has_profile(const Composite *composite)
{
    for (size_t k = 0; k < composite->component_count; k++)
        if (composite->components[k].form->has_profile)
            return true;
    return false;
}

static bool run_profile(ErrandJob *work, Instrument *instrument)
{
    ProfileJob *own = (ProfileJob *)work;
    Job *job = &work->job;
    Engine *engine = instrument_engine(instrument);
    const Composite *composite = job->sample.composite;
    for (size_t i = 0; i < composite->parameter_count; i++)
        job->sample.settings[i].spread.width = 0;
    const double q = 0;
    double intensity, end = 0;
    if (!engine_evaluate(engine, &job->sample, &job->method, (Points){1, &q, NULL}, &intensity,
                         &job->report, &job->error))
        return false;
    for (size_t k = 0; k < composite->component_count; k++) {
        own->radii[k] =
            composite->components[k].form->has_profile ? job->report.bodies[k].extent / 2 : NAN;
        end = fmax(end, BEYOND * own->radii[k]);
    }
    for (size_t i = 0; i < PROFILE_POINTS; i++)
        own->x[i] = (end > 0 ? end : 1) * (double)i / (PROFILE_POINTS - 1);
    for (size_t k = 0; k < composite->component_count; k++)
        if (composite->components[k].form->has_profile &&
            !engine_profile(engine, &job->sample, &job->method, k,
                            (Points){PROFILE_POINTS, own->x, NULL}, own->sld[k], &job->error))
            return false;
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if (!(changed & (CHANGED_SAMPLE | CHANGED_VIEW | CHANGED_METHOD)))
        return;
    if (!explorer_shows(explorer, "profile") || !has_profile(explorer->setup.sample.composite)) {
        errand_free(explorer, state);
        return;
    }
    ErrandJob *work = errand_create(explorer, state, run_profile, sizeof(ProfileJob));
    if (work)
        errand_submit(explorer, work, PRIORITY_FRONT);
}

static void add_component(const Explorer *explorer, const ProfileJob *own, size_t k, Chart *chart)
{
    const Composite *composite = own->work.job.sample.composite;
    const Component *component = &composite->components[k];
    const bool first = chart->figure.series_count == 0;
    const Series series = {own->x, own->sld[k], .count = PROFILE_POINTS,
                           .tone = chart->stale ? TONE_STALE
                                   : first      ? TONE_CURVE
                                                : tone_curve(k - 1),
                           .dash = first ? DASH_SOLID : dash_broken(k - 1)};
    chart_add(chart, series, 0, "%s%s", component->prefix,
              composite->component_count > 1 ? component->form->name : "");
    char name[FACT_SIZE];
    snprintf(name, sizeof name, "%souter edge", component->prefix);
    chart_fact(chart, name, "%s", label_quantity(explorer, own->radii[k], 5, "Ang").text);
    if (first)
        chart_mark(chart, (Mark){.kind = MARK_Y, .y = own->sld[k][PROFILE_POINTS - 1]}, NULL);
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const Errand *errand = state;
    const ProfileJob *own = errand->result;
    if (!has_profile(explorer->setup.sample.composite)) {
        chart_notice(grid, rect,
                     "This model has no SLD profile. Radial ones, such as core_shell_sphere and "
                     "onion, have.");
        return;
    }
    if (!own) {
        errand_notice(errand, grid, rect);
        return;
    }
    const Composite *composite = own->work.job.sample.composite;
    Chart chart = {.figure.y = {"SLD (10⁻⁶ Å⁻²)", .zero = true},
                   .fact_rows = 1,
                   .stale = errand_is_stale(errand)};
    chart.lens.x_factor = label_axis(explorer, &chart.figure.x, "r", "Ang");
    chart.figure.x.focus.high = lens_x(&chart.lens, own->x[PROFILE_POINTS - 1] * SHOWN / BEYOND);
    for (size_t k = 0; k < composite->component_count; k++)
        if (composite->components[k].form->has_profile)
            add_component(explorer, own, k, &chart);
    chart_show(explorer, &chart, grid, rect);
}

static const View views[] = {
    {"profile", "Profile", "The SLD against the distance from the centre", 80, draw,
     .mouse = chart_mouse},
    {0},
};

static const Binding bindings[] = {
    {.key = "8", .command = "view profile", .help = "The SLD profile"}, {0}};

const Feature profile_feature = {
    .name = "profile",
    .title = "Views",
    .state_size = sizeof(Errand),
    .bindings = bindings,
    .views = views,
    .destroy = errand_destroy,
    .update = update,
};
