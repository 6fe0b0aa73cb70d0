/* What the files of this folder share. Features use explorer.h instead. */
#pragma once

#include <limits.h>

#include "tui/explorer/drive.h"
#include "tui/explorer/rows.h"

enum { FEATURES_MAX = 64, VIEWS_MAX = 48, MESSAGE_SIZE = 600, SCOPE_SIZE = 32 };

/* A feature in a running explorer. */
typedef struct {
    const Feature *feature;
    void *state;
    double wake_at; /* 0 for never */
} Member;

typedef struct {
    const View *view;
    void *state;
} ViewEntry;

/* A live key binding. */
typedef struct Shortcut {
    Key key;
    char name[KEY_NAME_SIZE];
    char scope[SCOPE_SIZE]; /* empty for everywhere */
    char *command;
    const char *hint, *help;
    const Feature *feature; /* NULL for the user's own */
    struct Shortcut *next;
} Shortcut;

/* Something that covers the panes and takes the keys: the picker, a menu, a page. It is the first
 * member of its own struct. */
typedef struct Panel Panel;
struct Panel {
    void (*draw)(Explorer *explorer, Panel *panel, Grid *grid, Rect rect);
    /* False passes the key on, if it is one of those that work everywhere. */
    bool (*handle)(Explorer *explorer, Panel *panel, Event event);
    void (*release)(Panel *panel);
    const char *const *hints; /* keys and words by turns, then NULL */
    bool stays;               /* under a panel that is opened later */
    Panel *under;
};

typedef struct History History;
typedef struct Watched Watched;

typedef struct {
    Setup setup;
    Method method;
    const View *view;
    RowId row;
    bool nanometres;
} Seen;

typedef struct Core {
    size_t member_count, view_count;
    Member members[FEATURES_MAX];
    ViewEntry views[VIEWS_MAX]; /* in their order */
    Shortcut *shortcuts;
    Requests requests;

    bool chosen;      /* a model has been; until then the picker shows and nothing is computed */
    bool started;     /* features have had `start` */
    Seen seen;        /* as the features last heard of it */
    unsigned changed; /* CHANGED_ bits that comparing with `seen` does not show */
    bool remeasure, redraw;

    Scan q; /* the live curve's points */
    bool view_measures;
    Axis view_axis;
    uint64_t view_points; /* a hash of what the view last asked for */
    struct CurveWork *curves;
    double progress_at; /* when to draw the progress of a long job; 0 while idle */
    bool shows_progress;

    int depth; /* of commands within commands */
    History *history;
    bool trust_files;              /* the user has agreed to the state that is being opened */
    char refused[EXPRESSION_SIZE]; /* the model that such a state needs agreement for */

    Pane pane;
    Panel *panel;
    Caret caret;
    bool dragging_view;
    Rect tabs[VIEWS_MAX]; /* where each view's name is in the border */
    char message[MESSAGE_SIZE];
    Tone message_tone;
    bool message_seen;
    Error log;   /* the last error */
    Error fault; /* why the model's file cannot be read again */

    int inotify;
    Watched *watched;
    double look_at; /* when to look at the watched files; 0 for never */
} Core;

#define EACH_MEMBER(member, core)                                                                  \
    for (Member * (member) = (core)->members; (member) < (core)->members + (core)->member_count;   \
         (member)++)

extern const Feature parameters_feature, models_feature, viewing_feature, method_feature,
    states_feature, general_feature;

/* update.c */
size_t view_index(const Explorer *explorer);
void *view_state(const Explorer *explorer);
/* The curve that the user is looking at. */
const Curve *front_curve(const Explorer *explorer);
/* q_min, q_max and q_count, from what the user typed. */
bool setup_take_q(Setup *setup, const Scan *scan, Error *error);

/* curve.c */
/* Marks curves stale as their time comes, and says whether any was. */
bool curves_age(Explorer *explorer, double now);
double curves_deadline(const Explorer *explorer);
/* The method that gave the curve's last good result; NULL if there is none. */
const Method *curve_method(const Curve *curve);

/* history.c */
bool measuring_equal(const Setup *a, const Setup *b); /* all but the sample */
/* Records `before` as an undo step. Changes of the same `gesture` (may be NULL) that follow each
 * other quickly, as those of a held key do, make one step. */
void history_record(Explorer *explorer, const Setup *before, const char *gesture);
/* Undoes, or redoes. False at the end. */
bool history_move(Explorer *explorer, bool back);
/* Counts the moves, so that they are not recorded as changes. */
unsigned long history_moves(const Explorer *explorer);
void history_free(Explorer *explorer);

/* command.c */
const Command *command_find(const Explorer *explorer, const char *name, void **state);
/* The command that a line starts with, or NULL. */
const Command *command_of_line(const Explorer *explorer, const char *line);
/* Runs a line that the user typed or pressed a key for, and shows any error. */
void command_from_user(Explorer *explorer, const char *line, const char *gesture);
/* Makes several commands one change: `work` runs with that origin, the sample's rules are checked
 * at the end, and the setup is put back if either fails. */
typedef bool Work(Explorer *explorer, const char *text, Error *error);
bool command_transact(Explorer *explorer, Origin origin, Work *work, const char *text,
                      Error *error);

/* completion.c */
/* Finds what may follow in `line`, which ends at the cursor. Gives the offset of the word that a
 * match replaces. The matches are sorted; free them with completion_free. */
size_t completion_find(Explorer *explorer, const char *line, Completion *completion);
void completion_free(Completion *completion);
Completer complete_commands;

/* shortcuts.c */
bool shortcuts_create(Explorer *explorer, Error *error);
void shortcuts_free(Explorer *explorer);
/* Replaces what the key did in that scope; a NULL command only removes it. */
bool shortcut_bind(Explorer *explorer, Key key, const char *scope, const char *command,
                   Error *error);
const Shortcut *shortcut_find(Explorer *explorer, Key key);

/* prompt.c */
bool prompt_is_open(void);
/* Asks for a value in the unit `shown`, and runs "set NAME VALUE" with `suffix` after a bare
 * number. Either may be "". */
void prompt_for_value(Explorer *explorer, const char *name, const char *shown, const char *suffix);
void prompt_handle(Explorer *explorer, Event event);
/* Draws the line in `row`, and any completions just above `above`. */
void prompt_draw(Explorer *explorer, Grid *grid, Rect row, Rect above);
void prompt_finish(void);

/* panel.c */
/* Chooses the list row that a mouse press is on, if any. */
bool event_row(Event event, Rect list, int top, int count, int *row);
void panel_open(Explorer *explorer, Panel *panel);
void panel_close(Explorer *explorer);
/* How far a key or the wheel moves through a list that shows `page` lines; 0 if it does not. */
int event_scroll(Event event, int page);

/* The first line to show, as near to `top` as keeps line `at` in sight. */
int scroll_to(int top, int at, int count, int height);
/* A thumb on the right-hand edge of the box whose inside is `inside`. */
void draw_scroll_bar(Grid *grid, Rect inside, int top, int count);

/* status.c */
void status_draw(Explorer *explorer, Grid *grid, Rect row);
void hints_draw(Explorer *explorer, Grid *grid, Rect row);
/* A key and what it does, if there is a key and both fit. Cuts what it used off `line`. */
void hint_draw(Grid *grid, Rect *line, const char *key, const char *word);

/* page.c */
enum { PAGE_WIDTH = 76 }; /* of a page's text at 80 columns */
/* In a page that is `marked`, "# " starts a heading, and a tab parts a term from its meaning. */
void page_open(Explorer *explorer, const char *title, const char *text, bool marked);

/* menu.c */
/* Edits the text that narrows a list, and says whether it changed. */
bool filter_handle(char *filter, size_t size, Event event);
void filter_draw(Explorer *explorer, Grid *grid, Rect row, const char *filter);
/* Draws a name with the filter's match marked. */
void filter_draw_match(Grid *grid, Rect row, Style style, const char *name, const char *filter);
/* Moves the open menu's selection to the choice of that index. */
void menu_select(Explorer *explorer, size_t index);

/* picker.c */
typedef enum { PICK_MODEL, PICK_STRUCTURE, PICK_COMPONENT } Picking;
void picker_open(Explorer *explorer, Picking picking);

/* help.c */
void help_open(Explorer *explorer);

/* models.c */
/* The component that the selected row belongs to, or the first. */
size_t selected_component(const Explorer *explorer);
/* Ends the start-up picker's hold on computing. */
void model_chosen(Explorer *explorer);
/* Reads the model's files again, keeping the values. A failure goes to Core.fault. */
void model_reload(Explorer *explorer);

/* script.c */

enum { SCRIPT_BYTES_MAX = 4 << 20 };
/* Whether to go on after a line has failed. */
typedef bool Forgive(Explorer *explorer, const char *line, const Error *error);
/* Runs each line with the present origin. `forgive` may be NULL. */
bool script_run(Explorer *explorer, const char *text, Forgive *forgive, Error *error);
Handler script_source;
/* Runs the user's configuration file, and warns of what is wrong in it. */
void configuration_read(Explorer *explorer);

/* states.c */

/* Where the state goes if a signal or a crash ends the program. False if the user has no home. */
bool state_interrupted_path(char path[PATH_MAX]);

/* watch.c */
/* Says whether any file had changed. */
bool watches_look(Explorer *explorer, double now);
void watches_free(Explorer *explorer);
