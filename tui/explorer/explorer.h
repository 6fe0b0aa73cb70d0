/* The explorer, as its features see it. Only the screen's thread uses it. */
#pragma once

#include "compute/base/writing.h"
#include "compute/model/catalogue.h"
#include "tui/cli/options.h"
#include "tui/explorer/curve.h"
#include "tui/explorer/feature.h"
#include "tui/plot/theme.h"

/* Runs until the user quits, and gives the exit status. */
int explorer_run(const Options *options);

/* What undo restores. A plain value. */
typedef struct {
    Sample sample;
    double q_min, q_max;   /* both 0 for the model's own range */
    size_t q_count;        /* 0 for the default */
    Resolution resolution; /* has no arrays */
    double multiple;
} Setup;

/* Whether they give the same intensity at any q: the range of q does not count. */
bool setup_scatters_alike(const Setup *a, const Setup *b);

/* Who gave the command that is running. */
typedef enum { ORIGIN_USER, ORIGIN_CONFIG, ORIGIN_STATE, ORIGIN_LESSON } Origin;

struct Explorer {
    /* Change these freely. The explorer notices, computes, redraws, and records an undo step for
     * each command. A sample that breaks its model's rules is refused after the command. */
    Setup setup; /* always has a model */
    Method method;
    Theme theme;
    bool ascii;
    bool nanometres; /* lengths and q are shown in nm; they are always stored in Ang */
    bool presenting; /* the parameter pane shrinks to the selected row */

    /* Read these. */
    const Options *options;
    Catalogue *catalogue;
    Worker *worker;
    Origin origin;
    const View *view;
    Rect view_rect;   /* where it was last drawn */
    Curve curve;      /* I(q) of the setup, with its resolution and multiple scattering */
    Curve view_curve; /* see View.measure; dropped when the view changes */

    struct Core *core; /* private */
};

/* A feature's state, for the functions that it offers to others. */
void *explorer_state(const Explorer *explorer, const Feature *feature);

/* Whether the view of that name is the one on screen. */
bool explorer_shows(const Explorer *explorer, const char *view);
void explorer_draw_view(Explorer *explorer, Grid *grid, Rect rect);

/* ---- The sample and its curve ---- */

/* The live curve's points, resolution and multiple scattering. Its x lasts until q changes. */
Measurement explorer_measurement(Explorer *explorer);

/* False where the selected row is a Control. */
bool explorer_selected(const Explorer *explorer, Slot *slot);

/* catalogue_compose, except that a model named by path is refused in a lesson, and makes a saved
 * state ask first. */
const Composite *explorer_compose(Explorer *explorer, const char *expression, Error *error);

/* Asks the view's `measure` again. */
void explorer_refresh(Explorer *explorer);

/* Changes made to the setup outside a command (by a fit or an animation) record no undo step. Call
 * this before the first of them, and one undo takes them all back. */
void explorer_checkpoint(Explorer *explorer);

/* The factor from a unit as a Parameter spells it to the one on screen, which goes in `shown`. */
double explorer_unit(const Explorer *explorer, const char *unit, Pretty *shown);

/* Any other work goes to Explorer.worker as a Job. Its `finish` gets the explorer as context, and
 * the screen is drawn again afterwards. */

/* ---- Commands ---- */

/* Runs one line. Blank lines and those that start with # do nothing. The stricter of `origin` and
 * that of a command which is running applies. */
bool explorer_command(Explorer *explorer, Origin origin, const char *line, Error *error);
PRINTF_LIKE(3, 4) bool explorer_commandf(Explorer *explorer, Error *error, const char *format, ...);

/* Writes a word so that it is read back as one argument, whatever it holds. */
void command_quote(FILE *out, const char *word);

/* Likewise a model expression, with the whole path of each model file. */
void command_quote_model(FILE *out, const Composite *composite);
/* For "[on|off]": no argument toggles. */
bool command_switch(const Arguments *arguments, bool *value, Error *error);

/* Whether a file has the name of a saved state. */
bool state_is_file(const char *path);
/* The whole state as the text of a saved state, which the caller frees; NULL without memory. */
char *explorer_snapshot(Explorer *explorer);
/* Resets everything and runs such a text. If a line fails, the state is as it was. */
bool explorer_restore(Explorer *explorer, Origin origin, const char *text, Error *error);

/* The key that now runs exactly this line, or "" if none does: for hints inside a view. */
const char *explorer_key(const Explorer *explorer, const char *line);

/* ---- Talking to the user ---- */

/* In the bottom row, until the next key. A long message takes more rows. */
PRINTF_LIKE(2, 3) void explorer_say(Explorer *explorer, const char *format, ...);
PRINTF_LIKE(2, 3) void explorer_warn(Explorer *explorer, const char *format, ...);
/* Shows the first line, and keeps the whole text for the `log` command. */
void explorer_fail(Explorer *explorer, const Error *error);

/* Opens the prompt with `text` typed. */
void explorer_prompt(Explorer *explorer, const char *text);

/* A scrollable page over the panes. The text is copied, and wrapped. */
void explorer_show(Explorer *explorer, const char *title, const char *text);
/* The same for text that has just been written, which this closes. */
bool explorer_show_writing(Explorer *explorer, const char *title, Writing *writing, Error *error);

typedef struct {
    const char *label, *about; /* `about` may be NULL */
    const char *command;       /* runs, as the user's, if this one is chosen; may be NULL */
} Choice;

/* A menu, which narrows as one types. `question` may be NULL. All strings are copied. */
void explorer_choose(Explorer *explorer, const char *title, const char *question,
                     const Choice *choices, size_t count);

/* A file beside the user may well be their measurement. If `path` is one, this asks whether to run
 * `command` on it, and gives true. */
bool explorer_asks_to_replace(Explorer *explorer, const char *title, const char *command,
                              const char *path);
/* Offers text to the terminal's clipboard, by OSC 52. */
void explorer_copy(Explorer *explorer, const char *text);

/* ---- Time and files ---- */

/* Calls the feature's `wake` once, after that many seconds; a negative time calls it off. */
void explorer_wake_in(Explorer *explorer, const Feature *feature, double seconds);

typedef void FileChanged(Explorer *explorer, void *owner, const char *path);

/* Calls `changed` after the file has been rewritten or replaced, until explorer_unwatch. */
void explorer_watch(Explorer *explorer, void *owner, const char *path, FileChanged *changed);
/* Ends all of that owner's watches. */
void explorer_unwatch(Explorer *explorer, const void *owner);
