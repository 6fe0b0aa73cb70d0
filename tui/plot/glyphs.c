#include "tui/plot/glyphs.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/base/writing.h"

enum { REPLACEMENT = 0xfffd };

typedef struct {
    const char *from, *to;
} Spelling;

/* The first that matches wins, so units come before their letters. */
static const Spelling spellings[] = {
    {"Å⁻¹", "1/A"}, {"cm⁻¹", "1/cm"}, {"nm⁻¹", "1/nm"}, {"10⁻", "1e-"},  {"→0", "->0"},
    {"Å", "A"},     {"°", "deg"},     {"±", "+-"},      {"×", "x"},      {"·", "."},
    {"−", "-"},     {"–", "-"},       {"—", "-"},       {"…", "..."},    {"∞", "inf"},
    {"≈", "~"},     {"≤", "<="},      {"≥", ">="},      {"≠", "!="},     {"√", "sqrt "},
    {"∂", "d"},     {"∫", "int "},    {"∝", "~"},       {"⟨", "<"},      {"⟩", ">"},
    {"½", "1/2"},   {"α", "alpha"},   {"β", "beta"},    {"γ", "gamma"},  {"δ", "delta"},
    {"Δ", "d"},     {"η", "eta"},     {"θ", "theta"},   {"λ", "lambda"}, {"μ", "u"},
    {"µ", "u"},     {"ν", "nu"},      {"ξ", "xi"},      {"π", "pi"},     {"ρ", "rho"},
    {"σ", "sigma"}, {"Σ", "sum"},     {"τ", "tau"},     {"φ", "phi"},    {"χ", "chi"},
    {"ψ", "psi"},   {"←", "<"},       {"→", ">"},       {"↑", "^"},      {"↓", "v"},
    {"↔", "<>"},    {"↵", "Enter"},   {"⏎", "Enter"},   {"▶", ">"},      {"▸", ">"},
    {"◀", "<"},     {"◂", "<"},       {"▲", "^"},       {"▴", "^"},      {"▼", "v"},
    {"▾", "v"},     {"›", ">"},       {"‹", "<"},       {"●", "o"},      {"○", "o"},
    {"•", "*"},     {"◆", "*"},       {"◇", "o"},       {"■", "#"},      {"□", "o"},
    {"█", "#"},     {"▓", "#"},       {"▒", ":"},       {"░", "."},      {"✓", "ok"},
    {"✗", "x"},     {"⚠", "!"},       {"─", "-"},       {"━", "="},      {"═", "="},
    {"┄", "-"},     {"╌", "-"},       {"│", "|"},       {"┃", "|"},      {"┊", ":"},
    {"╎", ":"},     {"╱", "/"},       {"╲", "\\"},      {"‘", "'"},      {"’", "'"},
    {"“", "\""},    {"”", "\""},      {"ä", "a"},       {"é", "e"},      {"è", "e"},
    {"ö", "o"},     {"ü", "u"},       {"₀", "0"},       {"₁", "1"},      {"₂", "2"},
    {"₃", "3"},     {"₄", "4"},       {"ₖ", "k"},       {"ᵏ", "^k"},
};

static const Spelling superscripts[] = {
    {"⁰", "0"}, {"¹", "1"}, {"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"},
    {"⁶", "6"}, {"⁷", "7"}, {"⁸", "8"}, {"⁹", "9"}, {"⁻", "-"}, {"⁺", "+"},
};
enum { SUPERSCRIPT_MINUS = 10 };

static locale_t utf8;

static void open_utf8(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Gives the locale to go back to. */
static locale_t use_utf8(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_utf8);
    return uselocale(utf8);
}

bool glyphs_need_ascii(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
}

/* Steps over one character, or one bad byte. The width may be 0. */
static wchar_t decode(const char **text, int *width)
{
    const locale_t before = use_utf8();
    mbstate_t state = {0};
    wchar_t glyph = 0;
    const size_t length = mbrtowc(&glyph, *text, strnlen(*text, MB_LEN_MAX), &state);
    const bool valid = length <= MB_LEN_MAX;
    *width = valid ? wcwidth(glyph) : -1;
    uselocale(before);
    *text += valid ? length : 1;
    if (*width >= 0)
        return glyph;
    *width = 1;
    return REPLACEMENT;
}

static const char *take_spelling(const Spelling *table, size_t count, const char **text)
{
    for (size_t i = 0; i < count; i++) {
        if (**text == table[i].from[0] && text_starts(*text, table[i].from)) {
            *text += strlen(table[i].from);
            return table[i].to;
        }
    }
    return NULL;
}

/* The first letter of the ASCII spelling of what comes next; 0 if there is none. */
static char spell(GlyphReader *reader)
{
    const char *to = take_spelling(superscripts, COUNT_OF(superscripts), &reader->text);
    if (to && !reader->raised) {
        reader->raised = true;
        reader->pending = to;
        return '^';
    }
    if (!to) {
        to = take_spelling(spellings, COUNT_OF(spellings), &reader->text);
        reader->raised = to && strcmp(to, "1e-") == 0;
    }
    if (!to)
        return 0;
    reader->pending = to + 1;
    return *to;
}

static wchar_t stand_in(wchar_t glyph)
{
    if (glyph >= 0x2500 && glyph < 0x2580)
        return '+'; /* corners and joints of boxes */
    if (glyph >= 0x2580 && glyph < 0x25a0)
        return '#'; /* blocks */
    if (glyph >= 0x2800 && glyph < 0x2900)
        return '.'; /* braille */
    return '?';
}

wchar_t glyphs_next(GlyphReader *reader, int *width)
{
    *width = 1;
    if (reader->pending && *reader->pending)
        return (unsigned char)*reader->pending++;
    for (unsigned char byte; (byte = (unsigned char)*reader->text);) {
        const wchar_t letter = reader->ascii ? (unsigned char)spell(reader) : 0;
        if (letter)
            return letter;
        reader->raised = false;
        if ((byte >= ' ' && byte < 0x7f) || byte == '\t' || byte == '\n') {
            reader->text++;
            return byte < ' ' ? ' ' : byte;
        }
        int columns;
        const wchar_t glyph = decode(&reader->text, &columns);
        if (columns > 0 && reader->ascii)
            return stand_in(glyph);
        if (columns > 0) {
            *width = columns;
            return glyph;
        }
    }
    return 0;
}

wchar_t glyphs_narrow(wchar_t glyph, bool ascii)
{
    if (glyph >= ' ' && glyph < 0x7f)
        return glyph;
    char text[MB_LEN_MAX] = "?";
    const locale_t before = use_utf8();
    int width = wcwidth(glyph);
    if (ascii && width == 1)
        snprintf(text, sizeof text, "%lc", (wint_t)glyph);
    uselocale(before);
    if (ascii)
        return glyphs_next(&(GlyphReader){.text = text, .ascii = true}, &width);
    return width == 1 ? glyph : REPLACEMENT;
}

int glyphs_width(const char *text, bool ascii)
{
    GlyphReader reader = {.text = text, .ascii = ascii};
    int total = 0;
    for (int width; glyphs_next(&reader, &width);)
        total += width;
    return total;
}

size_t glyphs_line(const char *text, int width, bool ascii, const char **rest)
{
    GlyphReader reader = {.text = text, .ascii = ascii};
    const char *space = NULL, *fits = text;
    for (int used = 0, columns;;) {
        if (!reader.pending || !*reader.pending) {
            if (used > width && fits > text)
                break;
            fits = reader.text;
            if (!*fits || *fits == '\n') {
                *rest = fits + (*fits == '\n');
                return (size_t)(fits - text);
            }
            if (*fits == ' ' && fits > text && fits[-1] != ' ')
                space = fits;
        }
        used += glyphs_next(&reader, &columns) ? columns : 0;
    }
    const char *end = space ? space : fits;
    *rest = end + strspn(end, " ");
    *rest += **rest == '\n';
    return (size_t)(end - text);
}

void glyphs_put(FILE *out, wchar_t glyph)
{
    if (glyph < 0x80) {
        fputc(glyph, out);
        return;
    }
    const locale_t before = use_utf8();
    fprintf(out, "%lc", (wint_t)glyph);
    uselocale(before);
}

static void print_text(FILE *out, const char *text, bool ascii, bool lines)
{
    GlyphReader reader = {.text = text, .ascii = ascii};
    int width;
    for (wchar_t glyph; (glyph = glyphs_next(&reader, &width));)
        glyphs_put(out, lines && glyph == ' ' && reader.text[-1] == '\n' ? '\n' : glyph);
}

void glyphs_print(FILE *out, const char *text, bool ascii)
{
    print_text(out, text, ascii, true);
}

char *glyphs_clean(const char *text, bool ascii)
{
    Writing writing;
    if (!writing_open(&writing, NULL))
        return NULL;
    print_text(writing.out, text, ascii, false);
    return writing_close(&writing, true, NULL);
}

static void append(Pretty *pretty, const char *text)
{
    const size_t used = strlen(pretty->text);
    text_copy(pretty->text + used, sizeof pretty->text - used, text);
}

static void append_raised(Pretty *pretty, long exponent)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%ld", exponent);
    for (const char *digit = digits; *digit; digit++)
        append(pretty, superscripts[*digit == '-' ? SUPERSCRIPT_MINUS : *digit - '0'].from);
}

Pretty pretty_number(double value, int digits)
{
    Pretty pretty = {""};
    if (!isfinite(value)) {
        append(&pretty, isnan(value) ? "–" : value > 0 ? "∞" : "-∞");
        return pretty;
    }
    snprintf(pretty.text, sizeof pretty.text, "%.*g", digits, value == 0 ? 0 : value);
    char *e = strchr(pretty.text, 'e');
    if (!e)
        return pretty;
    const int exponent = (int)strtol(e + 1, NULL, 10);
    if (exponent > 0 && exponent < 6)
        snprintf(pretty.text, sizeof pretty.text, "%.0f", strtod(pretty.text, NULL));
    else
        snprintf(e, sizeof pretty.text - (size_t)(e - pretty.text), "e%d", exponent);
    return pretty;
}

Pretty pretty_power(int exponent, bool ascii)
{
    Pretty pretty = {"10"};
    if (ascii)
        snprintf(pretty.text, sizeof pretty.text, "1e%d", exponent);
    else
        append_raised(&pretty, exponent);
    return pretty;
}

/* One factor such as "Ang^2"; gives what follows it. */
static const char *append_factor(Pretty *pretty, const char *unit, long sign)
{
    const size_t length = strcspn(unit, "^/");
    char name[sizeof pretty->text];
    snprintf(name, sizeof name, "%.*s", (int)length, unit);
    append(pretty, strcmp(name, "Ang") == 0 ? "Å" : name);
    char *end = NULL;
    const long power = sign * (unit[length] == '^' ? strtol(unit + length + 1, &end, 10) : 1);
    if (power != 1)
        append_raised(pretty, power);
    return end ? end : unit + length;
}

Pretty pretty_unit(const char *unit)
{
    Pretty pretty = {""};
    if (strcmp(unit, "degrees") == 0)
        return (Pretty){"°"};
    if (strcasecmp(unit, "none") == 0 || strcmp(unit, "-") == 0)
        return pretty;
    long sign = 1;
    const char *slash = strchr(unit, '/');
    if (unit[0] == '1' && slash) {
        if (unit[1] == 'e') {
            pretty = pretty_power((int)strtol(unit + 2, NULL, 10), false);
            append(&pretty, " ");
        }
        unit = slash + 1;
        sign = -1;
    }
    while (*(unit = append_factor(&pretty, unit, sign)) == '/') {
        append(&pretty, "/");
        unit++;
    }
    append(&pretty, unit);
    return pretty;
}
