/* Writes the view as CSV, SVG or text. */
#include <stdlib.h>
#include <string.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "tui/plot/output.h"
#include "tui/views/legend.h"
#include "tui/views/window.h"

typedef struct {
    Output output;
    char *text; /* NULL until there is something to write */
    bool failed;
    Error *error;
} Export;

static bool check_format(const char *path, Error *error)
{
    return output_format(path) != FORMAT_OTHER ||
           FAIL(error, ERROR_USAGE,
                "end the name in .csv for the curves, or .svg or .txt for the plot");
}

static void capture(void *context, const Figure *figure, const Heat *heat)
{
    Export *export = context;
    const Format format = export->output.format;
    if (format == FORMAT_TEXT || (format == FORMAT_SVG && export->text) ||
        (figure && !figure->series_count))
        return;
    free(export->text);
    Writing writing;
    export->text =
        writing_open(&writing, export->error)
            ? writing_close(&writing,
                            output_write(&export->output, figure, heat, writing.out, export->error),
                            export->error)
            : NULL;
    export->failed |= !export->text;
}

/* For text, and for SVG of a view that shows no chart. */
static char *write_cells(const Output *output, const Grid *grid, Error *error)
{
    if (output->format == FORMAT_CSV)
        return FAIL_NULL(error, ERROR_USAGE,
                         "this view has no curves to write now; .svg and .txt take it as it is");
    Writing writing;
    if (!writing_open(&writing, error))
        return NULL;
    bool done = true;
    if (output->format == FORMAT_SVG) {
        done =
            theme_write_svg(output->theme, grid, output->title, writing.out) || FAIL_MEMORY(error);
    } else {
        glyphs_print(writing.out, output->title, grid->ascii);
        fputc('\n', writing.out);
        grid_write(grid, writing.out);
    }
    return writing_close(&writing, done, error);
}

static bool render(Explorer *explorer, Export *export)
{
    Grid grid;
    if (!window_rehearse(explorer, &grid, capture, export))
        return FAIL_MEMORY(export->error);
    if (!export->text && !export->failed)
        export->text = write_cells(&export->output, &grid, export->error);
    grid_free(&grid);
    return export->text && !export->failed;
}

static bool run_replace(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const char *path = arguments->words[0];
    const Curve *curve = explorer->view_curve.values ? &explorer->view_curve : &explorer->curve;
    /* Paper is white, unless the theme has a background of its own, or no colour. */
    const bool own = explorer->theme.background || explorer->theme.mono;
    char title[LABEL_SIZE] = "";
    Export export = {{output_format(path), title, .theme = own ? &explorer->theme : NULL},
                     .error = error};
    const Sample *sample = curve->values ? &curve->sample : &explorer->setup.sample;
    label_differences(explorer, sample, NULL, title);
    const bool done = check_format(path, error) && render(explorer, &export) &&
                      file_write(path, export.text, strlen(export.text), error);
    free(export.text);
    if (done && (curve->coarse || !sample_equal(sample, &explorer->setup.sample)))
        explorer_warn(explorer, "Wrote %s, but the curve was not up to date yet", path);
    else if (done)
        explorer_say(explorer, "Wrote %s", path);
    return done;
}

static bool run_export(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const char *path = arguments->words[0];
    return check_format(path, error) &&
           (explorer_asks_to_replace(explorer, "Export", "export!", path) ||
            run_replace(explorer, state, arguments, error));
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
