/* Chi-squared, and what a fit has found: under the panes, beside the names, and on a page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/writing.h"
#include "tui/features/data/state.h"
#include "tui/views/legend.h"

enum { ROWS_LEAST = 4, GAP = 3, ITEM_SIZE = 200 };

/* "41.03 ± 0.52 Å": the value has as many digits as two of its error call for. */
static void format_estimate(const Explorer *explorer, const Fitting *fitting, size_t index,
                            char *text, size_t size)
{
    const Slot slot = fitting->fitted[index];
    const char *own_unit = slot_unit(fitting->setup.sample.composite, slot);
    Pretty unit = {"%"};
    const double factor =
        slot.field == FIELD_WIDTH && !own_unit[0] ? 100 : explorer_unit(explorer, own_unit, &unit);
    const double value = factor * fitting->result.value[index];
    const double error = factor * fitting->result.error[index];
    const double digits = floor(log10(fabs(value))) - floor(log10(error)) + 2;
    snprintf(text, size, "%s ± %s%s%s",
             pretty_number(value, isfinite(digits) ? (int)fmin(fmax(digits, 2), 10) : 4).text,
             pretty_number(error, 2).text, unit.text[0] ? " " : "", unit.text);
}

wchar_t results_mark(Explorer *explorer, void *state, Slot slot, char *note, size_t size)
{
    const Fitting *fitting = &((const DataState *)state)->fitting;
    if (!measured_is_free(explorer, slot))
        return 0;
    snprintf(note, size, "Free in a fit");
    for (size_t i = 0; fitting->has_result && i < fitting->fitted_count; i++) {
        char estimate[ITEM_SIZE];
        if (!slot_equal(fitting->fitted[i], slot))
            continue;
        format_estimate(explorer, fitting, i, estimate, sizeof estimate);
        snprintf(note, size, "Fitted: %s", estimate);
    }
    return L'*';
}

/* Items flow along rows. With no grid, they are only measured. */
typedef struct {
    Grid *grid;
    Rect rect;
    bool ascii;
    bool brief; /* one warning stands for all */
    int x, y;   /* within the rectangle */
} Flow;

static void flow_break(Flow *flow)
{
    flow->y += flow->x > 0;
    flow->x = 0;
}

static void flow_item(Flow *flow, const char *name, Tone tone, const char *value)
{
    const int width =
        glyphs_width(name, flow->ascii) + (name[0] != 0) + glyphs_width(value, flow->ascii);
    if (flow->x + width > flow->rect.width)
        flow_break(flow);
    Rect line = {flow->rect.x + flow->x, flow->rect.y + flow->y, flow->rect.width - flow->x, 1};
    if (flow->grid && flow->y < flow->rect.height) {
        grid_append(flow->grid, &line, STYLE(TONE_TEXT), "%s%s", name, name[0] ? " " : "");
        grid_append(flow->grid, &line, STYLE(tone), "%s", value);
    }
    flow->x += width + GAP;
}

/* One definition throughout: the sum, over the points less the free numbers. */
static void flow_misfit(Flow *flow, const Explorer *explorer, const DataState *data)
{
    const Comparison *comparison = &data->comparison;
    const size_t points = comparison->misfit.points;
    Slot slots[FIT_FREE_MAX];
    const size_t free = fitting_slots(&data->fitting, &explorer->setup.sample, slots);
    char text[ITEM_SIZE];
    snprintf(text, sizeof text, free ? "χ²/(N-%zu)" : "χ²/N", free);
    const bool known = comparison->compared && points > free;
    flow_item(
        flow, text, comparison_is_stale(data) ? TONE_STALE : TONE_VALUE,
        pretty_number(known ? comparison->misfit.chi2 / (double)(points - free) : NAN, 4).text);
    if (comparison->compared) {
        size_t all = 0;
        for (size_t i = 0; i < data->selection.count; i++)
            all += data->selection.sets[i].measurement.count;
        snprintf(text, sizeof text, all > points ? "%zu of %zu" : "%zu", points, all);
        flow_item(flow, "N", TONE_VALUE, text);
    }
}

static void flow_range(Flow *flow, const Explorer *explorer, const DataState *data)
{
    const Range range = data->selection.include;
    if (range.low == 0 && range.high == 0)
        return;
    Pretty unit;
    const double factor = explorer_unit(explorer, include_unit(data), &unit);
    char text[ITEM_SIZE];
    snprintf(text, sizeof text, "%s to %s %s", pretty_number(factor * range.low, 4).text,
             pretty_number(range.high > 0 ? factor * range.high : INFINITY, 4).text, unit.text);
    flow_item(flow, "from", TONE_VALUE, text);
}

static void flow_state(Flow *flow, const Explorer *explorer, const DataState *data)
{
    const Comparison *comparison = &data->comparison;
    char text[ITEM_SIZE];
    if (comparison->weighting)
        flow_item(flow, "", TONE_DIM, comparison->weighting);
    if (data->fitting.running) {
        snprintf(text, sizeof text, "fitting: step %zu, Esc stops", data->fitting.step);
        flow_item(flow, "", TONE_ACCENT, text);
    } else if (!data->fitting.has_result && !comparison->weighting) {
        snprintf(text, sizeof text, "%s scale+background  %s free  %s fit",
                 explorer_key(explorer, "solve"), explorer_key(explorer, "free"),
                 explorer_key(explorer, "fit"));
        if (flow->x + glyphs_width(text, flow->ascii) <= flow->rect.width)
            flow_item(flow, "", TONE_DIM, text);
    }
    if (comparison->error.kind != ERROR_NONE && explorer->curve.error.kind == ERROR_NONE)
        flow_item(flow, "", TONE_ERROR, comparison->error.text);
    for (size_t i = 0; !data->fitting.has_result && i < comparison->notes.count; i++)
        if (!notes_has(&explorer->curve.report.notes, comparison->notes.text[i]))
            flow_item(flow, "", TONE_WARNING, comparison->notes.text[i]);
}

static void flow_warnings(Flow *flow, const Notes *notes)
{
    char text[NOTE_SIZE + ITEM_SIZE];
    for (size_t i = 0; i < notes->count && !flow->brief; i++)
        flow_item(flow, "", TONE_WARNING, notes->text[i]);
    if (notes->count == 0 || !flow->brief || flow->rect.height < 2)
        return;
    snprintf(text, sizeof text, notes->count > 1 ? "%s, and %zu more" : "%s", notes->text[0],
             notes->count - 1);
    if (flow->y >= flow->rect.height - 1) {
        flow->y = flow->rect.height - 1; /* a warning matters more than the last estimates */
        flow->x = flow->x + glyphs_width(text, flow->ascii) > flow->rect.width ? 0 : flow->x;
    }
    if (flow->grid && flow->x == 0)
        grid_fill(flow->grid, (Rect){flow->rect.x, flow->rect.y + flow->y, flow->rect.width, 1},
                  ' ', STYLE(TONE_TEXT));
    flow_item(flow, "", TONE_WARNING, text);
}

/* Gives the number of rows. */
static int flow_all(Flow flow, const Explorer *explorer, const DataState *data)
{
    const Fitting *fitting = &data->fitting;
    flow_misfit(&flow, explorer, data);
    flow_range(&flow, explorer, data);
    flow_state(&flow, explorer, data);
    for (size_t i = 0; fitting->has_result && i < fitting->fitted_count; i++) {
        char name[SLOT_NAME_SIZE], estimate[ITEM_SIZE];
        format_estimate(explorer, fitting, i, estimate, sizeof estimate);
        flow_item(&flow, slot_name(fitting->setup.sample.composite, fitting->fitted[i], name),
                  fitting->result.at_limit[i] ? TONE_WARNING : TONE_VALUE, estimate);
    }
    if (fitting->has_result)
        flow_warnings(&flow, &fitting->result.report.notes);
    flow_break(&flow);
    return flow.y;
}

int results_height(Explorer *explorer, void *state, int width, int room)
{
    const DataState *data = state;
    if (data->selection.count == 0)
        return 0;
    const int most = within(room / 5, ROWS_LEAST, room);
    Flow flow = {.rect = {.width = width - 2, .height = most}, .ascii = explorer->ascii};
    flow.brief = flow_all(flow, explorer, data) > most;
    return within(flow_all(flow, explorer, data), 0, within(most, 0, room));
}

void results_draw(Explorer *explorer, void *state, Grid *grid, Rect rect)
{
    Flow flow = {.rect = rect_inset(rect, 1, 0), .ascii = grid->ascii};
    flow.brief = flow_all(flow, explorer, state) > rect.height;
    flow.grid = grid;
    flow_all(flow, explorer, state);
}

static void write_report(const Explorer *explorer, const DataState *data, FILE *out)
{
    const Fitting *fitting = &data->fitting;
    const FitResult *result = &fitting->result;
    char name[SLOT_NAME_SIZE], estimate[ITEM_SIZE];
    fprintf(out, "χ²/(N-%zu) %s with N %zu, at step %zu. Weights: %s.\n", fitting->fitted_count,
            pretty_number(result->chi2_reduced, 5).text, result->misfit.points, result->steps,
            result->weighting);
    bool has_errors = false;
    for (size_t i = 0; i < data->selection.count; i++)
        has_errors |= fit_has_errors(&data->selection.sets[i]);
    fprintf(out, "Errors are one σ, from the Jacobian, and are %sscaled by χ².\n\n",
            has_errors ? "not " : "");
    for (size_t i = 0; i < fitting->fitted_count; i++) {
        format_estimate(explorer, fitting, i, estimate, sizeof estimate);
        fprintf(out, "%2zu %-22s %s%s\n", i + 1,
                slot_name(fitting->setup.sample.composite, fitting->fitted[i], name), estimate,
                result->at_limit[i] ? "  (at a limit)" : "");
    }
    for (size_t i = 0; i < result->report.notes.count; i++)
        fprintf(out, "%s%s\n", i ? "" : "\n", result->report.notes.text[i]);
    fputs(fitting->fitted_count > 1 ? "\nCorrelations\n" : "", out);
    for (size_t row = 1; row < fitting->fitted_count; row++) {
        fprintf(out, "%2zu", row + 1);
        for (size_t column = 0; column < row; column++)
            fprintf(out, " %6.3f", result->correlation[row][column]);
        fputc('\n', out);
    }
    for (size_t column = 1; column < fitting->fitted_count; column++)
        fprintf(out, "%7zu", column);
}

bool data_run_errors(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)arguments;
    const Fitting *fitting = &((const DataState *)state)->fitting;
    if (!fitting->has_result)
        return FAIL(error, ERROR_USAGE, "these values are not the result of a fit; %s fits",
                    explorer_key(explorer, "fit"));
    Writing writing;
    if (!writing_open(&writing, error))
        return false;
    write_report(explorer, state, writing.out);
    return explorer_show_writing(explorer, "Fit", &writing, error);
}
