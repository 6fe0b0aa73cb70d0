/* The status line, and the row of hints below it. */
#include <string.h>

#include "tui/explorer/core.h"

enum { BAR_WIDTH = 8, HINTS_MAX = 48 };

static void describe_time(const Curve *curve, char *text, size_t size)
{
    const double ms = 1e3 * curve->seconds;
    if (!curve->values)
        text[0] = '\0';
    else if (curve->built && ms >= 100)
        snprintf(text, size, " · built in %.1f s", curve->seconds);
    else if (ms >= 999.5)
        snprintf(text, size, " · %.1f s", curve->seconds);
    else
        snprintf(text, size, " · %.*f ms", ms < 1 ? 2 : ms < 10, ms);
}

static void describe_progress(Explorer *explorer, bool ascii, char *text, size_t size)
{
    const WorkerStatus status = worker_status(explorer->worker);
    if (status.done < 0) {
        snprintf(text, size, "%s %.1f s", explorer->core->chosen ? "compiling" : "starting",
                 status.seconds);
        return;
    }
    size_t used = 0;
    for (int i = 0; i < BAR_WIDTH; i++) {
        const bool full = i + 0.5 < status.done * BAR_WIDTH;
        const char *cell = ascii ? (full ? "#" : ".") : full ? "█" : "░";
        used += (size_t)snprintf(text + used, size - used, "%s", cell);
    }
    snprintf(text + used, size - used, " %2.0f%%", 100 * status.done);
}

/* What stands between the curve on screen and the one that was asked for. */
static void describe_state(Explorer *explorer, bool ascii, char *text, size_t size)
{
    const Curve *curve = front_curve(explorer);
    const bool stale = curve->values && (curve->stale || explorer->core->fault.kind);
    char progress[64] = "";
    if (explorer->core->shows_progress)
        describe_progress(explorer, ascii, progress, sizeof progress);
    else if (curve->error.kind == ERROR_CANCELLED)
        snprintf(progress, sizeof progress, "cancelled");
    const char *word = stale ? "stale" : curve->coarse ? "coarse" : "";
    snprintf(text, size, "%s%s%s", word, *word && *progress ? " · " : "", progress);
}

void status_draw(Explorer *explorer, Grid *grid, Rect row)
{
    const Curve *curve = front_curve(explorer);
    const Report *report = &curve->report;
    const bool known = curve->values && report->device[0];
    char choice[DEVICE_CHOICE_SIZE], time[32], facts[160], state[96];
    describe_time(curve, time, sizeof time);
    snprintf(facts, sizeof facts,
             known ? "%s · %s%s · builds %zu" : "device %s · dtype %s%s · builds %zu",
             known ? backend_name(report->backend)
                   : device_choice_name(explorer->method.device, choice),
             dtype_names[known ? report->dtype : explorer->method.dtype], time,
             worker_status(explorer->worker).builds);
    describe_state(explorer, grid->ascii, state, sizeof state);

    const Style style = STYLE(TONE_STATUS);
    grid_fill(grid, row, L' ', style);
    row = rect_inset(row, 1, 0);
    /* The device's name gets what is left over, and keeps its width while the rest changes. */
    const int name_room = row.width - 62;
    if (known && name_room >= 8) {
        rect_cut_left(&row, grid_text(grid, row.x, row.y, name_room, style, report->device));
        grid_append(grid, &row, style, " · ");
    }
    grid_append(grid, &row, style, "%s", facts);
    rect_cut_left(&row, 1);
    grid_text_right(grid, row.x, row.y, row.width, STYLE(TONE_WARNING), state);
}

static int hint_width(const char *key, const char *word, bool ascii)
{
    return *key ? glyphs_width(key, ascii) + glyphs_width(word, ascii) + 3 : 0;
}

void hint_draw(Grid *grid, Rect *line, const char *key, const char *word)
{
    if (!*key || hint_width(key, word, grid->ascii) - 2 > line->width)
        return;
    grid_append(grid, line, STYLE(TONE_KEY), "%s", key);
    grid_append(grid, line, STYLE(TONE_DIM), " %s", word);
    rect_cut_left(line, 2);
}

typedef struct {
    size_t count;
    const char *words[HINTS_MAX];
} Hinted;

static bool is_new(Hinted *hinted, const char *word)
{
    for (size_t i = 0; i < hinted->count; i++)
        if (strcmp(hinted->words[i], word) == 0)
            return false;
    if (hinted->count == HINTS_MAX)
        return false;
    hinted->words[hinted->count++] = word;
    return true;
}

/* The keys that are live now, and either belong to this view or mode or do not. */
static void draw_shortcuts(Explorer *explorer, Grid *grid, Rect *line, bool scoped, Hinted *hinted)
{
    for (const Shortcut *shortcut = explorer->core->shortcuts; shortcut; shortcut = shortcut->next)
        if (shortcut->hint && (shortcut->scope[0] != '\0') == scoped &&
            shortcut_find(explorer, shortcut->key) == shortcut && is_new(hinted, shortcut->hint))
            hint_draw(grid, line, shortcut->name, shortcut->hint);
}

static void draw_row_hints(Explorer *explorer, Grid *grid, Rect *line)
{
    const char *up = explorer_key(explorer, "adjust up");
    const char *arrows = grid->ascii ? "Left/Right" : "←→";
    hint_draw(grid, line, strcmp(up, "Right") == 0 ? arrows : up, "adjust");
    const Row *row = rows_list(explorer);
    if (!row->is_control &&
        explorer->setup.sample.composite->parameters[row->slot.parameter].disperse)
        hint_draw(grid, line, explorer_key(explorer, "spread"), "spread");
}

void hints_draw(Explorer *explorer, Grid *grid, Rect row)
{
    const Core *core = explorer->core;
    if (core->panel) {
        for (const char *const *hint = core->panel->hints; *hint; hint += 2)
            hint_draw(grid, &row, hint[0], hint[1]);
        return;
    }
    static const char *const last[][2] = {
        {"prompt", "command"}, {"help", "help"}, {"close", "quit"}};
    int width = -2;
    for (size_t i = 0; i < COUNT_OF(last); i++)
        width += hint_width(explorer_key(explorer, last[i][0]), last[i][1], grid->ascii);
    Rect right = rect_cut_right(&row, within(width, 0, row.width));
    rect_cut_right(&row, 2);
    for (size_t i = 0; i < COUNT_OF(last); i++)
        hint_draw(grid, &right, explorer_key(explorer, last[i][0]), last[i][1]);

    Hinted hinted = {0};
    if (core->shows_progress)
        hint_draw(grid, &row, "Ctrl-C", "cancel");
    else if (front_curve(explorer)->error.kind == ERROR_CANCELLED)
        hint_draw(grid, &row, explorer_key(explorer, "redraw"), "compute again");
    draw_shortcuts(explorer, grid, &row, true, &hinted);
    draw_row_hints(explorer, grid, &row);
    draw_shortcuts(explorer, grid, &row, false, &hinted);
}
