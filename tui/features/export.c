/* Writes the view as CSV, SVG or text. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "tui/views/legend.h"
#include "tui/views/window.h"

typedef enum { FORMAT_CSV, FORMAT_SVG, FORMAT_TEXT } Format;

typedef struct {
    Format format;
    const Theme *theme;
    char title[LABEL_SIZE];
    char *bytes; /* NULL until there is something to write */
    size_t size;
    bool failed;
} Export;

static bool format_of(const char *path, Format *format, Error *error)
{
    static const char *const endings[] = {".csv", ".svg", ".txt"};
    const char *ending = strrchr(path, '.');
    for (Format known = FORMAT_CSV; ending && known <= FORMAT_TEXT; known++) {
        *format = known;
        if (strcasecmp(ending, endings[known]) == 0)
            return true;
    }
    return FAIL(error, ERROR_USAGE,
                "end the name in .csv for the curves, or .svg or .txt for the plot");
}

static FILE *start_again(Export *export)
{
    free(export->bytes);
    export->bytes = NULL;
    FILE *out = open_memstream(&export->bytes, &export->size);
    export->failed = !out;
    return out;
}

static bool write_svg(const Export *export, const Figure *figure, const Heat *heat, FILE *out)
{
    if (figure) {
        Figure titled = *figure;
        text_copy(titled.title, sizeof titled.title, export->title);
        return figure_write_svg(&titled, export->theme, out);
    }
    Heat titled = *heat;
    text_copy(titled.title, sizeof titled.title, export->title);
    return heat_write_svg(&titled, export->theme, out);
}

static void capture(void *context, const Figure *figure, const Heat *heat)
{
    Export *export = context;
    if (export->format == FORMAT_TEXT || (export->format == FORMAT_SVG && export->bytes) ||
        (figure && !figure->series_count))
        return;
    FILE *out = start_again(export);
    if (!out)
        return;
    if (export->format == FORMAT_SVG)
        export->failed = !write_svg(export, figure, heat, out);
    else if (figure)
        figure_write_csv(figure, out);
    else
        heat_write_csv(heat, out);
    export->failed |= fclose(out) != 0;
}

static bool render(Explorer *explorer, Export *export, Error *error)
{
    Grid grid;
    if (!window_rehearse(explorer, &grid, capture, export))
        return FAIL_MEMORY(error);
    /* A view that shows no chart goes into SVG as its cells. */
    FILE *out = export->format != FORMAT_CSV && !export->bytes ? start_again(export) : NULL;
    if (out && export->format == FORMAT_SVG) {
        export->failed = !theme_write_svg(export->theme, &grid, export->title, out);
    } else if (out) {
        glyphs_print(out, export->title, grid.ascii);
        fputc('\n', out);
        grid_write(&grid, out);
    }
    export->failed |= out && fclose(out) != 0;
    grid_free(&grid);
    if (export->failed)
        return FAIL_MEMORY(error);
    return export->bytes ||
           FAIL(error, ERROR_USAGE,
                "this view has no curves to write now; .svg and .txt take it as it is");
}

static bool run_replace(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const char *path = arguments->words[0];
    const Curve *curve = explorer->view_curve.values ? &explorer->view_curve : &explorer->curve;
    /* Paper is white, unless the theme has a background of its own, or no colour. */
    const bool own = explorer->theme.background || explorer->theme.mono;
    Export export = {.theme = own ? &explorer->theme : NULL};
    const Sample *sample = curve->values ? &curve->sample : &explorer->setup.sample;
    label_differences(explorer, sample, NULL, export.title);
    const bool done = format_of(path, &export.format, error) && render(explorer, &export, error) &&
                      file_write(path, export.bytes, export.size, error);
    free(export.bytes);
    if (done && (curve->coarse || !sample_equal(sample, &explorer->setup.sample)))
        explorer_warn(explorer, "Wrote %s, but the curve was not up to date yet", path);
    else if (done)
        explorer_say(explorer, "Wrote %s", path);
    return done;
}

/* A .csv or .txt file beside the user may well be their measurement. */
static bool run_export(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const char *path = arguments->words[0];
    struct stat status;
    Format format;
    if (!format_of(path, &format, error))
        return false;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return run_replace(explorer, state, arguments, error);
    char *command = NULL;
    size_t size;
    FILE *out = open_memstream(&command, &size);
    if (!out)
        return FAIL_MEMORY(error);
    fputs("export! ", out);
    command_quote(out, path);
    fclose(out);
    const Choice choices[] = {{"Keep it", "write nothing", NULL}, {"Replace it", path, command}};
    explorer_choose(explorer, "Export", "There is a file of that name.", choices,
                    COUNT_OF(choices));
    free(command);
    return true;
}

static const Command commands[] = {
    {"export", "FILE", "Write the view as .csv, .svg or .txt", run_export, complete_files,
     COMMAND_TRUSTED | COMMAND_REST},
    {"export!", "FILE", "The same, replacing a file without asking", run_replace, complete_files,
     COMMAND_TRUSTED | COMMAND_REST},
    {0},
};

static const Binding bindings[] = {
    {.key = "x", .command = "prompt export ", .help = "Export as .csv, .svg or .txt"},
    {0},
};

const Feature export_feature = {
    .name = "export",
    .title = "Keeping work",
    .commands = commands,
    .bindings = bindings,
};
