/* From a theme's paints to what a terminal can show. */
#include <stdlib.h>

#include "tui/plot/theme.h"

enum { DIRECT_COLOURS = 1 << 24, BRIGHT = 8 };

/* xterm's palette. */
static const int basic_rgb[16] = {0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd,
                                  0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
                                  0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};

int theme_colours(const Theme *theme, int colours)
{
    const char *refusal = getenv("NO_COLOR");
    if (theme->mono || (refusal && *refusal) || colours < 8)
        return 0;
    if (colours >= DIRECT_COLOURS)
        return DIRECT_COLOURS;
    return colours >= 256 ? 256 : colours >= 16 ? 16 : 8;
}

bool theme_shows_rgb(const Theme *theme, int colours)
{
    return theme_colours(theme, colours) >= 256;
}

static int channel(int rgb, int n)
{
    return rgb >> (8 * n) & 0xff;
}

static int distance(int a, int b)
{
    int sum = 0;
    for (int n = 0; n < 3; n++)
        sum += (channel(a, n) - channel(b, n)) * (channel(a, n) - channel(b, n));
    return sum;
}

/* The nearer of the 6 × 6 × 6 cube, whose levels are uneven, and the 24 greys. */
static int nearest_of_256(int rgb)
{
    int index = 0, cube = 0, sum = 0;
    for (int n = 2; n >= 0; n--) {
        const int value = channel(rgb, n);
        const int level = value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
        index = 6 * index + level;
        cube = cube << 8 | (level ? 55 + 40 * level : 0);
        sum += value;
    }
    const int grey = sum / 3 > 238 ? 23 : sum / 3 < 8 ? 0 : (sum / 3 - 3) / 10;
    return distance(rgb, (8 + 10 * grey) * 0x010101) < distance(rgb, cube) ? 232 + grey
                                                                           : 16 + index;
}

static int nearest_basic(int rgb, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (distance(rgb, basic_rgb[i]) < distance(rgb, basic_rgb[best]))
            best = i;
    return best;
}

static int number_of(Colour colour, int colours)
{
    const int rgb = (int)(colour & 0xffffff);
    if (colour == COLOUR_NONE)
        return -1;
    /* With direct colour, the lowest numbers still mean the palette. */
    if (colours == DIRECT_COLOURS)
        return rgb < 256 ? rgb | 0x010000 : rgb;
    return colours == 256 ? nearest_of_256(rgb) : nearest_basic(rgb, colours);
}

Colour paint_colour(const Paint *paint)
{
    return paint->fore || paint->basic < 0 ? paint->fore : COLOUR_RGB(basic_rgb[paint->basic]);
}

static void use_basic(Ink *ink, int basic, int colours)
{
    ink->fore = basic;
    if (colours == 8 && basic >= BRIGHT) {
        ink->fore = basic == BRIGHT ? -1 : basic - BRIGHT;
        ink->attributes |= basic == BRIGHT ? STYLE_DIM : STYLE_BOLD;
    }
}

Ink theme_ink(const Theme *theme, Style style, int colours)
{
    const Paint *paint = &theme->paints[style.tone];
    /* Few colours have no tint to put behind a row, so it looks as it does without colour. */
    const bool plain = colours == 0 || (colours < 256 && paint->back);
    Ink ink = {-1, -1, style.attributes | (plain ? paint->plain : paint->attributes)};
    if (colours == 0)
        return ink;
    const Colour back = plain || !paint->back ? theme->background : paint->back;
    ink.back = number_of(style.back ? style.back : back, colours);
    if (plain || (!paint->fore && paint->basic < 0))
        paint = &theme->paints[TONE_TEXT];
    if (style.fore)
        ink.fore = number_of(style.fore, colours);
    else if (paint->basic >= 0 && colours <= (paint->fore ? 16 : 256))
        use_basic(&ink, paint->basic, colours);
    else
        ink.fore = number_of(paint_colour(paint), colours);
    return ink;
}
