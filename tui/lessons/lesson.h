/* Lesson files: narration and commands, in steps. docs/teaching.md has the format. */
#pragma once

#include <stdio.h>

#include "compute/base/error.h"
#include "compute/base/files.h"

enum {
    LESSON_STEPS_MAX = 200,
    LESSON_BYTES_MAX = 1 << 20,

    LESSONS_MAX = 128
};

#define LESSON_HEADER "# sascope lesson "
#define LESSON_SUFFIX ".lesson"
enum { LESSON_VERSION = 1 };

typedef struct {
    const char *heading;
    size_t first_line, end_line; /* from 0 */
    size_t replay_from;          /* the line of the last `:fresh` up to here, or 0 */
} LessonStep;

typedef struct {
    const char *title;
    size_t step_count;
    LessonStep steps[LESSON_STEPS_MAX];
    size_t line_count;
    char **lines; /* trimmed, in `text` */
    char *text;
} Lesson;

Lesson *lesson_parse(const char *text, Error *error);

/* A path if it has a '/' or the suffix; else one in the user's folder, or a built-in one. */
Lesson *lesson_open(const char *name, Error *error);
void lesson_free(Lesson *lesson);

/* The built-in lessons in their order of teaching, then the user's. Gives how many. */
size_t lesson_names(char names[LESSONS_MAX][USER_NAME_SIZE]);

/* The commands that lead from a fresh explorer to a step, each on its own line number. The caller
 * frees these two. */
char *lesson_commands(const Lesson *lesson, size_t step);
/* With the braces around numbers kept or taken out. */
char *lesson_narration(const Lesson *lesson, size_t step, bool braces);

/* For `sascope lesson`. */
void lesson_list(FILE *out, bool ascii);
