#include <string.h>

#include "compute/model/quantity.h"
#include "tui/interchange/interchange.h"

static void write_number(FILE *out, double value)
{
    char text[NUMBER_TEXT_SIZE];
    fprintf(out, ",%s", quantity_format(value, text));
}

static void write_record(FILE *out, const char *name, double value)
{
    fprintf(out, ":%s", name);
    write_number(out, value);
}

static const char *truth(bool value)
{
    return value ? "True" : "False";
}

/* name,fit,value,error,min,max */
static void write_slot(FILE *out, const Exchange *exchange, Slot slot)
{
    const Composite *composite = exchange->sample.composite;
    const Parameter *parameter = &composite->parameters[slot.parameter];
    const bool width = slot.field == FIELD_WIDTH;
    double lower, upper;
    slot_limits(composite, slot, &lower, &upper);
    fprintf(out, ":%s%s,%s", parameter->name, width ? ".width" : "",
            parameter->choice_count ? "None" : truth(exchange->fitted[slot.parameter][width]));
    write_number(out, sample_get(&exchange->sample, slot));
    fputs(",None", out);
    write_number(out, lower);
    write_number(out, upper);
}

/* Gives whether there is any distribution. */
static bool write_parameters(FILE *out, const Exchange *exchange)
{
    const Sample *sample = &exchange->sample;
    const Parameter *parameters = sample->composite->parameters;
    const size_t count = sample->composite->parameter_count;
    const bool magnetic = sample_is_magnetic(sample);
    int multiplicity = -1;
    for (size_t i = 0; i < count; i++) {
        const Role role = parameters[i].role;
        if (parameters[i].length >= 0)
            multiplicity = parameters[i].length;
        if ((parameters[i].length >= 0 && !sample_uses(sample, i)) ||
            (!magnetic && (role == ROLE_MAGNETIC || role == ROLE_SPIN)))
            continue;
        write_slot(out, exchange, (Slot){i, FIELD_VALUE});
        fputs(",()", out);
    }
    bool disperse = false;
    for (size_t i = 0; i < count; i++) {
        const Spread *spread = &sample->settings[i].spread;
        if (spread->width == 0 || !sample_uses(sample, i))
            continue;
        write_slot(out, exchange, (Slot){i, FIELD_WIDTH});
        fprintf(out, ",%u", spread_points(spread));
        write_number(out, spread_sigmas(spread));
        fprintf(out, ",%s", shape_names[spread->shape]);
        disperse = true;
    }
    if (multiplicity >= 0)
        write_record(out, "multiplicity", sample->settings[multiplicity].value);
    return disperse;
}

/* The positions are those of SasView's menu where the data have no resolution of their own. */
static void write_smearing(FILE *out, const Resolution *resolution)
{
    if (resolution->pinhole != 0) {
        fprintf(out, ":smearing,1:smearing_min,None:smearing_max,%.15g", 100 * resolution->pinhole);
    } else if (!resolution_is_ideal(resolution)) {
        write_record(out, "smearing", 2);
        write_record(out, "smearing_min", resolution->slit_width);
        write_record(out, "smearing_max", resolution->slit_length);
    }
}

/* The name of a family in SasView's list of categories. */
static const char *category_of(const Model *model)
{
    static const char *const categories[] = {
        "Cylinder",   "Ellipsoid",         "Lamellae", "Paracrystal",      "Parallelepiped",
        "Polyhedron", "Shape Independent", "Sphere",   "Structure Factor",
    };
    for (size_t i = 0; !model->path && i < COUNT_OF(categories); i++)
        if (strncasecmp(categories[i], model->family, strcspn(categories[i], " ")) == 0)
            return categories[i];
    return model->path ? "Plugin Models" : "Shape Independent";
}

bool sasview_write(const Exchange *exchange, FILE *out, Notes *notes, Error *error)
{
    const Sample *sample = &exchange->sample;
    const Component *component = sample->composite->components;
    if (sample->composite->component_count > 1)
        return FAIL(error, ERROR_USAGE,
                    "SasView's text has no sums or products; a sasmodels script has");
    if (sample->tie_count)
        notes_add(notes, "ties are written as their present values");
    if (exchange->multiple != 0)
        notes_add(notes, "multiple scattering is left out");

    fprintf(out, "sasview_parameter_values:model_name,%s", component->form->name);
    const bool disperse = write_parameters(out, exchange);
    const Scan q = exchange_q(exchange);
    write_record(out, "q_range_min", q.min);
    write_record(out, "q_range_max", q.max);
    write_smearing(out, &exchange->resolution);
    fprintf(out, ":polydisperse_params,%s:magnetic_params,%s", truth(disperse),
            truth(sample_is_magnetic(sample)));
    fprintf(out, ":fitpage_category,%s:fitpage_model,%s:fitpage_structure,%s",
            category_of(component->form), component->form->name,
            component->structure ? component->structure->name : "None");
    return true;
}
