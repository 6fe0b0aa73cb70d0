/* Messages, panels, and where keys go. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"

enum { WHEEL_LINES = 3, FAR = 1 << 24 };

static PRINTF_LIKE(3, 0) void show(Explorer *explorer, Tone tone, const char *format, va_list list)
{
    Core *core = explorer->core;
    vsnprintf(core->message, sizeof core->message, format, list);
    core->message_tone = tone;
    core->message_seen = false;
    core->redraw = true;
}

void explorer_say(Explorer *explorer, const char *format, ...)
{
    /* A warning is not replaced before it has been seen. */
    const Core *core = explorer->core;
    if (core->message[0] && core->message_tone != TONE_TEXT && !core->message_seen)
        return;
    va_list list;
    va_start(list, format);
    show(explorer, TONE_TEXT, format, list);
    va_end(list);
}

void explorer_warn(Explorer *explorer, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    show(explorer, TONE_WARNING, format, list);
    va_end(list);
}

void explorer_fail(Explorer *explorer, const Error *error)
{
    const size_t length = strcspn(error->text, "\n");
    const bool more = error->text[length] && error->text[length + 1];
    explorer->core->log = *error;
    explorer_warn(explorer, "%.*s%s", (int)length, error->text, more ? " (:log shows more)" : "");
    explorer->core->message_tone = error->kind == ERROR_CANCELLED ? TONE_WARNING : TONE_ERROR;
}

void explorer_copy(Explorer *explorer, const char *text)
{
    Requests *requests = &explorer->core->requests;
    free(requests->clipboard);
    requests->clipboard = strdup(text);
}

void panel_open(Explorer *explorer, Panel *panel)
{
    Core *core = explorer->core;
    while (core->panel && (panel->stays || !core->panel->stays))
        panel_close(explorer);
    panel->under = core->panel;
    core->panel = panel;
    core->redraw = true;
}

void panel_close(Explorer *explorer)
{
    Core *core = explorer->core;
    Panel *panel = core->panel;
    core->panel = panel->under;
    core->redraw = true;
    if (panel->release)
        panel->release(panel);
    free(panel);
}

int event_scroll(Event event, int page)
{
    if (event.kind == EVENT_MOUSE)
        return event.mouse.action == MOUSE_WHEEL_UP     ? -WHEEL_LINES
               : event.mouse.action == MOUSE_WHEEL_DOWN ? WHEEL_LINES
                                                        : 0;
    page = page > 1 ? page - 1 : 1;
    switch (event.key) {
    case UP_KEY:
    case CONTROL_KEY('P'):
        return -1;
    case DOWN_KEY:
    case CONTROL_KEY('N'):
        return 1;
    case PAGE_UP_KEY:
        return -page;
    case PAGE_DOWN_KEY:
        return page;
    case HOME_KEY:
        return -FAR;
    case END_KEY:
        return FAR;
    default:
        return 0;
    }
}

bool event_row(Event event, Rect list, int top, int count, int *row)
{
    const Mouse mouse = event.mouse;
    if (event.kind != EVENT_MOUSE || mouse.action != MOUSE_PRESS ||
        !rect_contains(list, mouse.x, mouse.y) || top + mouse.y - list.y >= count)
        return false;
    *row = top + mouse.y - list.y;
    return true;
}

int within(int value, int least, int most)
{
    value = value > most ? most : value;
    return value < least ? least : value;
}

int scroll_to(int top, int at, int count, int height)
{
    const int margin = height > 4;
    return within(within(top, at + margin - height + 1, at - margin), 0, count - height);
}

void draw_scroll_bar(Grid *grid, Rect inside, int top, int count)
{
    if (count <= inside.height || inside.height < 1)
        return;
    const int length = within(inside.height * inside.height / count, 1, inside.height);
    const int start = (inside.height - length) * top / (count - inside.height);
    grid_fill(grid, (Rect){inside.x + inside.width, inside.y + start, 1, length},
              grid->ascii ? L'#' : L'┃', STYLE(TONE_DIM));
}

static void handle_mouse(Explorer *explorer, Mouse mouse)
{
    Core *core = explorer->core;
    const View *view = explorer->view;
    const bool inside = rect_contains(explorer->view_rect, mouse.x, mouse.y);
    if (mouse.action == MOUSE_PRESS)
        core->dragging_view = inside;
    if (pane_mouse(explorer, mouse))
        return;
    for (size_t i = 0; mouse.action == MOUSE_PRESS && i < core->view_count; i++)
        if (rect_contains(core->tabs[i], mouse.x, mouse.y)) {
            char line[NAME_SIZE];
            snprintf(line, sizeof line, "view %s", core->views[i].view->name);
            command_from_user(explorer, line, NULL);
        }
    if (inside && view && view->mouse && (mouse.action != MOUSE_DRAG || core->dragging_view))
        view->mouse(explorer, view_state(explorer), view, mouse);
}

static bool works_over_panels(const char *command)
{
    static const char *const commands[] = {"prompt", "help",      "quit",    "close",
                                           "cancel", "interrupt", "suspend", "redraw"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(command, commands[i]) == 0)
            return true;
    return false;
}

static void handle_key(Explorer *explorer, Key key)
{
    Core *core = explorer->core;
    const Shortcut *shortcut = shortcut_find(explorer, key);
    if (core->panel && !(shortcut && works_over_panels(shortcut->command)))
        return;
    char name[KEY_NAME_SIZE], gesture[KEY_NAME_SIZE + SLOT_NAME_SIZE];
    snprintf(gesture, sizeof gesture, "%s %s", key_spell(key, name), rows_list(explorer)->id.name);
    if (shortcut)
        command_from_user(explorer, shortcut->command, gesture);
    else if (*explorer_key(explorer, "help"))
        explorer_say(explorer, "%s does nothing here; %s lists the keys", name,
                     explorer_key(explorer, "help"));
}

void explorer_handle(Explorer *explorer, Event event)
{
    Core *core = explorer->core;
    core->message[0] = '\0';
    core->redraw = true;
    const bool for_terminal =
        event.kind == EVENT_KEY && (event.key == CONTROL_KEY('Z') || event.key == CONTROL_KEY('L'));
    if (prompt_is_open() && !for_terminal) {
        prompt_handle(explorer, event);
    } else if (core->panel && core->panel->handle(explorer, core->panel, event)) {
        return;
    } else if (event.kind == EVENT_PASTE) {
        explorer_prompt(explorer, "");
        prompt_handle(explorer, event);
    } else if (event.kind == EVENT_KEY) {
        handle_key(explorer, event.key);
    } else if (!core->panel) {
        handle_mouse(explorer, event.mouse);
    }
}

Rect rect_centred(Rect rect, int width, int height)
{
    width = within(width, 0, rect.width);
    height = within(height, 0, rect.height);
    return (Rect){rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2, width,
                  height};
}
