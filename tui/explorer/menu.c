/* A list of choices that narrows as one types. */
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"

enum { FILTER_SIZE = 64, QUESTION_WIDTH = 60 };

bool filter_handle(char *filter, size_t size, Event event)
{
    size_t length = strlen(filter);
    if (event.kind == EVENT_MOUSE)
        return false;
    if (event.key == BACKSPACE_KEY || event.key == CONTROL_KEY('U') ||
        event.key == CONTROL_KEY('W')) {
        const bool had = length > 0;
        while (length && ((filter[--length] & 0xc0) == 0x80 || event.key != BACKSPACE_KEY))
            continue;
        filter[length] = '\0';
        return had;
    }
    /* These keep their usual meaning, until they might be part of a word. */
    if (!key_is_text(event.key) ||
        (event.kind == EVENT_KEY &&
         (event.key == ':' ||
          (!length && (event.key == 'q' || event.key == 'Q' || event.key == '?')))))
        return false;
    char character[8];
    if (snprintf(character, sizeof character, "%lc", (wint_t)event.key) > 0 &&
        length + strlen(character) < size)
        text_copy(filter + length, size - length, character);
    return true;
}

void filter_draw(Explorer *explorer, Grid *grid, Rect row, const char *filter)
{
    grid_append(grid, &row, STYLE(TONE_ACCENT), "> ");
    while (*filter && glyphs_width(filter, grid->ascii) >= row.width)
        filter++;
    grid_append(grid, &row, STYLE(TONE_VALUE), "%s", filter);
    explorer->core->caret = (Caret){true, row.x, row.y};
    if (!*filter)
        grid_append(grid, &row, STYLE(TONE_DIM), "type to narrow");
}

void filter_draw_match(Grid *grid, Rect row, Style style, const char *name, const char *filter)
{
    grid_text(grid, row.x, row.y, row.width, style, name);
    const char *match = *filter ? strcasestr(name, filter) : NULL;
    if (!match)
        return;
    rect_cut_left(&row, glyphs_width(name, grid->ascii) - glyphs_width(match, grid->ascii));
    grid_restyle(
        grid, rect_cut_left(&row, glyphs_width(filter, grid->ascii)),
        STYLE_WITH(style.tone == TONE_SELECTED ? TONE_SELECTED : TONE_ACCENT, STYLE_UNDERLINE));
}

typedef struct {
    char *label, *about, *command;
} Item;

typedef struct {
    Panel panel;
    char *title, *question;
    char filter[FILTER_SIZE];
    int at, top; /* among those that show */
    Rect list;
    int count;
    Item items[];
} Menu;

/* The n-th item that the filter lets through, or NULL. Labels are searched before the rest. */
static const Item *nth_item(const Menu *menu, int n)
{
    for (int pass = 0; pass < 2; pass++)
        for (const Item *item = menu->items; item < menu->items + menu->count; item++) {
            const bool by_label = strcasestr(item->label, menu->filter);
            const bool by_about = item->about && strcasestr(item->about, menu->filter);
            if ((pass ? by_about && !by_label : by_label) && n-- == 0)
                return item;
        }
    return NULL;
}

static int shown_count(const Menu *menu)
{
    int count = 0;
    while (nth_item(menu, count))
        count++;
    return count;
}

static void draw_item(const Menu *menu, Grid *grid, Rect row, int n, int label_width)
{
    const Item *item = nth_item(menu, n);
    const bool selected = n == menu->at;
    const Style style = STYLE(selected ? TONE_SELECTED : TONE_TEXT);
    grid_fill(grid, row, L' ', style);
    grid_put(grid, row.x, row.y, selected ? L'▶' : L' ', style);
    rect_cut_left(&row, 2);
    filter_draw_match(grid, rect_cut_left(&row, label_width), style, item->label, menu->filter);
    if (item->about)
        grid_text(grid, row.x + 2, row.y, row.width - 2, selected ? style : STYLE(TONE_DIM),
                  item->about);
}

static void draw(Explorer *explorer, Panel *panel, Grid *grid, Rect rect)
{
    Menu *menu = (Menu *)panel;
    int label = 0, about = 0;
    for (const Item *item = menu->items; item < menu->items + menu->count; item++) {
        label = within(glyphs_width(item->label, grid->ascii), label, rect.width - 5);
        about = within(item->about ? glyphs_width(item->about, grid->ascii) + 2 : 0, about, 100);
    }
    const int least = menu->question ? QUESTION_WIDTH : glyphs_width(menu->title, grid->ascii) + 20;
    const int width = within(within(label + about + 5, least, rect.width), 0, rect.width);
    const Style text = STYLE(TONE_TEXT);
    const int lines = menu->question
                          ? grid_wrap(grid, (Rect){.width = width - 4}, 0, text, menu->question) + 1
                          : 0;
    Rect inside = grid_box(grid, rect_centred(rect, width, lines + menu->count + 3),
                           STYLE(TONE_ACCENT), menu->title);
    const Rect question = rect_cut_top(&inside, within(lines, 0, inside.height - 3));
    if (menu->question)
        grid_wrap(grid, rect_inset(question, 1, 0), 0, text, menu->question);
    filter_draw(explorer, grid, rect_cut_top(&inside, 1), menu->filter);
    const int count = shown_count(menu);
    menu->list = inside;
    menu->top = scroll_to(menu->top, menu->at, count, inside.height);
    draw_scroll_bar(grid, inside, menu->top, count);
    for (int n = menu->top; n < count && inside.height > 0; n++)
        draw_item(menu, grid, rect_cut_top(&inside, 1), n, label);
}

static void choose(Explorer *explorer, const Item *item)
{
    char line[COMMAND_LINE_MAX + 1];
    text_copy(line, sizeof line, item->command ? item->command : "");
    panel_close(explorer);
    if (line[0])
        command_from_user(explorer, line, NULL);
}

static bool handle(Explorer *explorer, Panel *panel, Event event)
{
    Menu *menu = (Menu *)panel;
    const int count = shown_count(menu), move = event_scroll(event, menu->list.height);
    if (event.key == ENTER_KEY || event_row(event, menu->list, menu->top, count, &menu->at)) {
        if (count)
            choose(explorer, nth_item(menu, menu->at));
    } else if (filter_handle(menu->filter, sizeof menu->filter, event)) {
        menu->at = 0;
    } else {
        menu->at = within(menu->at + move, 0, count - 1);
        return move != 0;
    }
    return true;
}

static void release(Panel *panel)
{
    Menu *menu = (Menu *)panel;
    for (Item *item = menu->items; item < menu->items + menu->count; item++) {
        free(item->label);
        free(item->about);
        free(item->command);
    }
    free(menu->title);
    free(menu->question);
}

static char *copy(const char *text, bool *complete)
{
    char *result = text ? strdup(text) : NULL;
    *complete &= result || !text;
    return result;
}

void explorer_choose(Explorer *explorer, const char *title, const char *question,
                     const Choice *choices, size_t count)
{
    static const char *const hints[] = {"↑↓", "select", "Enter", "choose", "Esc", "close", NULL};
    Menu *menu = calloc(1, sizeof *menu + count * sizeof(Item));
    if (!menu)
        return;
    bool complete = true;
    menu->panel = (Panel){.draw = draw, .handle = handle, .release = release, .hints = hints};
    menu->title = copy(title, &complete);
    menu->question = copy(question, &complete);
    menu->count = (int)count;
    for (size_t i = 0; i < count; i++)
        menu->items[i] =
            (Item){copy(choices[i].label, &complete), copy(choices[i].about, &complete),
                   copy(choices[i].command, &complete)};
    panel_open(explorer, &menu->panel);
    if (!complete)
        panel_close(explorer);
}

void menu_select(Explorer *explorer, size_t index)
{
    Panel *panel = explorer->core->panel;
    if (panel && panel->draw == draw)
        ((Menu *)panel)->at = within((int)index, 0, ((Menu *)panel)->count - 1);
}
