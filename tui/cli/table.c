#include "tui/cli/table.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DIGITS = 15, EXPONENT_MAX = 330 };

void table_add(Table *table, const char *name, const double *column)
{
    table->names[table->count] = name;
    table->columns[table->count++] = column;
}

/* The first DIGITS digits of a magnitude whose leading digit is that of 10^exponent. */
static uint64_t leading_digits(double magnitude, int exponent)
{
    static _Thread_local long double scales[2 * EXPONENT_MAX];
    long double *scale = &scales[EXPONENT_MAX + exponent];
    if (*scale == 0)
        *scale = powl(10, DIGITS - 1 - exponent);
    return (uint64_t)llrintl(magnitude * *scale);
}

static char *put_digits(char *text, uint64_t digits, int count)
{
    for (int i = count; i--; digits /= 10)
        text[i] = (char)('0' + digits % 10);
    return text + count;
}

/* printf's exact arithmetic would take longer than computing a large detector does. */
char *table_number(double value, char text[TABLE_NUMBER_SIZE])
{
    const uint64_t first_place = 100000000000000;
    if (value < 0)
        *text++ = '-';
    if (!isfinite(value))
        return mempcpy(text, isnan(value) ? "nan" : "inf", 3);
    int exponent = value == 0 ? 0 : (int)floor(ilogb(value) * (M_LN2 / M_LN10));
    uint64_t digits = leading_digits(fabs(value), exponent);
    if (digits >= 10 * first_place)
        digits = leading_digits(fabs(value), ++exponent);
    text = put_digits(text, digits / first_place, 1);
    *text++ = '.';
    text = put_digits(text, digits, DIGITS - 1);
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    const uint64_t size = (uint64_t)(exponent < 0 ? -exponent : exponent);
    return put_digits(text, size, size < 100 ? 2 : 3);
}

void table_write(const Table *table, FILE *out)
{
    fputc('#', out);
    for (size_t column = 0; column < table->count; column++)
        fprintf(out, " %s", table->names[column]);
    fputc('\n', out);
    char block[1 << 16], *end = block;
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t column = 0; column < table->count; column++) {
            end = table_number(table->columns[column] ? table->columns[column][row] : NAN, end);
            *end++ = column + 1 < table->count ? ' ' : '\n';
        }
        const size_t used = (size_t)(end - block);
        if (row + 1 == table->rows || sizeof block - used < TABLE_COLUMNS_MAX * TABLE_NUMBER_SIZE) {
            if (fwrite(block, 1, used, out) != used)
                return;
            end = block;
        }
    }
}
