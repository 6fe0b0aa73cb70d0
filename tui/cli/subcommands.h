/* The subcommands. Each writes its result to stdout. */
#pragma once

#include "tui/cli/options.h"

typedef bool Action(const Options *options, Error *error);

Action eval_main, plot_main, bench_main, compare_main, fit_main, data_main;
Action models_main, describe_main, devices_main, lessons_main;

typedef struct {
    Syntax syntax;
    const char *usage; /* what follows the name */
    const char *about;
    const char *example;
    Action *action; /* NULL for the explorer */
} Subcommand;

/* The explorer first; the last row's name is NULL. */
extern const Subcommand subcommands[];

/* The explorer, if no other has that name. */
const Subcommand *subcommands_find(const char *name);

/* The whole program, given the words after its name. Gives the exit status. */
int subcommands_run(size_t count, const char *const *words);

void subcommands_help(const Subcommand *subcommand);
void subcommands_complete(size_t count, const char *const *words);
