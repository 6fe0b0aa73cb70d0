/* Puts a sample together from its models: P@S, products, sums, scale and background. */
#include "compute/engine/engine.h"

#include <math.h>
#include <string.h>

#include "compute/engine/detector.h"

static const double CLOSE_PACKING = 0.7405;

typedef struct {
    Engine *engine;
    Station *station;
    const Sample *sample;
    const Method *method;
    Points points;
    Report *report; /* may be NULL */
    Error *error;
} Evaluation;

Engine *engine_create(unsigned threads)
{
    Engine *engine = calloc(1, sizeof *engine);
    if (engine)
        engine->stations.threads = threads;
    return engine;
}

void engine_shrink(Engine *engine, size_t keep)
{
    Workshop *shop = &engine->shop;
    Doubles *arrays[] = {&shop->mesh.storage, &shop->batch.rows, &shop->views,
                         &shop->results,      &engine->term,     &engine->component};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        doubles_shrink(arrays[i], keep);
    for (PartResult *result = engine->remembered; result < engine->remembered + REMEMBERED_MAX;
         result++)
        if (doubles_shrink(&result->storage, keep))
            result->key = 0;
    stations_shrink(&engine->stations, keep, rules_shrink(&shop->rules, keep));
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    engine_shrink(engine, 0);
    parts_free(engine);
    stations_free(&engine->stations);
    free(engine);
}

EngineCounts engine_counts(const Engine *engine)
{
    return (EngineCounts){engine->builds, engine->shop.launches, engine->shop.evaluations};
}

Device *engine_device(Engine *engine, DeviceChoice choice, Notes *notes, Error *error)
{
    Station *station = stations_find(&engine->stations, choice, notes, error);
    if (!station)
        return NULL;
    const bool trusted =
        station->trusted[DTYPE_DOUBLE] || station_trust(station, DTYPE_SINGLE, error);
    return trusted ? station->device : NULL;
}

static bool begin(Evaluation *e)
{
    if (e->points.count > POINTS_MAX)
        return FAIL(e->error, ERROR_USAGE, "%zu points are over the limit of %d", e->points.count,
                    POINTS_MAX);
    e->station = stations_find(&e->engine->stations, e->method->device,
                               e->report ? &e->report->notes : NULL, e->error);
    if (!e->station || !device_supports(e->station->info, e->method->dtype, e->error))
        return false;
    if (e->report) {
        memcpy(e->report->device, e->station->info->name, sizeof e->report->device);
        e->report->backend = e->station->info->backend;
    }
    return true;
}

static const PartResult *record(const Evaluation *e, const PartResult *result)
{
    if (!result || !e->report)
        return result;
    if (result->dtype > e->report->dtype)
        e->report->dtype = result->dtype;
    notes_merge(&e->report->notes, &result->notes);
    return result;
}

static const PartResult *at_points(const Evaluation *e, const PartRequest *request)
{
    PointSet *points = station_points(e->station, e->points, e->error);
    if (!points)
        return NULL;
    return record(e, part_evaluate(e->engine, e->station, request, e->method, points, e->error));
}

static double value_of(const Evaluation *e, int parameter, double otherwise)
{
    return parameter < 0 ? otherwise : e->sample->settings[parameter].value;
}

static const PartResult *evaluate_form(const Evaluation *e, const Component *component,
                                       double *intensity)
{
    const Setting *settings = e->sample->settings;
    const size_t mode = (size_t)value_of(e, component->radius_mode, 1);
    PartRequest request = {.model = component->form,
                           .settings = settings + component->first,
                           .radius_mode = component->form->radius_mode_count ? mode : 0};
    if (!e->points.y) {
        const PartResult *result = at_points(e, &request);
        if (result)
            memcpy(intensity, result->intensity, e->points.count * sizeof *intensity);
        return result;
    }
    if (component->magnetic >= 0 && sample_is_magnetic(e->sample)) {
        request.magnetic = settings + component->magnetic;
        request.spin = settings + e->sample->composite->spin;
    }
    return record(e, detector_evaluate(e->engine, e->station, &request, e->method, e->points,
                                       intensity, e->error));
}

/* S sees the form's mean radius, and the volume that hollow bodies enclose. */
static const PartResult *evaluate_structure(const Evaluation *e, const Component *component,
                                            Body *body)
{
    const Model *model = component->structure;
    Setting settings[MODEL_LIST_MAX] = {0};
    for (size_t i = 0; i < model->parameter_count; i++)
        settings[i] = e->sample->settings[component->structure_index[i]];
    if (value_of(e, component->radius_mode, 0) > 0)
        settings[0] = (Setting){.value = body->radius};
    body->radius = settings[0].value;
    const double given = settings[1].value;
    settings[1] = (Setting){
        .value = body->shell_volume > 0 ? given * body->form_volume / body->shell_volume : given};
    const double enclosed = settings[1].value, limit = model->parameters[1].upper;
    if (enclosed < 0 || enclosed > CLOSE_PACKING)
        return FAIL_NULL(
            e->error, ERROR_USAGE,
            "the particles enclose a volume fraction of %.3g, and spheres pack to at most 0.74",
            enclosed);
    if (enclosed > limit * (1 + 1e-12) && e->report)
        notes_add(&e->report->notes,
                  "the particles enclose a volume fraction of %.3g, and %s holds up to %g",
                  enclosed, model->name, limit);
    return at_points(e, &(PartRequest){.model = model, .settings = settings});
}

/* <F>^2 in the units of the intensity, which is <F^2>/<V>. */
static double coherent(const PartResult *form, size_t i)
{
    const double volume = form->body.shell_volume;
    return volume > 0 ? form->amplitude[i] / volume * form->amplitude[i] : 0;
}

/* `parts.total` holds the form's intensity. */
static void split_form(const PartResult *form, double fraction, size_t count, Parts parts)
{
    const double volume = isnan(form->body.shell_volume) ? 1 : form->body.shell_volume;
    for (size_t i = 0; i < count; i++) {
        if (parts.form)
            parts.form[i] = fraction * parts.total[i];
        if (parts.structure)
            parts.structure[i] = 1;
        if (parts.beta)
            parts.beta[i] = form->amplitude ? coherent(form, i) / parts.total[i] : NAN;
        if (parts.amplitude)
            parts.amplitude[i] = form->amplitude ? form->amplitude[i] : NAN;
        if (parts.square)
            parts.square[i] = volume * parts.total[i];
    }
}

/* `parts.total` is required here. */
static bool evaluate_component(const Evaluation *e, size_t index, Parts parts)
{
    const Component *component = &e->sample->composite->components[index];
    const size_t count = e->points.count;
    const bool beta = value_of(e, component->beta_mode, 0) > 0;
    if (beta && e->points.y)
        return FAIL(
            e->error, ERROR_USAGE,
            "the beta approximation corrects an average over all orientations, so it has no "
            "detector form; set structure_factor_mode=0");
    const PartResult *form = evaluate_form(e, component, parts.total);
    if (!form)
        return false;
    /* A form with a volume fraction of its own has already applied it. */
    const double fraction = component->structure && model_find(component->form, "volfraction") < 0
                                ? value_of(e, component->structure_index[1], 1)
                                : 1;
    if (parts.form || parts.structure || parts.beta || parts.amplitude || parts.square)
        split_form(form, fraction, count, parts);
    Body body = form->body;
    if (component->structure) {
        const PartResult *structure = evaluate_structure(e, component, &body);
        if (!structure)
            return false;
        const double *s = structure->intensity;
        for (size_t i = 0; i < count; i++)
            parts.total[i] = fraction * (beta ? parts.total[i] + coherent(form, i) * (s[i] - 1)
                                              : parts.total[i] * s[i]);
        if (parts.structure)
            memcpy(parts.structure, s, count * sizeof *s);
    }
    if (e->report)
        e->report->bodies[index] = body;
    return true;
}

/* The product of the components from `*index` to the end of their term, which it steps past. */
static bool evaluate_term(const Evaluation *e, size_t *index, double *product)
{
    const Composite *composite = e->sample->composite;
    const size_t term = composite->components[*index].term;
    Doubles *factor = &e->engine->component;
    if (!evaluate_component(e, (*index)++, (Parts){.total = product}))
        return false;
    while (*index < composite->component_count && composite->components[*index].term == term) {
        if (!doubles_reserve(factor, e->points.count, e->error) ||
            !evaluate_component(e, (*index)++, (Parts){.total = factor->at}))
            return false;
        for (size_t i = 0; i < e->points.count; i++)
            product[i] *= factor->at[i];
    }
    return true;
}

bool engine_evaluate(Engine *engine, const Sample *sample, const Method *method, Points points,
                     double *intensity, Report *report, Error *error)
{
    Evaluation e = {engine, NULL, sample, method, points, report, error};
    if (!begin(&e))
        return false;
    const Composite *composite = sample->composite;
    const double background = value_of(&e, PARAMETER_BACKGROUND, 0);
    for (size_t index = 0; points.count && index < composite->component_count;) {
        const bool first = index == 0;
        const double scale =
            value_of(&e, PARAMETER_SCALE, 1) * value_of(&e, composite->components[index].scale, 1);
        if (!first && !doubles_reserve(&engine->term, points.count, error))
            return false;
        double *term = first ? intensity : engine->term.at;
        if (!evaluate_term(&e, &index, term))
            return false;
        /* A term that is switched off adds nothing, even where it is infinite. */
        if (scale == 0)
            memset(term, 0, points.count * sizeof *term);
        for (size_t i = 0; i < points.count; i++)
            intensity[i] = scale * term[i] + (first ? background : intensity[i]);
    }
    return true;
}

bool engine_parts(Engine *engine, const Sample *sample, const Method *method, size_t component,
                  Points points, Parts parts, Report *report, Error *error)
{
    Evaluation e = {engine, NULL, sample, method, points, report, error};
    if (!begin(&e) || !doubles_reserve(&engine->term, points.count, error))
        return false;
    if (!parts.total)
        parts.total = engine->term.at;
    return !points.count || evaluate_component(&e, component, parts);
}

bool engine_profile(Engine *engine, const Sample *sample, const Method *method, size_t component,
                    Points points, double *sld, Error *error)
{
    const Component *part = &sample->composite->components[component];
    if (!part->form->has_profile)
        return FAIL(error, ERROR_USAGE, "%s has no SLD profile", part->form->name);
    Evaluation e = {engine, NULL, sample, method, {points.count, points.x, NULL}, NULL, error};
    Setting central[MODEL_PARAMETERS_MAX] = {0};
    for (size_t i = 0; i < part->form->parameter_count; i++)
        central[i].value = sample->settings[(size_t)part->first + i].value;
    if (!points.count)
        return true;
    const PartRequest request = {.model = part->form, .settings = central, .profile = true};
    const PartResult *result = begin(&e) ? at_points(&e, &request) : NULL;
    if (result)
        memcpy(sld, result->intensity, points.count * sizeof *sld);
    return result != NULL;
}
