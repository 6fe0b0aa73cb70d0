#include "tui/plot/output.h"

#include <string.h>
#include <strings.h>

#include "compute/base/text.h"

Format output_format(const char *path)
{
    static const char *const endings[] = {
        [FORMAT_TEXT] = ".txt", [FORMAT_SVG] = ".svg", [FORMAT_CSV] = ".csv"};
    const char *ending = strrchr(path, '.');
    for (Format format = FORMAT_TEXT; ending && format <= FORMAT_CSV; format++)
        if (strcasecmp(ending, endings[format]) == 0)
            return format;
    return FORMAT_OTHER;
}

static bool write_figure(const Output *output, Figure figure, FILE *out)
{
    text_copy(figure.title, sizeof figure.title, output->title);
    if (output->format == FORMAT_SVG)
        return figure_write_svg(&figure, output->theme, out);
    if (output->format != FORMAT_CSV)
        return figure_write_text(&figure, output->columns, output->rows, output->ascii, out);
    figure_write_csv(&figure, out);
    return true;
}

static bool write_heat(const Output *output, Heat heat, FILE *out)
{
    text_copy(heat.title, sizeof heat.title, output->title);
    if (output->format == FORMAT_SVG)
        return heat_write_svg(&heat, output->theme, out);
    if (output->format != FORMAT_CSV)
        return heat_write_text(&heat, output->columns, output->rows, output->ascii, out);
    heat_write_csv(&heat, out);
    return true;
}

bool output_write(const Output *output, const Figure *figure, const Heat *heat, FILE *out,
                  Error *error)
{
    return (figure ? write_figure(output, *figure, out) : write_heat(output, *heat, out)) ||
           FAIL_MEMORY(error);
}
