#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/interchange/interchange.h"

typedef struct {
    char text[NUMBER_TEXT_SIZE];
} Literal;

static Literal literal(double value)
{
    Literal number;
    quantity_format(value, number.text);
    return number;
}

static void write_slot(FILE *out, const Sample *sample, Slot slot)
{
    char name[SLOT_NAME_SIZE], text[VALUE_TEXT_SIZE];
    fprintf(out, "    %s=", slot_name(sample->composite, slot, name));
    if (slot.field == FIELD_SHAPE)
        fprintf(out, "\"%s\",", assign_format(sample, slot, text));
    else
        fprintf(out, "%s,", literal(sample_get(sample, slot)).text);
    if (assign_tie(sample, slot) || sample->composite->parameters[slot.parameter].choice_count)
        fprintf(out, "  # %s", assign_format(sample, slot, text));
    fputc('\n', out);
}

/* A width comes with its three companions, as sasmodels gives it no points by default. */
static void write_values(FILE *out, const Exchange *exchange)
{
    const Sample *sample = &exchange->sample;
    fputs("pars = dict(\n", out);
    for (size_t i = 0; i < sample->composite->parameter_count; i++) {
        const Parameter *parameter = &sample->composite->parameters[i];
        const Setting *setting = &sample->settings[i];
        const bool oriented = parameter->role == ROLE_ANGLE;
        const bool magnetic = parameter->role == ROLE_MAGNETIC || parameter->role == ROLE_SPIN;
        if (!sample_uses(sample, i) || (magnetic && setting->value == parameter->initial) ||
            ((oriented || magnetic) && exchange->axis != AXIS_DETECTOR))
            continue;
        const Field last = setting->spread.width != 0 ? FIELD_SHAPE : FIELD_VALUE;
        for (Field field = FIELD_VALUE; field <= last; field++)
            write_slot(out, sample, (Slot){i, field});
    }
    fputs(")\n\n", out);
}

static void write_curve(FILE *out, const Exchange *exchange)
{
    const Resolution *resolution = &exchange->resolution;
    const Scan q = exchange_q(exchange);
    fprintf(out, "q = np.geomspace(%s, %s, %zu)\n", literal(q.min).text, literal(q.max).text,
            q.count);
    if (resolution->pinhole != 0)
        fprintf(out, "data = Data1D(x=q, dx=%s * q)\n", literal(resolution->pinhole).text);
    else
        fputs("data = Data1D(x=q)\n", out);
    if (resolution->slit_length != 0 || resolution->slit_width != 0)
        fprintf(out, "data.dxl = np.full(q.size, %s)\ndata.dxw = np.full(q.size, %s)\n",
                literal(resolution->slit_length).text, literal(resolution->slit_width).text);
    fputs("axes = [q]\n", out);
}

static void write_detector(FILE *out, const Exchange *exchange)
{
    const Literal max = literal(exchange->points.max);
    fprintf(out,
            "data = empty_data2D(np.linspace(-%s, %s, %zu), resolution=%s)\n"
            "data.qmin = 0\n"
            "axes = [data.qx_data, data.qy_data]\n",
            max.text, max.text, exchange->points.side, literal(exchange->resolution.pinhole).text);
}

static void write_sesans(FILE *out, const Exchange *exchange)
{
    const Scan *xi = &exchange->points;
    fprintf(out, "xi = np.geomspace(%s, %s, %zu)\ndata = empty_sesans(xi)\naxes = [xi]\n",
            literal(xi->min).text, literal(xi->max).text, xi->count);
}

bool script_write(const Exchange *exchange, FILE *out, Notes *notes, Error *error)
{
    const Composite *composite = exchange->sample.composite;
    const Model *model;
    for (size_t n = 0; (model = composite_model(composite, n)); n++)
        if (model->path)
            return FAIL(error, ERROR_USAGE, "sasmodels does not have your model %s", model->name);
    const bool detector = exchange->axis == AXIS_DETECTOR, sesans = exchange->axis == AXIS_SESANS;
    fprintf(out,
            "# Written by sascope. Needs: pip install sasmodels\n"
            "import numpy as np\n"
            "from sasmodels.core import load_model\n"
            "from sasmodels.data import %s\n"
            "from sasmodels.direct_model import DirectModel\n\n"
            "model = load_model(\"%s\", dtype=\"double\")\n",
            detector ? "empty_data2D"
            : sesans ? "empty_sesans"
                     : "Data1D",
            composite->expression);
    write_values(out, exchange);
    (detector ? write_detector : sesans ? write_sesans : write_curve)(out, exchange);
    if (exchange->multiple != 0) {
        notes_add(notes, "multiple scattering is left out of the script");
        fprintf(out, "# Multiple scattering, with probability %g, is left out.\n",
                exchange->multiple);
    }
    fprintf(out,
            "values = DirectModel(data, model, cutoff=%s)(**pars)\n\n"
            "for row in zip(*axes, values):\n"
            "    print(*row)\n",
            literal(exchange->method.cutoff).text);
    return true;
}
