/* Copying the state for other programs, and taking SasView's. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "tui/explorer/explorer.h"
#include "tui/features/data/measured.h"
#include "tui/interchange/interchange.h"

typedef struct {
    const char *name, *title;
    ExchangeWriter *write;
} Form;

static const Form forms[] = {
    {"command", "Command line", command_line_write},
    {"script", "sasmodels script", script_write},
    {"sasview", "SasView parameters", sasview_write},
};

static const Form *find_form(const char *name, Error *error)
{
    Nearest nearest = {.word = name};
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (strcasecmp(form->name, name) == 0)
            return form;
        nearest_offer(&nearest, form->name);
    }
    nearest_fail(&nearest, "form", "there are command, script and sasview", error);
    return NULL;
}

static void gather_view(const Explorer *explorer, Exchange *exchange)
{
    const Measurement *shown = &explorer->view_curve.measurement;
    const char *name = explorer->view->name;
    exchange->view = strcmp(name, "loglog") != 0 ? name : NULL;
    if (!shown->count || (strcmp(name, "detector") != 0 && strcmp(name, "sesans") != 0))
        return;
    Scan points = {SCAN_LOG, INFINITY, 0, .count = shown->count};
    for (size_t i = 0; i < shown->count; i++) {
        points.min = shown->x[i] > 0 ? fmin(points.min, shown->x[i]) : points.min;
        points.max = fmax(points.max, fabs(shown->x[i]));
    }
    if (shown->axis == AXIS_DETECTOR) {
        points.kind = SCAN_SQUARE;
        points.side = (size_t)fmax(2, round(sqrt((double)shown->count)));
    }
    exchange->axis = shown->axis;
    exchange->points = points;
    exchange->view = NULL; /* the points imply it */
}

static void gather_data(const Explorer *explorer, Exchange *exchange)
{
    ExchangeFile *file = exchange->files;
    while (file < exchange->files + EXCHANGE_FILES_MAX &&
           measured_file(explorer, exchange->file_count, &file->path, &file->entry, &file->unit))
        file++, exchange->file_count++;
    for (size_t i = 0; i < exchange->sample.composite->parameter_count; i++)
        for (Field field = FIELD_VALUE; field <= FIELD_WIDTH; field++)
            exchange->fitted[i][field] = measured_is_free(explorer, (Slot){i, field});
}

static void gather(Explorer *explorer, Exchange *exchange)
{
    const Setup *setup = &explorer->setup;
    *exchange = (Exchange){.sample = setup->sample,
                           .resolution = setup->resolution,
                           .multiple = setup->multiple,
                           .method = explorer->method};
    Scan q = exchange_q(exchange);
    if (setup->q_max > 0) {
        q.min = setup->q_min;
        q.max = setup->q_max;
    }
    q.count = setup->q_count ? setup->q_count : q.count;
    if (setup->q_max > 0 || setup->q_count)
        exchange->q = q;
    gather_view(explorer, exchange);
    gather_data(explorer, exchange);
}

/* The caller frees the text. */
static char *compose(Explorer *explorer, const Form *form, Notes *notes, Error *error)
{
    Exchange exchange;
    gather(explorer, &exchange);
    Writing writing;
    if (!writing_open(&writing, error))
        return NULL;
    return writing_close(&writing, form->write(&exchange, writing.out, notes, error), error);
}

static void tell(Explorer *explorer, const char *what, const char *subject, const Notes *notes)
{
    char remarks[sizeof notes->text + 2 * NOTES_MAX] = "";
    for (size_t i = 0, used = 0; i < notes->count; i++)
        used += (size_t)snprintf(remarks + used, sizeof remarks - used, "; %s", notes->text[i]);
    (notes->count ? explorer_warn : explorer_say)(explorer, "%s %s%s", what, subject, remarks);
}

static bool run_copy(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const Form *form = arguments->count ? find_form(arguments->words[0], error) : forms;
    Notes notes = {0};
    char *text = form ? compose(explorer, form, &notes, error) : NULL;
    if (!text)
        return false;
    explorer_copy(explorer, text);
    explorer_show(explorer, form->title, text);
    tell(explorer, "Sent to", "the terminal's clipboard", &notes);
    free(text);
    return true;
}

static bool run_replace(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const Form *form = find_form(arguments->words[0], error);
    Notes notes = {0};
    char *text = form ? compose(explorer, form, &notes, error) : NULL;
    if (!text)
        return false;
    size_t size = strlen(text);
    if (!text_ends(text, "\n"))
        text[size++] = '\n'; /* in place of the NUL */
    const bool done = file_write(arguments->words[1], text, size, error);
    if (done)
        tell(explorer, "Wrote", arguments->words[1], &notes);
    free(text);
    return done;
}

static bool run_write(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const Form *form = find_form(arguments->words[0], error);
    if (!form)
        return false;
    char command[32];
    snprintf(command, sizeof command, "write! %s", form->name);
    return explorer_asks_to_replace(explorer, "Write", command, arguments->words[1]) ||
           run_replace(explorer, state, arguments, error);
}

static void complete_write(Explorer *explorer, void *state, Completion *completion)
{
    if (completion->before->count)
        complete_files(explorer, state, completion);
}

static bool run_import(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const bool pasted = sasview_recognise(arguments->text);
    char *file = pasted ? NULL : file_read_text(arguments->words[0], SASVIEW_TEXT_MAX, error);
    Exchange exchange;
    gather(explorer, &exchange);
    Notes notes = {0};
    const bool done =
        (pasted || file) && sasview_read(pasted ? arguments->text : file, explorer->catalogue,
                                         &exchange, &notes, error);
    free(file);
    if (!done)
        return false;
    Setup *setup = &explorer->setup;
    setup->sample = exchange.sample;
    setup->resolution = exchange.resolution;
    setup->q_min = exchange.q.min;
    setup->q_max = exchange.q.max;
    for (size_t i = 0; i < setup->sample.composite->parameter_count; i++)
        for (Field field = FIELD_VALUE; field <= FIELD_WIDTH; field++)
            measured_set_free(explorer, (Slot){i, field}, exchange.fitted[i][field]);
    tell(explorer, "Took SasView's values for", exchange.sample.composite->expression, &notes);
    return true;
}

static bool run_sasview(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    static const Choice choices[] = {
        {"Copy", "for Paste parameters in SasView", "copy sasview"},
        {"Import", "paste what SasView has copied, or name a file", "prompt import "},
        {"Write", "to a file", "prompt write sasview "},
    };
    explorer_choose(explorer, "SasView's parameter text", NULL, choices, COUNT_OF(choices));
    return true;
}

const Feature interchange_feature = {
    .name = "interchange",
    .title = "Other programs",
    .commands =
        (const Command[]){
            {"copy", "[command|script|sasview]", "Copy the state for another program", run_copy,
             NULL, COMMAND_TRUSTED},
            {"write", "command|script|sasview FILE", "Write the state for another program",
             run_write, complete_write, COMMAND_TRUSTED | COMMAND_REST},
            {"write!", "command|script|sasview FILE", "The same, replacing a file without asking",
             run_replace, complete_write, COMMAND_TRUSTED | COMMAND_REST},
            {"import", "FILE", "Read SasView's parameters: a file, or pasted", run_import,
             complete_files, COMMAND_TRUSTED | COMMAND_REST},
            {"sasview", NULL, "Copy, import or write SasView's parameters", run_sasview, NULL,
             COMMAND_TRUSTED},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"y", "copy command", .help = "Copy the state as a command line"},
            {"Y", "copy script", .help = "Copy it as a sasmodels script"},
            {"V", "sasview", .help = NULL},
            {0},
        },
};
