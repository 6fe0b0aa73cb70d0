#include <ctype.h>
#include <string.h>

#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/interchange/interchange.h"

/* Control characters go as $'\033', so that none reaches a terminal or ends the line. */
static void write_quoted(FILE *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_@%+=:,./-";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (*at == '\'')
            fputs("'\\''", out);
        else if (iscntrl(*at))
            fprintf(out, "'$'\\%03o''", *at);
        else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) /* the C1 set, in UTF-8 */
            fprintf(out, "'$'\\302\\%03o''", *++at);
        else
            fputc(*at, out);
    }
    fputc('\'', out);
}

static void write_word(FILE *out, const char *option, const char *word)
{
    fprintf(out, " %s%s", option, *option ? " " : "");
    write_quoted(out, word);
}

/* "--name A:B:C", or nothing if all are 0. Zeros at the end are left off. */
static void write_numbers(FILE *out, const char *option, double a, double b, size_t c)
{
    const double numbers[] = {a, b, (double)c};
    size_t count = COUNT_OF(numbers);
    while (count && numbers[count - 1] == 0)
        count--;
    for (size_t i = 0; i < count; i++) {
        char text[NUMBER_TEXT_SIZE];
        if (i == 0)
            fprintf(out, " %s", option);
        fprintf(out, "%c%s", i ? ':' : ' ', quantity_format(numbers[i], text));
    }
}

static void write_sample(FILE *out, const Sample *sample)
{
    write_word(out, "", sample->composite->expression);
    Slot slots[SLOTS_MAX];
    const size_t count = assign_changes(sample, slots);
    for (size_t i = 0; i < count; i++) {
        char name[SLOT_NAME_SIZE], text[VALUE_TEXT_SIZE];
        fprintf(out, " %s=", slot_name(sample->composite, slots[i], name));
        write_quoted(out, assign_format(sample, slots[i], text));
    }
    char radiation[RADIATION_NAME_SIZE];
    if (sample->radiation.energy > 0)
        write_word(out, "--radiation", radiation_name(sample->radiation, radiation));
}

static void write_points(FILE *out, const Exchange *exchange, Notes *notes)
{
    const Scan *points = &exchange->points, *q = &exchange->q;
    const Resolution *resolution = &exchange->resolution;
    if (exchange->axis == AXIS_DETECTOR)
        write_numbers(out, "--detector", points->max, (double)points->side, 0);
    else if (exchange->axis == AXIS_SESANS)
        write_numbers(out, "--xi", points->min, points->max, points->count);
    else if (q->kind != SCAN_NONE)
        write_numbers(out, "--q", q->min, q->max, q->count);
    write_numbers(out, "--pinhole", resolution->pinhole, 0, 0);
    if (resolution->pinhole == 0)
        write_numbers(out, "--slit", resolution->slit_length, resolution->slit_width, 0);
    else if (resolution->slit_length != 0 || resolution->slit_width != 0)
        notes_add(notes, "the slit is left out: a command line takes a pinhole or a slit");
    write_numbers(out, "--multiple", exchange->multiple, 0, 0);
}

/* --entry and --q-unit hold for all files. */
static void write_files(FILE *out, const Exchange *exchange, Notes *notes)
{
    const ExchangeFile *first = exchange->files;
    for (const ExchangeFile *file = first; file < first + exchange->file_count; file++) {
        if (file->entry == first->entry && file->unit == first->unit)
            write_word(out, "--data", file->path);
        else
            notes_add(notes, "%.100s is left out: its entry or unit differs from the first file's",
                      basename(file->path));
    }
    if (exchange->file_count && first->entry > 1)
        fprintf(out, " --entry %zu", first->entry);
    if (exchange->file_count && first->unit != Q_UNIT_AS_FILE)
        write_word(out, "--q-unit", q_unit_name(first->unit));
}

bool command_line_write(const Exchange *exchange, FILE *out, Notes *notes, Error *error)
{
    (void)error;
    const Method *method = &exchange->method;
    char device[DEVICE_CHOICE_SIZE];
    fputs("sascope", out);
    write_sample(out, &exchange->sample);
    write_points(out, exchange, notes);
    write_files(out, exchange, notes);
    if (exchange->view)
        write_word(out, "--view", exchange->view);
    if (method->device.backend != BACKEND_AUTO)
        write_word(out, "--device", device_choice_name(method->device, device));
    if (method->dtype != DTYPE_AUTO)
        write_word(out, "--dtype", dtype_names[method->dtype]);
    write_numbers(out, "--cutoff", method->cutoff, 0, 0);
    return true;
}
