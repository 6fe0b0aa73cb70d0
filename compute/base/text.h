/* Small string helpers. */
#pragma once

#include "compute/base/error.h"

/* Removes white space from both ends, in place. */
char *text_trim(char *text);

/* Copies as much as fits, and says whether all of it did. */
bool text_copy(char *to, size_t size, const char *from);

bool text_starts(const char *text, const char *start);
bool text_ends(const char *text, const char *end);

/* Past the UTF-8 byte-order mark that some editors write, if there is one. */
const char *text_skip_mark(const char *text);

/* Finds the candidate nearest to a misspelt word: start from {.word = word}, offer each. */
typedef struct {
    const char *word;
    const char *best; /* NULL while no candidate is near enough to be worth naming */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);

/* Fails with "unknown WHAT 'word'; did you mean best?", or with `hint` where none is near. */
bool nearest_fail(const Nearest *nearest, const char *what, const char *hint, Error *error);
