#include "tui/views/setup_words.h"

#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"

enum { WORDS_PER_LINE = 40 };

bool setup_amend(Setup *setup, const char *const *words, Error *error)
{
    const char *values[WORDS_MAX];
    size_t count = 0;
    Resolution *resolution = &setup->resolution;
    bool done = true;
    for (; *words && done; words++) {
        const char *value = *words + strcspn(*words, "=") + 1;
        if (text_starts(*words, "pinhole="))
            done = pinhole_parse(value, &resolution->pinhole, error);
        else if (text_starts(*words, "slit="))
            done = slit_parse(value, &resolution->slit_length, &resolution->slit_width, error);
        else if (text_starts(*words, "multiple="))
            done = multiple_parse(value, &setup->multiple, error);
        else
            values[count++] = *words;
    }
    return done && assign_words(&setup->sample, count, values, error);
}

bool setup_read(Explorer *explorer, const char *const *words, Setup *setup, Error *error)
{
    *setup = explorer->setup;
    if (*words && !strchr(*words, '=')) {
        const Composite *composite = explorer_compose(explorer, *words++, error);
        if (!composite)
            return false;
        *setup = (Setup){0};
        sample_init(&setup->sample, composite);
        setup->sample.radiation = explorer->setup.sample.radiation;
    }
    return setup_amend(setup, words, error) &&
           (explorer->origin == ORIGIN_STATE || sample_check(&setup->sample, NULL, error));
}

void setup_write(const Setup *setup, const char *command, const char *continuation, FILE *out)
{
    const Sample *sample = &setup->sample;
    char first[NUMBER_TEXT_SIZE], second[NUMBER_TEXT_SIZE];
    fprintf(out, "%s ", command);
    command_quote_model(out, sample->composite);
    if (setup->resolution.pinhole > 0)
        fprintf(out, " pinhole=%s", quantity_format(setup->resolution.pinhole, first));
    if (setup->resolution.slit_length > 0 || setup->resolution.slit_width > 0)
        fprintf(out, " slit=%s:%s", quantity_format(setup->resolution.slit_length, first),
                quantity_format(setup->resolution.slit_width, second));
    if (setup->multiple > 0)
        fprintf(out, " multiple=%s", quantity_format(setup->multiple, first));
    Slot slots[SLOTS_MAX];
    const size_t count = assign_changes(sample, slots);
    for (size_t i = 0; i < count; i++) {
        char name[SLOT_NAME_SIZE], value[VALUE_TEXT_SIZE], word[SLOT_NAME_SIZE + VALUE_TEXT_SIZE];
        snprintf(word, sizeof word, "%s=%s", slot_name(sample->composite, slots[i], name),
                 assign_format(sample, slots[i], value));
        if (i && i % WORDS_PER_LINE == 0)
            fprintf(out, "\n%s", continuation);
        fputc(' ', out);
        command_quote(out, word);
    }
    fputc('\n', out);
}
