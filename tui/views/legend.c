#include "tui/views/legend.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "compute/model/assign.h"

void label_append(char label[LABEL_SIZE], const char *format, ...)
{
    const size_t used = strlen(label);
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(label + used, LABEL_SIZE - used, format, arguments);
    va_end(arguments);
    /* A piece that is cut could end inside a character, or inside a number. */
    if (used > 0 && used + (size_t)length >= LABEL_SIZE)
        snprintf(label + used, LABEL_SIZE - used, "%s",
                 used + 4 < LABEL_SIZE && label[used - 1] != '.' ? "..." : "");
}

Pretty label_quantity(const Explorer *explorer, double value, int digits, const char *unit)
{
    Pretty shown, text;
    const double factor = explorer_unit(explorer, unit, &shown);
    snprintf(text.text, sizeof text.text, "%.20s%s%.26s",
             pretty_number(value * factor, digits).text, shown.text[0] ? " " : "", shown.text);
    return text;
}

double label_axis(const Explorer *explorer, PlotAxis *axis, const char *name, const char *unit)
{
    Pretty shown;
    const double factor = explorer_unit(explorer, unit, &shown);
    snprintf(axis->label, sizeof axis->label, shown.text[0] ? "%s (%s)" : "%s%s", name, shown.text);
    return factor;
}

void label_slot(const Explorer *explorer, const Sample *sample, Slot slot, char label[LABEL_SIZE])
{
    char name[SLOT_NAME_SIZE], text[VALUE_TEXT_SIZE];
    Pretty unit;
    const double factor = explorer_unit(explorer, slot_unit(sample->composite, slot), &unit);
    const bool named =
        slot.field == FIELD_SHAPE || sample->composite->parameters[slot.parameter].choice_count;
    label_append(label, "%s%s %s", *label ? ", " : "", slot_name(sample->composite, slot, name),
                 named ? assign_format(sample, slot, text)
                       : pretty_number(factor * sample_get(sample, slot), 5).text);
}

void label_differences(const Explorer *explorer, const Sample *sample, const Sample *other,
                       char label[LABEL_SIZE])
{
    const Composite *composite = sample->composite;
    Sample base;
    if (other && other->composite == composite) {
        base = *other;
    } else {
        label_append(label, "%s%s", *label ? ", " : "", composite->expression);
        sample_init(&base, composite);
        if (other)
            assign_carry(&base, other);
    }
    for (size_t i = 0; i < composite->parameter_count; i++) {
        const Spread *spread = &sample->settings[i].spread;
        /* Points and range follow a shape by default, and mean nothing without a width. */
        const Spread *was = &base.settings[i].spread;
        const bool differs[] = {[FIELD_VALUE] = sample->settings[i].value != base.settings[i].value,
                                [FIELD_WIDTH] = spread->width != was->width,
                                [FIELD_POINTS] = spread->width > 0 && spread->points != was->points,
                                [FIELD_SIGMAS] = spread->width > 0 && spread->sigmas != was->sigmas,
                                [FIELD_SHAPE] = spread->width > 0 && spread->shape != was->shape};
        for (Field field = FIELD_VALUE; field <= FIELD_SHAPE; field++)
            if (differs[field] && sample_uses(sample, i))
                label_slot(explorer, sample, (Slot){i, field}, label);
    }
}

void label_turn(Chart *chart, const char *name, Turn turn, double offset)
{
    const int digits = turn.rough ? 3 : 5;
    if (!isnan(turn.q))
        chart_fact(chart, name, "%s at %s", pretty_number(turn.height + offset, digits).text,
                   pretty_number(lens_x(&chart->lens, turn.q), digits).text);
}
