#include "compute/data/tables.h"

#include <math.h>
#include <stdlib.h>

#include "compute/data/blocks.h"

enum {
    ROWS_SURELY_DATA = 10,
    HEADER_ROWS_MAX = 4, /* of numbers, directly above the data */
    QUOTE_SIZE = 40,
};

typedef struct {
    TableSource source;
    Tables *tables;
    const Block *longest; /* it gives the shape that all tables have */
    Notes *notes;
    Error *error;
    const char *unclaimed; /* the text after the last table */
} Search;

/* The lines between two blocks that are not idle. */
typedef struct {
    size_t lines;
    size_t damaged; /* those that look like rows gone wrong */
    size_t first_line;
    Row first;
} Gap;

static bool is_damaged(const Row *row, const Block *block)
{
    return row->numbers > 0 &&
           (!row->word.start || (row->cells >= block->filled && 2 * row->numbers >= row->cells));
}

static Gap gap_between(const Block *before, const Block *after)
{
    Gap gap = {0};
    Span rest = {before->text.end, after->text.start}, line;
    for (size_t number = before->last_line; span_next_line(&rest, &line); number++) {
        if (line_is_idle(line))
            continue;
        Row row;
        row_parse(line, before->separator, &row);
        gap.damaged += is_damaged(&row, before);
        if (gap.lines++ == 0) {
            gap.first_line = number;
            gap.first = row;
        }
    }
    return gap;
}

static void describe_damage(const Row *row, size_t line, const Block *block, Error *error)
{
    char word[QUOTE_SIZE];
    if (row->word.start)
        error_set(error, ERROR_INPUT, "line %zu: '%s' is not a number", line,
                  span_copy(row->word, word, sizeof word));
    else
        error_set(error, ERROR_INPUT, "line %zu has %zu number%s where the table has %zu columns",
                  line, row->numbers, row->numbers == 1 ? "" : "s", block->filled);
}

static void skip_line(const Search *search, Table *table, const Row *row, size_t line)
{
    Error cause;
    describe_damage(row, line, table->first, &cause);
    notes_add(search->notes, "%.200s; that line is left out", cause.text);
    table->skipped++;
}

/* The first and last rows cannot be told from a header or a footer if they are damaged. */
static void check_ends(const Search *search, Table *table)
{
    Span before = {search->source.text.start, table->first->text.start};
    Span after = {table->last->text.end, search->source.text.end}, line;
    Row row;
    if (span_previous_line(&before, &line) && !line_is_idle(line)) {
        row_parse(line, table->first->separator, &row);
        if (row.word.start && row.cells == table->first->filled && row.numbers + 1 == row.cells)
            skip_line(search, table, &row, table->first->line - 1);
    }
    span_next_line(&after, &line);
    if (span_next_line(&after, &line) && !line_is_idle(line)) {
        row_parse(line, table->last->separator, &row);
        if (is_damaged(&row, table->last) && (row.cells > 1 || after.start == after.end))
            skip_line(search, table, &row, table->last->last_line + 1);
    }
}

/* Drops rows at the top, such as a count of points, that lie past the end of a rising table. */
static void drop_header_rows(const Search *search, Block *block)
{
    const Tables *tables = search->tables;
    if (block->rows <= TABLE_ROWS_MIN)
        return;
    const double last = block_key(tables, block, block->rows - 1);
    size_t count = 0;
    while (count < HEADER_ROWS_MAX && count + TABLE_ROWS_MIN < block->rows &&
           block_key(tables, block, count) > last)
        count++;
    for (size_t row = count + 1; count > 0 && row < block->rows; row++)
        if (!(block_key(tables, block, row) >= block_key(tables, block, row - 1)))
            return;
    if (count == 0 || !(block_key(tables, block, count) < last))
        return;
    notes_add(search->notes, "the numbers on line %zu are taken for a header", block->line);
    block->offset += count * block->width;
    block->rows -= count;
    for (Span line; count > 0 && span_next_line(&block->text, &line); block->line++)
        count -= !line_is_idle(line);
}

typedef enum { JOIN_APART, JOIN_TOGETHER, JOIN_FAILED } Join;

static Join join(const Search *search, Table *table, const Block *block)
{
    const Block *before = table->last;
    const double key = block_key(search->tables, block, 0);
    const bool single = search->source.single;
    if (!single && block->rows >= TABLE_ROWS_MIN && block_restarts(search->tables, before, key))
        return JOIN_APART;
    const Gap gap = gap_between(before, block);
    if (gap.lines == 0)
        return JOIN_TOGETHER;
    if (gap.damaged == gap.lines || single) {
        describe_damage(&gap.first, gap.first_line, before, search->error);
        return JOIN_FAILED;
    }
    const double step = key / block_key(search->tables, before, before->rows - 1);
    if (gap.lines > 1 || !(step > 0.5 && step <= 2))
        return JOIN_APART;
    skip_line(search, table, &gap.first, gap.first_line);
    return JOIN_TOGETHER;
}

static bool has_shape(const Block *block, const Block *model)
{
    return block->first == model->first && block->filled == model->filled;
}

static void close_table(Search *search, Table *table)
{
    Tables *tables = search->tables;
    const Block *longest = search->longest;
    if (!(table->first <= longest && longest <= table->last) && table->rows < ROWS_SURELY_DATA &&
        (table->rows < TABLE_ROWS_MIN || 4 * table->rows < longest->rows))
        return;
    table->header = (Span){search->unclaimed, table->first->text.start};
    search->unclaimed = table->last->text.end;
    check_ends(search, table);
    tables->tables[tables->count++] = *table;
    for (Block *block = tables->blocks + (table->first - tables->blocks); block <= table->last;
         block++)
        block->table = has_shape(block, longest) ? tables->count : 0;
}

static bool gather(Search *search)
{
    const Tables *tables = search->tables;
    Table table = {0};
    for (size_t i = 0; i < tables->block_count; i++) {
        Block *block = &tables->blocks[i];
        if (!has_shape(block, search->longest))
            continue;
        const Join how = table.first ? join(search, &table, block) : JOIN_APART;
        if (how == JOIN_FAILED)
            return false;
        if (how == JOIN_APART) {
            if (table.first)
                close_table(search, &table);
            if (!search->source.single)
                drop_header_rows(search, block);
            table = (Table){.first = block};
        }
        table.last = block;
        table.rows += block->rows;
    }
    if (table.first)
        close_table(search, &table);
    return true;
}

static const Block *longest_block(const Tables *tables)
{
    const Block *longest = NULL;
    for (size_t i = 0; i < tables->block_count; i++)
        if (!longest || tables->blocks[i].rows >= longest->rows)
            longest = &tables->blocks[i];
    /* Among several stray lines of numbers, none is a table. */
    return longest && (longest->rows > 1 || tables->block_count == 1) ? longest : NULL;
}

bool tables_find(TableSource source, Tables *tables, Notes *notes, Error *error)
{
    *tables = (Tables){0};
    if (!blocks_scan(source, tables, error))
        return false;
    Search search = {source, tables, longest_block(tables), notes, error, source.text.start};
    if (!search.longest)
        return FAIL(error, ERROR_INPUT, "no table with two or more columns of numbers");
    tables->tables = calloc(tables->block_count, sizeof *tables->tables);
    if (!tables->tables)
        return FAIL_MEMORY(error);
    if (!gather(&search))
        return false;
    for (size_t i = 0; i < tables->block_count; i++) {
        const Block *block = &tables->blocks[i];
        if (!block->table && block->rows >= TABLE_ROWS_MIN)
            notes_add(notes, "the numbers on lines %zu to %zu are not read as data", block->line,
                      block->last_line);
    }
    return true;
}

void tables_clear(Tables *tables)
{
    free(tables->blocks);
    free(tables->numbers);
    free(tables->tables);
    *tables = (Tables){0};
}

bool cursor_next(RowCursor *cursor)
{
    if (!cursor->block) {
        cursor->block = cursor->table->first;
        return true;
    }
    if (++cursor->row < cursor->block->rows)
        return true;
    cursor->row = 0;
    while (cursor->block < cursor->table->last)
        if ((++cursor->block)->table == cursor->table->first->table)
            return true;
    return false;
}

double cursor_cell(const RowCursor *cursor, int cell)
{
    const Block *block = cursor->block;
    if (cell < (int)block->first || cell >= (int)(block->first + block->width))
        return NAN;
    return cursor->tables
        ->numbers[block->offset + cursor->row * block->width + (size_t)cell - block->first];
}
