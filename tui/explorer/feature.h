/* How a part of the explorer is added. A file tui/features/NAME.c, or a folder tui/features/NAME/,
 * defines `const Feature NAME_feature`; the build lists them all. Every member may be left out.
 * All callbacks run on the screen's thread, must return at once, and get the feature's own state.
 * explorer.h has what they may use. */
#pragma once

#include "compute/instrument/instrument.h"
#include "tui/plot/grid.h"

typedef struct Explorer Explorer;

/* ---- Commands: one table for keys, the prompt, help, configuration, states and lessons ---- */

enum { COMMAND_LINE_MAX = 8192, WORDS_MAX = 64 };

typedef struct {
    const char *text; /* all that follows the command's name, trimmed */
    size_t count;
    /* Split at spaces, then NULL. "..." and '...' keep spaces; \ escapes, except inside '...'. */
    const char *words[WORDS_MAX + 1];
} Arguments;

typedef struct {
    const Arguments *before; /* the words before the one being completed */
    const char *start;       /* what has been typed of it */
    size_t count;
    char **matches;
    bool files; /* set this to complete file names instead */
} Completion;

/* Keeps a copy of the candidate if it fits what has been typed. */
void completion_offer(Completion *completion, const char *candidate);

typedef void Completer(Explorer *explorer, void *state, Completion *completion);
Completer complete_files, complete_slots, complete_models;

enum {
    /* Writes a file, starts a program or changes the program's own set-up: refused in lessons and
     * saved states. A command that names a model needs no flag if it uses explorer_compose. */
    COMMAND_TRUSTED = 1,
    /* Its last argument is the rest of the line, spaces and all, such as a formula or a file. */
    COMMAND_REST = 2,
};

/* One that fails should change nothing; the explorer puts Explorer.setup back itself. */
typedef bool Handler(Explorer *explorer, void *state, const Arguments *arguments, Error *error);

typedef struct {
    const char *name;
    /* Gives the number of arguments that are checked for: "NAME VALUE", "[FILE]", "NAME...".
     * A word such as "on|off" is also completed. NULL for none. */
    const char *usage;
    const char *help; /* under 50 columns, such as "Pin the curve" */
    Handler *run;
    Completer *complete;
    unsigned flags;
} Command;

typedef struct {
    /* One character, or Up Down Left Right PgUp PgDn Home End Enter Tab Esc Space Backspace Delete
     * F1...F12, Shift-Tab, Ctrl-A..., or an arrow after Shift- or Ctrl-. */
    const char *key;
    const char *command; /* a whole line. "prompt TEXT" opens the prompt with TEXT typed */
    /* NULL: everywhere. Or the name of a view, or of a feature while it is `modal`; these win. */
    const char *scope;
    const char *hint; /* a word for the bottom row; give one only to the few keys that matter */
    const char *help; /* NULL takes the command's */
} Binding;

/* ---- What is drawn ---- */

typedef enum { MOUSE_PRESS, MOUSE_DRAG, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN } MouseAction;

typedef struct {
    MouseAction action;
    int x, y; /* in the grid */
} Mouse;

/* What fills the large pane. The command `view NAME` shows it; bind a key to that. */
typedef struct View View;
struct View {
    const char *name;  /* such as "kratky" */
    const char *title; /* for the border and the list of views */
    const char *help;
    int order; /* in the list of views; the lowest is shown first. Digit keys have 10, 20, ... */
    /* `rect` is the inside of the pane, cleared. */
    void (*draw)(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect);
    /* For a view that is not drawn from I(q): says what to compute, which then arrives in
     * Explorer.view_curve while Explorer.curve follows behind. `measurement` starts as
     * explorer_measurement gives it, and the arrays are copied. Asked whenever the setup, the
     * method or the size changes, and after explorer_refresh. False computes nothing. */
    bool (*measure)(Explorer *explorer, void *state, const View *view, Measurement *measurement);
    /* Runs when `view NAME` is given while it is showing: for a view with several forms. */
    void (*again)(Explorer *explorer, void *state, const View *view);
    /* Replaces `title` in the border, if it is there. */
    void (*caption)(Explorer *explorer, void *state, const View *view, char *text, size_t size);
    void (*mouse)(Explorer *explorer, void *state, const View *view, Mouse mouse);
    const void *detail; /* the feature's own, for views that share callbacks */
};

typedef enum {
    STRIP_TOP,    /* across the screen, above both panes */
    STRIP_ABOVE,  /* in the large pane, above the view and as wide as it */
    STRIP_BELOW,  /* likewise below it; drawn after the view */
    STRIP_BOTTOM, /* across the screen, above the status line */
} StripPlace;

typedef struct {
    StripPlace place;
    int order; /* the lowest is nearest the view, and is given its rows first */
    /* The rows it wants now, or 0. It gets no more than `room`. */
    int (*height)(Explorer *explorer, void *state, int width, int room);
    void (*draw)(Explorer *explorer, void *state, Grid *grid, Rect rect);
} Strip;

/* An adjustable number in the parameter pane that is not one of the sample's. Keys, the mouse and
 * `set NAME VALUE` all change it by running the command "NAME VALUE", which the feature has. */
typedef struct {
    const char *name;
    const char *unit; /* as a Parameter spells it, or "%" */
    const char *about;
    double value, initial, lower, upper;
    double step;  /* added by one key press; 0 steps by ratio */
    double least; /* with ratios: the first value above zero */
} Control;

enum { CONTROLS_MAX = 8 }; /* of one feature */

/* ---- The feature ---- */

enum {
    CHANGED_MODEL = 1,       /* the composite: slots mean something else now */
    CHANGED_SAMPLE = 2,      /* any value, or the model */
    CHANGED_MEASUREMENT = 4, /* the rest of Explorer.setup */
    CHANGED_METHOD = 8,
    CHANGED_VIEW = 16,
    CHANGED_SELECTION = 32,
    CHANGED_SIZE = 64,   /* of Explorer.view_rect */
    CHANGED_CURVE = 128, /* Explorer.curve or view_curve has arrived, or failed */
    CHANGED_UNITS = 256,
};

typedef struct {
    const char *name;
    const char *title; /* its heading in help; features with the same title share it */
    size_t state_size; /* the state starts zeroed, and never moves */

    /* Each of these ends with a row of zeros. */
    const Command *commands;
    const Binding *bindings;
    const View *views;
    const Strip *strips;

    /* Before any command: sets defaults. */
    void (*create)(Explorer *explorer, void *state);
    /* After the configuration, the model and the first screen: acts on Explorer.options. Failing
     * ends the program with that message. */
    bool (*start)(Explorer *explorer, void *state, Error *error);
    void (*destroy)(Explorer *explorer, void *state);

    /* Once for each batch of keys and results, before drawing, with the CHANGED_ bits, which may be
     * none. The first call has them all. Request curves and jobs here. */
    void (*update)(Explorer *explorer, void *state, unsigned changed);
    /* When the time given to explorer_wake_in has come. */
    void (*wake)(Explorer *explorer, void *state);
    /* Ctrl-C or Esc: stops an animation, leaves a mode. True if there was something to stop. */
    bool (*cancel)(Explorer *explorer, void *state);
    /* Whether the bindings whose scope is this feature's name apply now. */
    bool (*modal)(Explorer *explorer, void *state);
    /* After each command that the user ran with success, by key or prompt. */
    void (*ran)(Explorer *explorer, void *state, const char *line);

    /* Writes the controls to show now, and gives their number. */
    size_t (*controls)(Explorer *explorer, void *state, Control controls[CONTROLS_MAX]);
    /* One character to show before a slot's name, or 0. It may add a line about it to `note`. */
    wchar_t (*mark)(Explorer *explorer, void *state, Slot slot, char *note, size_t size);

    /* Writes lines of commands that bring its state back after `reset` (see command_quote). The
     * model, its values, q, the method, the units and the view are written for it, before. */
    void (*save)(Explorer *explorer, void *state, FILE *out);
    /* Before a state is opened: drops what `save` would write. */
    void (*reset)(Explorer *explorer, void *state);

    /* What it adds to the curve views: see tui/views. */
    const struct Overlay *overlay;
} Feature;

/* Sorted by name, then NULL. */
extern const Feature *const features[];
