/* SLDs as materials. A sample holds only numbers; a value is known for a material by being exactly
 * its SLD, so undo, pins and a nudge of the slider need no bookkeeping. */
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "tui/explorer/explorer.h"

enum { TYPED_MAX = 32 };

/* The materials that the user has given, the newest last. */
typedef struct {
    size_t count;
    char typed[TYPED_MAX][MATERIAL_SIZE];
} Materials;

static void remember(Materials *materials, const char *text)
{
    if (!material_is_meant(text))
        return;
    for (size_t i = 0; i < materials->count; i++)
        if (strcmp(materials->typed[i], text) == 0)
            return;
    if (materials->count == TYPED_MAX)
        memmove(materials->typed, materials->typed + 1,
                --materials->count * sizeof *materials->typed);
    text_copy(materials->typed[materials->count++], MATERIAL_SIZE, text);
}

static bool gives(const char *text, Radiation radiation, double value)
{
    Error error;
    double sld;
    return material_sld(text, radiation, &sld, &error) && sld == value;
}

/* What this parameter is made of; or NULL. */
static const char *material_of(const Materials *materials, const Sample *sample, size_t parameter)
{
    if (sample->composite->parameters[parameter].role != ROLE_SLD ||
        assign_tie(sample, (Slot){parameter, FIELD_VALUE}))
        return NULL;
    for (size_t i = materials->count; i-- > 0;)
        if (gives(materials->typed[i], sample->radiation, sample->settings[parameter].value))
            return materials->typed[i];
    return NULL;
}

static void ran(Explorer *explorer, void *state, const char *line)
{
    (void)explorer;
    char copy[COMMAND_LINE_MAX], *rest = copy;
    text_copy(copy, sizeof copy, line);
    for (const char *word; (word = strsep(&rest, " \t=\"'"));)
        remember(state, word);
}

static bool start(Explorer *explorer, void *state, Error *error)
{
    (void)error;
    for (size_t i = 0; i < explorer->options->assignment_count; i++)
        ran(explorer, state, explorer->options->assignments[i]);
    return true;
}

static void offer_materials(Explorer *explorer, const char *name)
{
    enum { MOST = 64 };
    char abouts[MOST][80], lines[MOST][2 * NAME_SIZE + 16];
    Choice choices[MOST];
    size_t count = 0;
    for (const Substance *each = substances; each->name && count < MOST; each++, count++) {
        Error error;
        double sld = 0;
        material_sld(each->name, explorer->setup.sample.radiation, &sld, &error);
        snprintf(abouts[count], sizeof abouts[count], "%7.3f  %s@%g", sld, each->formula,
                 each->density);
        snprintf(lines[count], sizeof lines[count], "material %s %s", name, each->name);
        choices[count] = (Choice){each->name, abouts[count], lines[count]};
    }
    explorer_choose(explorer, name,
                    explorer->setup.sample.radiation.energy > 0 ? "SLDs for X-rays"
                                                                : "SLDs for neutrons",
                    choices, count);
}

static bool run_material(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Sample *sample = &explorer->setup.sample;
    Slot slot = {0};
    if (arguments->count && !slot_find(sample->composite, arguments->words[0], &slot, error))
        return false;
    if (!arguments->count)
        explorer_selected(explorer, &slot);
    const Parameter *parameter = &sample->composite->parameters[slot.parameter];
    if (parameter->role != ROLE_SLD)
        return FAIL(error, ERROR_USAGE, "select or name an SLD to give it a material");
    if (arguments->count < 2) {
        offer_materials(explorer, parameter->name);
        return true;
    }
    double sld;
    if (!material_sld(arguments->words[1], sample->radiation, &sld, error) ||
        !assign_number(sample, slot, sld, error))
        return false;
    remember(state, arguments->words[1]);
    return true;
}

static bool run_radiation(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Sample *sample = &explorer->setup.sample;
    const Sample before = *sample;
    const char *other = before.radiation.energy > 0 ? "neutron" : "xray";
    if (!radiation_parse(arguments->count ? arguments->words[0] : other, &sample->radiation, error))
        return false;
    const char *plain = NULL;
    for (size_t i = 0; i < sample->composite->parameter_count; i++) {
        const Slot slot = {i, FIELD_VALUE};
        const Parameter *parameter = &sample->composite->parameters[i];
        const char *material = material_of(state, &before, i);
        if (material && !assign_slot(sample, slot, material, error))
            return false;
        if (!material && !plain && parameter->role == ROLE_SLD && sample_uses(sample, i) &&
            !assign_tie(sample, slot))
            plain = parameter->name;
    }
    const char *now = sample->radiation.energy > 0 ? "X-rays" : "neutrons";
    if (explorer->origin == ORIGIN_USER && plain)
        explorer_warn(explorer, "Materials are now for %s, but %s is a plain number and stays", now,
                      plain);
    else if (explorer->origin == ORIGIN_USER)
        explorer_say(explorer, "Materials are now for %s", now);
    return true;
}

static void complete_materials(Explorer *explorer, void *state, Completion *completion)
{
    if (completion->before->count == 0) {
        complete_slots(explorer, state, completion);
        return;
    }
    for (const Substance *each = substances; each->name; each++)
        completion_offer(completion, each->name);
}

static wchar_t mark(Explorer *explorer, void *state, Slot slot, char *note, size_t size)
{
    const Sample *sample = &explorer->setup.sample;
    const char *material = material_of(state, sample, slot.parameter);
    if (material && size)
        snprintf(note, size, "%s%s", material,
                 strchr(material, ':')          ? ""
                 : sample->radiation.energy > 0 ? ", for X-rays"
                                                : ", for neutrons");
    return 0;
}

/* The values have been written already, so `radiation` must come while no material is known. */
static void save(Explorer *explorer, void *state, FILE *out)
{
    const Sample *sample = &explorer->setup.sample;
    char name[RADIATION_NAME_SIZE];
    if (sample->radiation.energy > 0)
        fprintf(out, "radiation %s\n", radiation_name(sample->radiation, name));
    for (size_t i = 0; i < sample->composite->parameter_count; i++) {
        const char *material = material_of(state, sample, i);
        if (!material)
            continue;
        fprintf(out, "material %s ", sample->composite->parameters[i].name);
        command_quote(out, material);
        fputc('\n', out);
    }
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    ((Materials *)state)->count = 0;
}

const Feature materials_feature = {
    .name = "materials",
    .title = "Contrast",
    .state_size = sizeof(Materials),
    .commands =
        (const Command[]){
            {"material", "[NAME] [MATERIAL]", "Give an SLD a material, such as SiO2@2.2",
             run_material, complete_materials, COMMAND_REST},
            {"radiation", "[neutron|xray|ENERGY]", "Work materials out for neutrons or X-rays",
             run_radiation, NULL, COMMAND_REST},
            {0},
        },
    .bindings = (const Binding[]){{"^", .command = "material"}, {0}},
    .start = start,
    .ran = ran,
    .mark = mark,
    .save = save,
    .reset = reset,
};
