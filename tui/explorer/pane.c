/* Draws the parameter pane, and takes its mouse clicks. */
#include <math.h>
#include <string.h>

#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/explorer/core.h"

enum { VALUE_WIDTH = 7, SLIDER_LEAST = 5, SLIDER_MOST = 24, NOTE_TEXT_SIZE = 1024 };

/* Widths. A row is: pointer, mark, name, value, unit, slider. */
typedef struct {
    int mark, name, unit, slider;
} Columns;

static wchar_t mark_of(Explorer *explorer, const Row *row, char *note, size_t size)
{
    note[0] = '\0';
    if (row->is_control)
        return 0;
    EACH_MEMBER (member, explorer->core) {
        const Feature *feature = member->feature;
        const wchar_t mark =
            feature->mark ? feature->mark(explorer, member->state, row->slot, note, size) : 0;
        if (mark)
            return mark;
    }
    return assign_tie(&explorer->setup.sample, row->slot) ? L'=' : 0;
}

static Columns fit_columns(Explorer *explorer, const Row *rows, size_t count, int width, bool ascii)
{
    Columns columns = {0};
    int short_unit = 0;
    for (const Row *row = rows; row < rows + count; row++) {
        char note[NOTE_SIZE];
        Pretty unit;
        row_unit(explorer, row, &unit);
        const int unit_width = glyphs_width(unit.text, ascii);
        columns.mark |= mark_of(explorer, row, note, sizeof note) != 0;
        columns.name = within((int)strlen(row->id.name), columns.name, width);
        columns.unit = within(unit_width, columns.unit, width);
        if (unit_width <= 4 && unit_width > short_unit)
            short_unit = unit_width;
    }
    /* Long units go first, since the note below has them; then long names borrow from values. */
    const int room = width - (1 + columns.mark + 1 + VALUE_WIDTH + 1 + 1 + 1);
    if (columns.name + columns.unit + 2 * SLIDER_LEAST > room)
        columns.unit = short_unit;
    columns.name = within(columns.name, 1, room - columns.unit - SLIDER_LEAST);
    columns.slider = within(room - columns.name - columns.unit, 0, SLIDER_MOST);
    return columns;
}

static bool is_changed(const Explorer *explorer, const Row *row)
{
    if (row->is_control)
        return row->control.value != row->control.initial;
    const Parameter *parameter = &explorer->setup.sample.composite->parameters[row->slot.parameter];
    return row->slot.field == FIELD_VALUE   ? row_value(explorer, row) != parameter->initial
           : row->slot.field == FIELD_WIDTH ? row_value(explorer, row) != 0
                                            : false;
}

/* The value's name, or NULL for a number. */
static const char *choice_of(const Explorer *explorer, const Row *row)
{
    size_t count;
    const char *const *choices = row_choices(explorer, row, &count);
    const double value = row_value(explorer, row);
    return choices && value >= 0 && value < (double)count ? choices[(size_t)value] : NULL;
}

static Pretty number_within(double value, int width)
{
    Pretty text = pretty_number(value, 6);
    for (int digits = 5; digits > 0 && (int)strlen(text.text) > width; digits--)
        text = pretty_number(value, digits);
    return text;
}

/* Under its parameter, a distribution's row can do with the end of its name. */
static const char *label_of(const Explorer *explorer, const Row *row, int width,
                            char label[SLOT_NAME_SIZE])
{
    const Parameter *parameter = &explorer->setup.sample.composite->parameters[row->slot.parameter];
    const size_t stem = strlen(parameter->name);
    if (!row->is_control && row->slot.field != FIELD_VALUE && (int)(stem + strlen("_pd")) > width)
        snprintf(label, SLOT_NAME_SIZE, " %.16s", row->id.name + stem);
    else
        memcpy(label, row->id.name, SLOT_NAME_SIZE);
    return label;
}

static void draw_slider(Grid *grid, Rect rect, double fraction, Style track, Style knob)
{
    grid_fill(grid, rect, L'─', track);
    if (rect.width > 0)
        grid_put(grid, rect.x + (int)lround(fraction * (rect.width - 1)), rect.y, L'●', knob);
}

/* Gives where the slider is. */
static Rect draw_row(Explorer *explorer, Grid *grid, Rect line, const Row *row, Columns columns,
                     bool selected)
{
    const Style plain = STYLE(selected ? TONE_SELECTED : TONE_TEXT);
    const Style dim = selected ? plain : STYLE(TONE_DIM);
    const Style value =
        selected ? plain : STYLE(is_changed(explorer, row) ? TONE_CHANGED : TONE_VALUE);
    char note[NOTE_SIZE];
    const wchar_t mark = mark_of(explorer, row, note, sizeof note);
    grid_fill(grid, line, L' ', plain);
    if (selected)
        grid_put(grid, line.x, line.y, L'▶', plain);
    if (mark)
        grid_put(grid, line.x + 1, line.y, mark, selected ? plain : STYLE(TONE_ACCENT));
    rect_cut_left(&line, 1 + columns.mark);
    const Style name = row->is_control || row->slot.field == FIELD_VALUE ? plain : dim;
    char label[SLOT_NAME_SIZE];
    const int name_width = (int)strlen(label_of(explorer, row, columns.name + 4, label));

    const char *choice = choice_of(explorer, row);
    if (choice) {
        const int width = within(name_width, columns.name, line.width - VALUE_WIDTH - 1);
        grid_text(grid, line.x, line.y, width, name, label);
        grid_text(grid, line.x + width + 1, line.y, line.width - width - 1, value, choice);
        return (Rect){0};
    }
    Pretty unit;
    const double factor = row_unit(explorer, row, &unit);
    const Pretty number = number_within(factor * row_value(explorer, row), VALUE_WIDTH);
    const int number_width = (int)strlen(number.text);
    /* A name that is too long even so takes the slider's place. */
    const int excess =
        within(name_width + number_width - columns.name - VALUE_WIDTH, 0, columns.slider + 2);
    Rect left = rect_cut_left(&line, columns.name + 1 + VALUE_WIDTH + excess);
    grid_text(grid, left.x, left.y, left.width - number_width - 1, name, label);
    grid_text_right(grid, left.x, left.y, left.width, value, number.text);
    if (glyphs_width(unit.text, grid->ascii) <= columns.unit)
        grid_text(grid, line.x + 1, line.y, line.width - 1, dim, unit.text);
    if (excess)
        return (Rect){0};
    const Rect slider = {line.x + columns.unit + 2, line.y, columns.slider, 1};
    const Steps steps = row_steps(explorer, row);
    draw_slider(grid, slider, steps_fraction(&steps, row_value(explorer, row)),
                selected ? plain : STYLE(TONE_FRAME), selected ? plain : STYLE(TONE_ACCENT));
    return slider;
}

static const char *about_row(const Explorer *explorer, const Row *row)
{
    if (row->is_control)
        return row->control.about ? row->control.about : "";
    const Parameter *parameter = &explorer->setup.sample.composite->parameters[row->slot.parameter];
    switch (row->slot.field) {
    case FIELD_WIDTH:
        return parameter->role == ROLE_ANGLE ? "Angular spread (σ)" : "Spread of sizes (σ/mean)";
    case FIELD_POINTS:
        return "Points in the distribution";
    case FIELD_SIGMAS:
        return "Half the distribution's range, in widths";
    case FIELD_SHAPE:
        return "Shape of the distribution";
    default:
        return parameter->about;
    }
}

static void describe_row(Explorer *explorer, const Row *row, char text[NOTE_TEXT_SIZE])
{
    char note[NOTE_SIZE], range[160];
    mark_of(explorer, row, note, sizeof note);
    Pretty unit;
    const double factor = row_unit(explorer, row, &unit);
    const Steps steps = row_steps(explorer, row);
    const char *tie = row->is_control ? NULL : assign_tie(&explorer->setup.sample, row->slot);
    const char *choice = choice_of(explorer, row);
    if (tie)
        snprintf(range, sizeof range, "= %s", tie);
    else if (choice)
        snprintf(range, sizeof range, "%g: %s", row_value(explorer, row), choice);
    else
        snprintf(range, sizeof range, "%s to %s %s", pretty_number(factor * steps.lower, 4).text,
                 pretty_number(factor * steps.upper, 4).text, unit.text);
    snprintf(text, NOTE_TEXT_SIZE, "%s%s%s\n%s", note, *note ? "\n" : "", about_row(explorer, row),
             range);
}

/* Where the pane has rows to spare, they say what the model is. */
static void draw_about(Explorer *explorer, Grid *grid, Rect rect)
{
    const Model *model =
        explorer->setup.sample.composite->components[selected_component(explorer)].form;
    const Style style = STYLE(TONE_DIM);
    const Rect measure = {.width = rect.width};
    const int title = grid_wrap(grid, measure, 0, style, model->title);
    const int about = grid_wrap(grid, measure, 0, style, model->about);
    if (title + about + 4 > rect.height)
        return;
    rect = rect_cut_bottom(&rect, title + about + 1);
    grid_wrap(grid, rect_cut_top(&rect, title), 0, STYLE(TONE_TITLE), model->title);
    grid_wrap(grid, rect, 0, style, model->about);
}

void pane_draw(Explorer *explorer, Grid *grid, Rect rect)
{
    Pane *pane = &explorer->core->pane;
    const Row *selected = rows_list(explorer);
    const int count = (int)pane->count;
    Rect list =
        grid_box(grid, rect, STYLE(TONE_FRAME), explorer->setup.sample.composite->expression);
    if (list.height >= 10) {
        char text[NOTE_TEXT_SIZE];
        describe_row(explorer, selected, text);
        const Rect note = rect_cut_bottom(&list, list.height >= 18 ? 4 : 3);
        grid_rule(grid, rect, rect_cut_bottom(&list, 1).y, STYLE(TONE_FRAME));
        grid_wrap(grid, rect_inset(note, 1, 0), 0, STYLE(TONE_DIM), text);
    }
    const Columns columns = fit_columns(explorer, pane->rows, pane->count, list.width, grid->ascii);
    pane->list = list;
    pane->top = scroll_to(pane->top, (int)pane->at, count, list.height);
    draw_scroll_bar(grid, list, pane->top, count);
    for (int i = pane->top; i < count && list.height > 0; i++)
        pane->sliders[i] = draw_row(explorer, grid, rect_cut_top(&list, 1), &pane->rows[i], columns,
                                    (size_t)i == pane->at);
    draw_about(explorer, grid, rect_inset(list, 1, 0));
}

void pane_draw_line(Explorer *explorer, Grid *grid, Rect line)
{
    Pane *pane = &explorer->core->pane;
    const Row *row = rows_list(explorer);
    const char *model = explorer->setup.sample.composite->expression;
    const int width = grid_text(grid, line.x + 1, line.y, line.width / 3, STYLE(TONE_TITLE), model);
    rect_cut_left(&line, width + 2);
    pane->list = rect_cut_left(&line, 60);
    pane->top = (int)pane->at;
    const Columns columns = fit_columns(explorer, row, 1, pane->list.width, grid->ascii);
    pane->sliders[pane->at] = draw_row(explorer, grid, pane->list, row, columns, true);
}

static void drag(Explorer *explorer, int x)
{
    const Rect slider = explorer->core->pane.dragged;
    const Row *row = rows_list(explorer);
    const Steps steps = row_steps(explorer, row);
    const double value = steps_value(&steps, (double)(x - slider.x) / (slider.width - 1));
    char line[SLOT_NAME_SIZE + 64], text[NUMBER_TEXT_SIZE];
    snprintf(line, sizeof line, "set %s %s", row->id.name, quantity_format(value, text));
    const RowId gesture = row->id;
    command_from_user(explorer, line, gesture.name);
}

bool pane_mouse(Explorer *explorer, Mouse mouse)
{
    Pane *pane = &explorer->core->pane;
    if (mouse.action == MOUSE_PRESS)
        pane->dragged = (Rect){0};
    if (mouse.action == MOUSE_DRAG) {
        if (pane->dragged.width > 1)
            drag(explorer, mouse.x);
        return pane->dragged.width > 1;
    }
    if (!rect_contains(pane->list, mouse.x, mouse.y))
        return false;
    rows_list(explorer);
    int at;
    if (mouse.action != MOUSE_PRESS) {
        command_from_user(explorer,
                          mouse.action == MOUSE_WHEEL_UP ? "select previous" : "select next", NULL);
    } else if (event_row((Event){.kind = EVENT_MOUSE, .mouse = mouse}, pane->list, pane->top,
                         (int)pane->count, &at)) {
        pane->selected = pane->rows[at].id;
        const Rect slider = pane->sliders[at];
        if (slider.width > 1 && rect_contains(slider, mouse.x, mouse.y)) {
            pane->dragged = slider;
            drag(explorer, mouse.x);
        }
    }
    return true;
}
