/* Commands for what is shown, and how. */
#include <string.h>
#include <strings.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"

static void offer_views(Explorer *explorer)
{
    const Core *core = explorer->core;
    char lines[VIEWS_MAX][NAME_SIZE], labels[VIEWS_MAX][2 * NAME_SIZE];
    Choice choices[VIEWS_MAX];
    for (size_t i = 0; i < core->view_count; i++) {
        const View *view = core->views[i].view;
        snprintf(lines[i], sizeof lines[i], "view %s", view->name);
        snprintf(labels[i], sizeof labels[i], "%1s %s", explorer_key(explorer, lines[i]),
                 view->title);
        choices[i] = (Choice){labels[i], view->help, view == explorer->view ? NULL : lines[i]};
    }
    explorer_choose(explorer, "Views", NULL, choices, core->view_count);
    menu_select(explorer, view_index(explorer));
}

static bool show_view(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const Core *core = explorer->core;
    const size_t count = core->view_count;
    if (!arguments->count) {
        offer_views(explorer);
        return true;
    }
    const char *name = arguments->words[0];
    const bool next = strcmp(name, "next") == 0;
    if (next || strcmp(name, "previous") == 0) {
        explorer->view = core->views[(view_index(explorer) + (next ? 1 : count - 1)) % count].view;
        return true;
    }
    Nearest nearest = {.word = name};
    for (const ViewEntry *entry = core->views; entry < core->views + count; entry++) {
        const View *view = entry->view;
        nearest_offer(&nearest, view->name);
        if (strcasecmp(view->name, name) != 0)
            continue;
        /* A file's line means the same whatever came before it. */
        if (view == explorer->view && view->again && explorer->origin == ORIGIN_USER) {
            view->again(explorer, entry->state, view);
            explorer_refresh(explorer);
        }
        explorer->view = view;
        return true;
    }
    return nearest_fail(&nearest, "view", "view alone lists them", error);
}

static void complete_views(Explorer *explorer, void *state, Completion *completion)
{
    (void)state;
    for (size_t i = 0; i < explorer->core->view_count; i++)
        completion_offer(completion, explorer->core->views[i].view->name);
}

static bool set_q(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Setup *setup = &explorer->setup;
    if (!arguments->count) /* as in vi */
        return explorer_commandf(explorer, error, "close");
    if (strcmp(arguments->words[0], "auto") == 0) {
        setup->q_min = setup->q_max = 0;
        setup->q_count = 0;
        return true;
    }
    Scan scan = {0};
    const bool done = scan_parse(arguments->words[0], "1/Ang", SCAN_LOG, &scan, error) &&
                      setup_take_q(setup, &scan, error);
    scan_free(&scan);
    return done;
}

static bool set_units(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const char *unit = arguments->count ? arguments->words[0] : explorer->nanometres ? "A" : "nm";
    const bool nanometres = strcasecmp(unit, "nm") == 0;
    if (!nanometres && strcasecmp(unit, "A") != 0 && strcmp(unit, "Å") != 0 &&
        strncasecmp(unit, "ang", 3) != 0)
        return FAIL(error, ERROR_USAGE, "lengths are shown in nm or angstrom, not '%s'", unit);
    explorer->nanometres = nanometres;
    return true;
}

static bool show_pane(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    bool shown = !explorer->core->pane.hidden;
    const bool done = command_switch(arguments, &shown, error);
    explorer->core->pane.hidden = !shown;
    return done;
}

static bool use_ascii(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    bool ascii = explorer->ascii;
    if (!command_switch(arguments, &ascii, error))
        return false;
    explorer->ascii = ascii || glyphs_need_ascii();
    if (explorer->ascii != ascii)
        explorer_warn(explorer, "The locale is not UTF-8, so only ASCII can be shown");
    return true;
}

static const Command commands[] = {
    {"view", "[NAME|next|previous]", "Choose a view", show_view, complete_views, 0},
    {"q", "[MIN:MAX:N|auto]", "Set the range of q", set_q, NULL, COMMAND_REST},
    {"units", "[nm|angstrom]", "Show lengths in nm or Å", set_units, NULL, 0},
    {"pane", "[on|off]", "Show or hide the parameter pane", show_pane, NULL, 0},
    {"ascii", "[on|off]", "Draw with ASCII alone", use_ascii, NULL, COMMAND_TRUSTED},
    {0},
};

static const char CYCLE[] = "Next or previous view";

static const Binding bindings[] = {
    {"v", "view", .hint = "views"},
    {"Tab", "view next", .help = CYCLE},
    {"Shift-Tab", "view previous", .help = CYCLE},
    {"A", .command = "units"},
    {"\\", .command = "pane"},
    {0},
};

const Feature viewing_feature = {
    .name = "viewing",
    .title = "Views",
    .commands = commands,
    .bindings = bindings,
};
