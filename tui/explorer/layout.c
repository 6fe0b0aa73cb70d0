/* Shares the screen out among the panes, the strips and the two bottom rows. */
#include <string.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"
#include "tui/plot/figure.h"

enum {
    WIDTH_LEAST = 36,
    HEIGHT_LEAST = 10,
    BESIDE_WIDTH = 72, /* below this the parameter pane shrinks to one row */
    VIEW_ROWS_LEAST = 7,
    MESSAGE_ROWS_MAX = 4,
    STRIPS_MAX = 32,
};

typedef struct {
    const Strip *strip;
    void *state;
    Rect rect;
} Placed;

typedef struct {
    size_t count;
    Placed strips[STRIPS_MAX]; /* nearest the view first */
} Strips;

static void list_strips(const Explorer *explorer, Strips *list)
{
    list->count = 0;
    EACH_MEMBER (member, explorer->core)
        for (const Strip *strip = member->feature->strips;
             strip && strip->draw && list->count < STRIPS_MAX; strip++) {
            size_t at = list->count++;
            for (; at && list->strips[at - 1].strip->order > strip->order; at--)
                list->strips[at] = list->strips[at - 1];
            list->strips[at] = (Placed){strip, member->state, {0}};
        }
}

/* Takes the strips of two places off the top and bottom of `rect`, leaving `keep` rows. */
static void place_strips(Explorer *explorer, Strips *list, StripPlace top, StripPlace bottom,
                         Rect *rect, int keep)
{
    int room = rect->height - keep;
    for (Placed *placed = list->strips; placed < list->strips + list->count; placed++)
        if (room > 0 && (placed->strip->place == top || placed->strip->place == bottom)) {
            const int wanted = placed->strip->height(explorer, placed->state, rect->width, room);
            room -= placed->rect.height = within(wanted, 0, room);
        }
    for (size_t i = list->count; i-- > 0;) {
        Placed *placed = &list->strips[i];
        if (placed->strip->place == top)
            placed->rect = rect_cut_top(rect, placed->rect.height);
        else if (placed->strip->place == bottom)
            placed->rect = rect_cut_bottom(rect, placed->rect.height);
    }
}

static const char *view_key(const Explorer *explorer, const View *view)
{
    char line[NAME_SIZE];
    snprintf(line, sizeof line, "view %s", view->name);
    return explorer_key(explorer, line);
}

static int tab_width(const Explorer *explorer, const View *view, bool ascii)
{
    const char *key = view_key(explorer, view);
    return glyphs_width(key, ascii) + (*key != '\0') + glyphs_width(view->title, ascii) + 2;
}

/* The views that follow this one, with their keys, as far as the border has room. */
static void draw_tabs(Explorer *explorer, Grid *grid, Rect edge)
{
    Core *core = explorer->core;
    const size_t at = view_index(explorer);
    size_t first = 0, end;
    int width;
    for (;; first++) {
        for (end = first, width = 0; end < core->view_count; end++) {
            const int more = tab_width(explorer, core->views[end].view, grid->ascii);
            if (width + more + 2 > edge.width)
                break;
            width += more;
        }
        if (end > at + 1 || end == core->view_count || first > at)
            break;
    }
    const bool cut = end > first && end - first < core->view_count;
    Rect line = rect_cut_right(&edge, width + (cut ? 2 : 0));
    for (size_t i = first; i < end; i++) {
        const View *view = core->views[i].view;
        const char *key = view_key(explorer, view);
        core->tabs[i] = (Rect){line.x, line.y, tab_width(explorer, view, grid->ascii), 1};
        grid_append(grid, &line, STYLE(TONE_KEY), *key ? " %s" : "%s", key);
        grid_append(grid, &line, STYLE(i == at ? TONE_ACCENT : TONE_DIM), " %s ", view->title);
    }
    if (cut)
        grid_append(grid, &line, STYLE(TONE_DIM), grid->ascii ? "> " : "… ");
}

static Rect draw_view_box(Explorer *explorer, Grid *grid, Rect rect)
{
    const View *view = explorer->view;

    char caption[LABEL_SIZE];
    text_copy(caption, sizeof caption, view->title);
    if (view->caption)
        view->caption(explorer, view_state(explorer), view, caption, sizeof caption);
    const Rect inside = grid_box(grid, rect, STYLE(TONE_FRAME), caption);
    Rect edge = {inside.x, rect.y, inside.width, 1};
    rect_cut_left(&edge, glyphs_width(caption, grid->ascii) + 3);
    draw_tabs(explorer, grid, edge);
    return inside;
}

/* Why the curve is not that of the values. It covers the view, so that the axes hold still. */
static void draw_fault(Explorer *explorer, Grid *grid, Rect rect)
{
    const Core *core = explorer->core;
    const Error *error = core->fault.kind ? &core->fault : &front_curve(explorer)->error;
    if (error->kind == ERROR_NONE || error->kind == ERROR_CANCELLED)
        return;
    Rect text = rect_inset(rect, 1, 0);
    const int lines =
        grid_wrap(grid, (Rect){.width = text.width}, 0, STYLE(TONE_ERROR), error->text);
    text.height = within(lines, 1, rect.height / 2);
    Rect advice = {text.x, text.y + text.height, text.width, 1};
    grid_fill(grid, (Rect){rect.x, rect.y, rect.width, text.height + 1}, L' ', STYLE(TONE_TEXT));
    grid_wrap(grid, text, 0, STYLE(TONE_ERROR), error->text);
    if (lines > text.height)
        hint_draw(grid, &advice, explorer_key(explorer, "log"), "the whole log");
    if (error->kind == ERROR_INPUT)
        hint_draw(grid, &advice, explorer_key(explorer, "edit"), "edit the model");
    else if (error->kind == ERROR_DEVICE)
        hint_draw(grid, &advice, explorer_key(explorer, "device"), "choose another device");
    else if (front_curve(explorer)->values)
        hint_draw(grid, &advice, explorer_key(explorer, "undo"), "undo");
}

static int pane_width(int width)
{
    return within(34 + (width - 80) / 5, 34, 58);
}

static void draw_panes(Explorer *explorer, Grid *grid, Rect rect)
{
    Core *core = explorer->core;
    Strips list;
    list_strips(explorer, &list);
    place_strips(explorer, &list, STRIP_TOP, STRIP_BOTTOM, &rect, VIEW_ROWS_LEAST + 3);
    if (rect.width < BESIDE_WIDTH || explorer->presenting || core->pane.hidden)
        pane_draw_line(explorer, grid, rect_cut_bottom(&rect, 1));
    else
        pane_draw(explorer, grid, rect_cut_left(&rect, pane_width(rect.width)));

    memset(core->tabs, 0, sizeof core->tabs);
    rect = draw_view_box(explorer, grid, rect);
    place_strips(explorer, &list, STRIP_ABOVE, STRIP_BELOW, &rect, VIEW_ROWS_LEAST);
    if (rect.width != explorer->view_rect.width || rect.height != explorer->view_rect.height)
        core->changed |= CHANGED_SIZE;
    explorer->view_rect = rect;
    explorer_draw_view(explorer, grid, rect);
    for (const Placed *placed = list.strips; placed < list.strips + list.count; placed++)
        if (placed->rect.height > 0)
            placed->strip->draw(explorer, placed->state, grid, placed->rect);
    draw_fault(explorer, grid, rect);
}

/* A long message pushes the status line up over the panes. */
static void draw_bottom(Explorer *explorer, Grid *grid)
{
    const Core *core = explorer->core;
    const Style style = STYLE(core->message_tone);
    const bool speaks = core->message[0] && !prompt_is_open();
    Rect rest = grid_rect(grid);
    const int lines =
        speaks ? grid_wrap(grid, (Rect){.width = rest.width - 2}, 0, style, core->message) : 1;
    const Rect bottom = rect_cut_bottom(&rest, within(lines, 1, MESSAGE_ROWS_MAX));
    grid_fill(grid, bottom, L' ', STYLE(TONE_TEXT));
    status_draw(explorer, grid, rect_cut_bottom(&rest, 1));
    if (prompt_is_open())
        prompt_draw(explorer, grid, bottom, rest);
    else if (speaks)
        grid_wrap(grid, rect_inset(bottom, 1, 0), 0, style, core->message);
    else
        hints_draw(explorer, grid, rect_inset(bottom, 1, 0));
}

static void draw_too_small(Grid *grid)
{
    char text[80];
    snprintf(text, sizeof text,
             grid->width * grid->height >= 60 ? "Too small: sascope needs %dx%d" : "%dx%d needed",
             WIDTH_LEAST, HEIGHT_LEAST);
    grid_wrap(grid, grid_rect(grid), 0, STYLE(TONE_WARNING), text);
}

Caret explorer_draw(Explorer *explorer, Grid *grid)
{
    Core *core = explorer->core;
    grid->ascii = explorer->ascii;
    grid_clear(grid);
    core->caret.shown = false;
    Rect rect = grid_rect(grid);
    if (rect.width < WIDTH_LEAST || rect.height < HEIGHT_LEAST) {
        draw_too_small(grid);
        return core->caret;
    }
    rect_cut_bottom(&rect, 2);
    Panel *panel = core->panel;
    Panel *backdrop = panel && !panel->stays ? panel->under : panel;
    if (backdrop)
        backdrop->draw(explorer, backdrop, grid, rect);
    else
        draw_panes(explorer, grid, rect);
    if (panel != backdrop) {
        core->caret.shown = false;
        panel->draw(explorer, panel, grid, rect);
    }
    draw_bottom(explorer, grid);
    core->message_seen = core->started;
    return core->caret;
}

void explorer_draw_view(Explorer *explorer, Grid *grid, Rect rect)
{
    explorer->view->draw(explorer, view_state(explorer), explorer->view, grid, rect);
}
