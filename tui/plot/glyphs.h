/* Text on its way to a screen. All strings are UTF-8 whatever the locale, and may hold any bytes:
 * control characters and invalid sequences show as a replacement mark. Write "Å⁻¹", "χ²" or "←→"
 * freely; in ASCII mode they become "1/A", "chi^2" and "<>", which may change the width. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <wchar.h>

/* Whether the locale (after setlocale(LC_CTYPE, "")) is not UTF-8. */
bool glyphs_need_ascii(void);

/* Reads text as printable characters. Start from {.text = text, .ascii = ascii}. */
typedef struct {
    const char *text;
    bool ascii;
    const char *pending; /* the rest of an ASCII spelling */
    bool raised;         /* inside a run of superscripts */
} GlyphReader;

/* The next character and its width, 1 or 2; 0 at the end. */
wchar_t glyphs_next(GlyphReader *reader, int *width);

/* The character itself if it is printable and one column wide, else one that is. In ASCII mode,
 * the first letter of its spelling. */
wchar_t glyphs_narrow(wchar_t glyph, bool ascii);

/* In columns. */
int glyphs_width(const char *text, bool ascii);

/* Breaks text into lines of at most `width` columns, at spaces and newlines. Gives the length in
 * bytes of the first line, and in `rest` the start of the next (an empty string after the last). */
size_t glyphs_line(const char *text, int width, bool ascii, const char **rest);

/* Writes one printable character as UTF-8. */
void glyphs_put(FILE *out, wchar_t glyph);

/* Writes text that may quote a user's bytes, safely for stderr or any terminal. Keeps newlines. */
void glyphs_print(FILE *out, const char *text, bool ascii);

/* The same on one line, as a string that the caller frees; NULL without memory. */
char *glyphs_clean(const char *text, bool ascii);

/* Returned by value, so `pretty_number(x, 4).text` can be an argument of printf. */
typedef struct {
    char text[48];
} Pretty;

/* At most `digits` significant digits, without trailing zeros: 46.48, 0.001, 7.314e-6, ∞. NaN is
 * a dash. */
Pretty pretty_number(double value, int digits);

/* 10⁻³, or 1e-3. */
Pretty pretty_power(int exponent, bool ascii);

/* A unit as model tables write it ("Ang", "1/cm", "1e-6/Ang^2", "degrees") as it is read: "Å",
 * "cm⁻¹", "10⁻⁶ Å⁻²", "°". */
Pretty pretty_unit(const char *unit);
