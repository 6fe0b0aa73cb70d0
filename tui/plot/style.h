/* Code asks for roles; the theme (theme.h) decides what they look like. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CURVE_ROLES = 6, DATA_ROLES = 3 };

typedef enum {
    ROLE_TEXT,
    ROLE_DIM,      /* units, explanations, hints */
    ROLE_FRAME,    /* boxes and slider tracks */
    ROLE_TITLE,    /* names in borders, headings */
    ROLE_ACCENT,   /* focus, slider knobs, matches */
    ROLE_SELECTED, /* the selected row; shows without colour too */
    ROLE_VALUE,    /* numbers to be read */
    ROLE_CHANGED,  /* a value that is not the default */
    ROLE_KEY,      /* the name of a key in a hint */
    ROLE_STATUS,
    ROLE_GOOD,
    ROLE_WARNING,
    ROLE_ERROR,
    ROLE_AXIS,
    ROLE_LABEL, /* ticks' and axes' labels */
    ROLE_CURSOR,
    ROLE_MARK,  /* guides: a zero line, a fitted line, a match point */
    ROLE_STALE, /* a curve that no longer matches the values */
    ROLE_CURVE, /* the live curve */
    ROLE_CURVE_1,
    ROLE_DATA_1 = ROLE_CURVE_1 + CURVE_ROLES,
    ROLE_COUNT = ROLE_DATA_1 + DATA_ROLES,
} Role;

/* The colour of the n-th other curve, or data set, from 0. They repeat. */
static inline Role role_curve(size_t n)
{
    return (Role)(ROLE_CURVE_1 + n % CURVE_ROLES);
}

static inline Role role_data(size_t n)
{
    return (Role)(ROLE_DATA_1 + n % DATA_ROLES);
}

enum { STYLE_BOLD = 1, STYLE_DIM = 2, STYLE_REVERSE = 4, STYLE_UNDERLINE = 8 };

/* COLOUR_NONE, or COLOUR_RGB(0xrrggbb). */
typedef uint32_t Colour;
#define COLOUR_NONE ((Colour)0)
#define COLOUR_RGB(hex) ((Colour)(0x1000000U | (uint32_t)(hex)))

typedef struct {
    Role role;
    unsigned attributes; /* added to the role's own */
    Colour fore, back;   /* in place of the role's own, unless COLOUR_NONE */
} Style;

#define STYLE(of) ((Style){.role = (of)})
#define STYLE_WITH(of, more) ((Style){.role = (of), .attributes = (more)})
