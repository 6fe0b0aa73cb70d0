#include "compute/data/headings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "compute/data/units.h"

enum { HEADING_LINES = 4, HEADING_SIZE = 96 };

#define FWHM_PER_SIGMA 2.3548200450309493

/* What a heading can mean besides a Column. */
enum {
    MEANS_SPREAD = COLUMN_COUNT, /* the uncertainty of something unnamed */
    MEANS_ANGLE,
    MEANS_OTHER, /* known, and of no use here */
    MEANS_UNKNOWN,
};

/* Whether the folded heading has one of these words, which are between bars. */
static bool has_word(const char *heading, const char *words)
{
    for (const char *at = heading; *at;) {
        char word[HEADING_SIZE + 2] = "|";
        size_t length = 1;
        while (isalpha((unsigned char)*at))
            word[length++] = *at++;
        word[length] = '|';
        if (length > 1 && strstr(words, word))
            return true;
        at += length == 1;
    }
    return false;
}

/* Cuts off a unit, or an argument as in "Sig(q)". */
static void cut_brackets(char *heading)
{
    heading[strcspn(heading, "([{/")] = '\0';
}

static int meaning_of(Span cell)
{
    static const struct {
        const char *words;
        int meaning;
    } names[] = {
        {"|dql|dxl|slitlength|", COLUMN_LENGTH},
        {"|dqw|dxw|slitwidth|", COLUMN_WIDTH},
        {"|mask|", COLUMN_MASK},
        {"|fit|model|calc|residual|residuals|index|qmean|meanq|qbar|qz|shadow|shadowfactor|",
         MEANS_OTHER},
        {"|dq|dx|qdev|sigq|sigmaq|qsig|qsigma|qerr|qerror|errq|xerr|xerror|deltaq|qres|res|"
         "resolution|fwhm|",
         COLUMN_SIGMA},
        {"|di|dy|idev|sigi|sigmai|isig|isigma|ierr|ierror|erri|yerr|yerror|deltai|", COLUMN_ERROR},
        {"|qy|", COLUMN_Y},
        {"|th|tth|theta|twotheta|angle|chi|phi|", MEANS_ANGLE},
    };
    char heading[HEADING_SIZE];
    cut_brackets(span_fold(cell, heading, sizeof heading));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (has_word(heading, names[i].words))
            return names[i].meaning;
    const bool of_q = has_word(heading, "|q|qx|x|qvec|qvector|modq|vector|transfer|");
    const bool of_i = has_word(heading, "|i|iq|y|int|intensity|intensities|counts|signal|");
    if (has_word(heading, "|e|d|err|error|errors|sig|sigma|sd|std|stdev|stddev|dev|deviation|"
                          "unc|uncertainty|delta|"))
        return of_i ? COLUMN_ERROR : of_q ? COLUMN_SIGMA : MEANS_SPREAD;
    if (of_q != of_i)
        return of_q ? COLUMN_X : COLUMN_VALUE;
    return has_word(heading, "|s|") ? COLUMN_X : MEANS_UNKNOWN;
}

/* A title such as "I against q" has a strange word between the two. */
static bool is_sentence(const Span *cells, size_t count)
{
    bool has_q = false, has_i = false, strange = false;
    for (size_t i = 0; i < count && !(has_q && has_i); i++) {
        const int meaning = meaning_of(cells[i]);
        strange |= meaning == MEANS_UNKNOWN && has_q != has_i;
        has_q |= meaning == COLUMN_X;
        has_i |= meaning == COLUMN_VALUE;
    }
    return strange && has_q && has_i;
}

/* Splits a line of headings so that they match the table's columns, if that can be done. */
static bool split_headings(Span line, const Block *block, Span cells[CELLS_MAX])
{
    line = span_trim(line);
    while (line.start < line.end && (*line.start == '#' || *line.start == '%'))
        line.start++;
    const size_t wanted = block->first + block->filled;
    const char separators[] = {block->separator, '\t', ',', ';', ' '};
    for (size_t s = 0; s < sizeof separators; s++) {
        const size_t found = row_split(line, separators[s], cells);
        size_t count = 0;
        for (size_t i = 0; i < found; i++) {
            const bool is_unit = count > 0 && span_length(cells[i]) > 0 && separators[s] == ' ' &&
                                 strchr("([", *cells[i].start) &&
                                 !strchr("([", *cells[count - 1].start);
            if (is_unit)
                cells[count - 1].end = cells[i].end;
            else
                cells[count++] = cells[i];
        }
        if (separators[s] == ' ' ? count == wanted && !is_sentence(cells, count)
                                 : count == wanted || (count > wanted && s == 0))
            return true;
    }
    return false;
}

Layout layout_empty(void)
{
    Layout layout = {.guessed = -1};
    for (Column column = 0; column < COLUMN_COUNT; column++)
        layout.cell[column] = -1;
    return layout;
}

static void place(Layout *layout, Column column, int cell)
{
    if (layout->cell[column] < 0)
        layout->cell[column] = cell;
}

/* The usual order settles what the headings leave open. */
static void place_unnamed(Layout *layout, const int *meanings, const Span *cells, int count,
                          Notes *notes)
{
    for (int i = 0; i < count; i++)
        if (meanings[i] == MEANS_SPREAD)
            place(layout, layout->cell[COLUMN_ERROR] < 0 ? COLUMN_ERROR : COLUMN_SIGMA, i);
    const int third = layout->cell[COLUMN_VALUE] + 1, fourth = layout->cell[COLUMN_ERROR] + 1;
    if (layout->cell[COLUMN_ERROR] < 0 && third < count && meanings[third] == MEANS_UNKNOWN) {
        char heading[HEADING_SIZE];
        layout->cell[COLUMN_ERROR] = third;
        notes_add(notes, "column %d, '%s', is taken as the error of I", third + 1,
                  span_copy(cells[third], heading, sizeof heading));
    }
    if (layout->cell[COLUMN_SIGMA] < 0 && fourth == third + 1 && fourth < count &&
        meanings[fourth] == MEANS_UNKNOWN)
        layout->guessed = layout->cell[COLUMN_SIGMA] = fourth;
}

static Layout layout_by_names(const Span *cells, const Block *block, Notes *notes)
{
    Layout layout = layout_empty();
    int meanings[CELLS_MAX];
    const int first = (int)block->first;
    int count = first + (int)block->filled;
    for (int i = 0; i < count; i++) {
        meanings[i] = i < first ? MEANS_OTHER : meaning_of(cells[i]);
        if (meanings[i] == COLUMN_X && layout.cell[COLUMN_X] >= 0) {
            /* A second curve beside the first, or the "s" of Igor's q, i, s. */
            if (span_has(cells[i], "q") && !span_has(cells[i], "_s"))
                count = i;
            meanings[i] = MEANS_SPREAD;
        }
        if (meanings[i] < COLUMN_COUNT)
            place(&layout, (Column)meanings[i], i);
    }
    layout.named = layout.cell[COLUMN_X] >= 0 && layout.cell[COLUMN_VALUE] >= 0;
    layout.angle = layout.cell[COLUMN_X] < 0 && first < count && meanings[first] == MEANS_ANGLE;
    if (!layout.named)
        return layout;
    if (count < first + (int)block->filled)
        notes_add(notes, "only the first of the curves that stand side by side is read");
    place_unnamed(&layout, meanings, cells, count, notes);
    const int sigma = layout.cell[COLUMN_SIGMA];
    layout.full_width = sigma >= 0 && span_has(cells[sigma], "fwhm");
    return layout;
}

static Layout layout_by_place(const Block *block)
{
    static const Column order[] = {COLUMN_X, COLUMN_VALUE, COLUMN_ERROR, COLUMN_SIGMA};
    Layout layout = layout_empty();
    const int first = (int)block->first + ffs((int)block->used) - 1;
    for (int i = 0; i < (int)COUNT_OF(order); i++)
        layout.cell[order[i]] = first + i;
    return layout;
}

Layout layout_of(const Table *table, Notes *notes)
{
    Span cells[HEADING_LINES][CELLS_MAX], header = table->header, line;
    Layout layout = layout_by_place(table->first);
    size_t count = 0;
    for (size_t tried = 0; tried < HEADING_LINES && !layout.named && !layout.angle &&
                           span_previous_line(&header, &line);) {
        if (span_length(span_trim(line)) == 0)
            continue;
        tried++;
        if (!split_headings(line, table->first, cells[count]))
            continue;
        const Layout named = layout_by_names(cells[count++], table->first, notes);
        layout.angle = named.angle && named.cell[COLUMN_VALUE] >= 0;
        if (named.named)
            layout = named;
    }
    /* The unit is in the heading of q, or in a row of units below it. */
    for (size_t i = 0; i < count && layout.q_unit == 0; i++)
        layout.q_unit = unit_in_label(cells[i][layout.cell[COLUMN_X]]);
    return layout;
}

Point layout_point(const Layout *layout, const RowCursor *cursor)
{
    Point point;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        point.at[column] = cursor_cell(cursor, layout->cell[column]);
        if (column < COLUMN_VALUE && layout->q_unit > 0)
            point.at[column] *= layout->q_unit;
    }
    if (layout->full_width)
        point.at[COLUMN_SIGMA] /= FWHM_PER_SIGMA;
    return point;
}
