/* Column text, with the headers of NIST, ISIS (RKH), Anton Paar and Irena; and NIST's 2-D form. */
#include <math.h>
#include <string.h>

#include "compute/data/headings.h"
#include "compute/data/readers.h"
#include "compute/data/units.h"

enum { FIXED_HEADER_LINES = 5, UNIT_LINES_MAX = 2000 };

/* What the first lines of a file say. */
typedef struct {
    const char *format;
    TableSource source;
    size_t announced; /* rows, or 0 */
    Span title;
} Opening;

static size_t count_numbers(Span line, double *first)
{
    Row row;
    if (!row_recognise(line, &row) || row.word.start)
        return 0;
    *first = row.value[0];
    return row.numbers;
}

/* RKH and PDH files both open with two lines of text, the number of rows, and two more lines. */
static Opening read_opening(Span text)
{
    Opening opening = {.format = "column text", .source = {.text = text, .line = 1}};
    Span lines[FIXED_HEADER_LINES], rest = text;
    for (size_t i = 0; i < FIXED_HEADER_LINES; i++)
        if (!span_next_line(&rest, &lines[i]))
            return opening;
    double rows = 0, unused;
    const size_t counts = count_numbers(lines[2], &rows);
    if (!(rows >= 1 && rows <= POINTS_MAX && rows == floor(rows)))
        return opening;
    const size_t fourth = count_numbers(lines[3], &unused);
    if (counts == 7 && fourth == 4 && span_has(lines[4], "("))
        opening.format = "ISIS RKH";
    else if (counts == 8 && fourth == 5 && count_numbers(lines[4], &unused) == 5)
        opening.format = "Anton Paar PDH";
    else
        return opening;
    opening.source = (TableSource){.text = rest, .line = 1 + FIXED_HEADER_LINES};
    opening.announced = (size_t)rows;
    opening.title = span_trim(lines[counts == 7]);
    return opening;
}

static void find_title(Span header, char title[DATA_TITLE_SIZE])
{
    static const char *const keys[] = {"LABEL", "Subtitle", "Sample description", "Title",
                                       "UserSampleName"};
    Span value;
    for (size_t i = 0; i < COUNT_OF(keys) && !title[0]; i++)
        if (span_field(header, keys[i], &value))
            span_copy(value, title, DATA_TITLE_SIZE);
}

/* The statement nearest to the table counts: above it first, then below. */
static double find_q_unit(Span header, Span footer)
{
    Span line;
    double unit = 0;
    for (size_t i = 0; unit == 0 && i < UNIT_LINES_MAX && span_previous_line(&header, &line); i++)
        unit = unit_of_q_in(line);
    for (size_t i = 0; unit == 0 && i < UNIT_LINES_MAX && span_next_line(&footer, &line); i++) {
        static const char pdh_unit[] = "key=\"unit\">";
        const char *tag = memmem(line.start, span_length(line), pdh_unit, strlen(pdh_unit));
        if (tag) /* the first unit in a PDH footer is that of x */
            return unit_reciprocal((Span){tag + strlen(pdh_unit), line.end});
        unit = unit_of_q_in(line);
    }
    return unit;
}

/* Irena gives one slit length for all rows, and keeps it in the header after desmearing. */
static double find_slit_length(Span header)
{
    Span value;
    double length;
    if ((span_field(header, "Desmeared", &value) && span_starts(value, "yes")) ||
        (span_field(header, "Wname", &value) && span_starts(value, "DSM")))
        return NAN;
    return span_field(header, "SlitLength", &value) && number_parse(value, &length) && length > 0
               ? length
               : NAN;
}

static bool is_mostly_narrow(const Layout *layout, RowCursor cursor)
{
    size_t narrow = 0;
    while (cursor_next(&cursor)) {
        const double sigma = cursor_cell(&cursor, layout->cell[COLUMN_SIGMA]);
        narrow += !(sigma >= fabs(cursor_cell(&cursor, layout->cell[COLUMN_X])));
    }
    return 2 * narrow >= cursor.table->rows;
}

/* A fourth column is not always dq. */
static void check_resolution(Layout *layout, RowCursor rows, Notes *notes)
{
    const int cell = layout->cell[COLUMN_SIGMA];
    if (cell < 0 || layout->cell[COLUMN_Y] >= 0)
        return;
    const bool narrow = is_mostly_narrow(layout, rows);
    if (narrow && cell == layout->guessed) {
        notes_add(notes, "column %d is taken as the resolution, dq", cell + 1);
    } else if (cell == layout->guessed) {
        notes_add(notes, "column %d is not read: it is too large to be dq", cell + 1);
        layout->cell[COLUMN_SIGMA] = -1;
    } else if (!narrow) {
        notes_add(notes, "column %d is taken as dq, although it is mostly larger than q", cell + 1);
    }
}

static bool add_rows(Reading *reading, Draft *draft, const Layout *layout, RowCursor cursor,
                     double slit_length)
{
    draft->q_unit = layout->q_unit;
    draft->left_out += cursor.table->skipped;
    while (cursor_next(&cursor)) {
        Point point = layout_point(layout, &cursor);
        /* NIST writes a slit's length as a negative sigma. */
        const double slit = point.at[COLUMN_SIGMA] < 0 ? point.at[COLUMN_SIGMA] : slit_length;
        if (draft->axis == AXIS_Q && !isnan(slit)) {
            point.at[COLUMN_LENGTH] = slit;
            point.at[COLUMN_SIGMA] = NAN;
        }
        if (!draft_add(draft, &point, reading->error))
            return false;
    }
    return true;
}

static bool check_table(const Table *table, const Layout *layout, Error *error)
{
    const Block *block = table->first;
    if (layout->angle)
        return FAIL(error, ERROR_INPUT, "the first column is an angle; export the data against q");
    if (block->separator == ',' && block->filled >= 4 && !layout->named &&
        !span_has(block->text, ".") && span_starts(block->text, "0,"))
        return FAIL(error, ERROR_INPUT,
                    "line %zu: commas both separate the columns and serve as decimal signs; save "
                    "the file with semicolons or tabs",
                    block->line);
    return true;
}

static bool keep_tables(Reading *reading, const Tables *tables, const Opening *opening,
                        Draft *draft)
{
    Notes *notes = &reading->file->notes;
    const Span footer = {tables->tables[tables->count - 1].last->text.end,
                         opening->source.text.end};
    Layout layout = layout_empty();
    for (size_t i = 0; i < tables->count; i++) {
        const Table *table = &tables->tables[i];
        const RowCursor rows = {.tables = tables, .table = table};
        const Layout before = layout;
        layout = layout_of(table, notes);
        if (!check_table(table, &layout, reading->error))
            return false;
        if (layout.q_unit == 0)
            layout.q_unit = find_q_unit(table->header, i ? span_of("") : footer);
        if (i > 0 && !layout.named) {
            const double own_unit = layout.q_unit;
            layout = before;
            layout.q_unit = own_unit > 0 ? own_unit : before.q_unit;
        }
        check_resolution(&layout, rows, notes);
        /* A detector's rows of pixels may have blank lines between them. */
        if (i > 0 && draft->axis != AXIS_DETECTOR && !reading_keep(reading, draft))
            return false;
        if (draft->count == 0)
            draft->axis = layout.cell[COLUMN_Y] >= 0 ? AXIS_DETECTOR : AXIS_Q;
        if (i == 0 && opening->title.start)
            span_copy(opening->title, draft->title, sizeof draft->title);
        find_title(table->header, draft->title);
        if (!add_rows(reading, draft, &layout, rows, find_slit_length(table->header)))
            return false;
    }
    return reading_keep(reading, draft);
}

static bool read_tables(Reading *reading, const Tables *tables, const Opening *opening)
{
    const Table *first = &tables->tables[0];
    if (span_has(first->header, "E12.4)"))
        return FAIL(reading->error, ERROR_INPUT,
                    "a 2-D RKH file, which sascope does not read; save it as NXcanSAS");
    if (span_has(first->header, "MON CNT") || span_has(first->header, "The 6 columns") ||
        span_starts(first->header, "COR FILES"))
        reading->file->format = "NIST 1-D";
    if (opening->announced && opening->announced != first->rows)
        notes_add(&reading->file->notes, "the header announces %zu rows, but there are %zu",
                  opening->announced, first->rows);
    Draft draft = {.axis = AXIS_Q};
    const bool kept = keep_tables(reading, tables, opening, &draft);
    draft_clear(&draft);
    return kept;
}

bool columns_read(Reading *reading, Span text)
{
    const Opening opening = read_opening(text);
    reading->file->format = opening.format;
    Tables tables;
    const bool done = tables_find(opening.source, &tables, &reading->file->notes, reading->error) &&
                      read_tables(reading, &tables, &opening);
    tables_clear(&tables);
    return done;
}

/* Qx, Qy, I, perhaps err(I), Qz, sigma along and across q, the beam stop's shadow, a mask. */
static Layout nist_2d_layout(Span header)
{
    const int errors = span_has(header, "err(I)");
    Layout layout = layout_empty();
    layout.cell[COLUMN_X] = 0;
    layout.cell[COLUMN_Y] = 1;
    layout.cell[COLUMN_VALUE] = 2;
    layout.cell[COLUMN_ERROR] = errors ? 3 : -1;
    layout.cell[COLUMN_SIGMA] = 4 + errors;
    layout.cell[COLUMN_ACROSS] = 5 + errors;
    layout.cell[COLUMN_MASK] = 7 + errors;
    layout.q_unit = find_q_unit(header, span_of(""));
    return layout;
}

bool nist_2d_read(Reading *reading, Sections sections)
{
    reading->file->format = "NIST 2-D";
    const Layout layout = nist_2d_layout(sections.header);
    const TableSource source = {sections.body, sections.body_line, .single = true};
    Draft draft = {.axis = AXIS_DETECTOR};
    find_title(sections.header, draft.title);
    Tables tables;
    bool done = tables_find(source, &tables, &reading->file->notes, reading->error);
    if (done && tables.tables->first->filled < 3)
        done = FAIL(reading->error, ERROR_INPUT, "line %zu: a pixel needs Qx, Qy and I",
                    tables.tables->first->line);
    const RowCursor rows = {.tables = &tables, .table = tables.tables};
    done = done && add_rows(reading, &draft, &layout, rows, NAN) && reading_keep(reading, &draft);
    draft_clear(&draft);
    tables_clear(&tables);
    return done;
}
