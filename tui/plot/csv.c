/* Figures and maps as RFC 4180 tables. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tui/plot/heat.h"

/* "label: quantity suffix", quoted. Spreadsheets run a field that starts like a formula. */
static void write_heading(FILE *out, bool first, const char *label, const char *quantity,
                          const char *before)
{
    char *name = glyphs_clean(label, false), *unit = glyphs_clean(quantity, true);
    char text[4 * LABEL_SIZE];
    snprintf(text, sizeof text, "%s%s%s%s", name ? name : "", *label ? ": " : "", before,
             unit ? unit : "");
    free(name);
    free(unit);
    fputs(first ? "\"" : ",\"", out);
    if (strspn(text + strspn(text, " "), "=+-@"))
        fputc('\'', out);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', out);
        fputc(*c, out);
    }
    fputc('"', out);
}

/* A value that is absent or not finite leaves its field empty. */
static void write_number(FILE *out, bool first, double value)
{
    if (!first)
        fputc(',', out);
    if (isfinite(value))
        fprintf(out, "%.12g", value);
}

static double entry(const Series *series, const double *column, size_t row)
{
    return row < series->count ? column[row] : NAN;
}

void figure_write_csv(const Figure *figure, FILE *out)
{
    bool own_x[FIGURE_SERIES];
    size_t rows = 0;
    for (size_t k = 0; k < figure->series_count; k++) {
        const Series *series = &figure->series[k];
        own_x[k] =
            k == 0 || series->count != series[-1].count ||
            memcmp((const void *)series->x, series[-1].x, series->count * sizeof(double)) != 0;
        if (own_x[k])
            write_heading(out, k == 0, k ? series->label : "", figure->x.label, "");
        write_heading(out, false, series->label, figure->y.label, "");
        if (series->dy)
            write_heading(out, false, series->label, figure->y.label, "error of ");
        rows = series->count > rows ? series->count : rows;
    }
    fputc('\n', out);
    for (size_t row = 0; row < rows; row++) {
        for (size_t k = 0; k < figure->series_count; k++) {
            const Series *series = &figure->series[k];
            if (own_x[k])
                write_number(out, k == 0, entry(series, series->x, row));
            write_number(out, false, entry(series, series->y, row));
            if (series->dy)
                write_number(out, false, entry(series, series->dy, row));
        }
        fputc('\n', out);
    }
}

void heat_write_csv(const Heat *heat, FILE *out)
{
    write_heading(out, true, "", heat->x.label, "");
    write_heading(out, false, "", heat->y.label, "");
    write_heading(out, false, "", heat->z.label, "");
    fputc('\n', out);
    for (size_t row = 0; row < heat->rows; row++) {
        for (size_t column = 0; column < heat->columns; column++) {
            write_number(out, true,
                         axis_value(&heat->x, ((double)column + 0.5) / (double)heat->columns));
            write_number(out, false,
                         axis_value(&heat->y, ((double)row + 0.5) / (double)heat->rows));
            write_number(out, false, heat->values[row * heat->columns + column]);
            fputc('\n', out);
        }
    }
}
