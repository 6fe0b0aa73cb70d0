/* The rows of the parameter pane: which there are, how they read, and how they are changed. */
#pragma once

#include "tui/explorer/event.h"
#include "tui/explorer/explorer.h"
#include "tui/explorer/steps.h"

enum { ROWS_MAX = 5 * PARAMETERS_MAX + 64 };

/* A row's name, which outlives a change of model. */
typedef struct {
    char name[SLOT_NAME_SIZE];
} RowId;

typedef struct {
    RowId id;
    bool is_control;
    Slot slot;
    Control control;
} Row;

typedef struct {
    RowId selected;
    RowId unfolded; /* the parameter whose distribution shows all its rows */
    bool magnetic;  /* the magnetic rows show */
    bool hidden;

    size_t count, at; /* as rows_list last found them */
    const Composite *listed;
    Row rows[ROWS_MAX];

    int top; /* as last drawn */
    Rect list, sliders[ROWS_MAX];
    Rect dragged; /* the slider that the mouse holds */
} Pane;

/* Brings Pane.rows up to date, and gives the selected one. */
const Row *rows_list(Explorer *explorer);

/* The features' control of that name, if it shows. */
bool control_find(Explorer *explorer, const char *name, Control *control);

double row_value(const Explorer *explorer, const Row *row);
Steps row_steps(const Explorer *explorer, const Row *row);
bool row_put(Explorer *explorer, const Row *row, double value, Error *error);

/* The names of its values, from 0; NULL for a row that is a number. */
const char *const *row_choices(const Explorer *explorer, const Row *row, size_t *count);

/* The factor from its value to the number on screen, whose unit goes in `unit`. */
double row_unit(const Explorer *explorer, const Row *row, Pretty *unit);

/* The whole pane, in a box; and the selected row alone. */
void pane_draw(Explorer *explorer, Grid *grid, Rect rect);
void pane_draw_line(Explorer *explorer, Grid *grid, Rect line);
/* False if the pointer is elsewhere. */
bool pane_mouse(Explorer *explorer, Mouse mouse);
