/* Where a key or a click goes: the prompt, a panel, a shortcut, the pane or the view. */
#include <string.h>

#include "tui/explorer/core.h"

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
    if (inside && view->mouse && (mouse.action != MOUSE_DRAG || core->dragging_view))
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
