/* `models`, `describe`, `devices` and `lesson`. */
#include <stdlib.h>
#include <string.h>

#include "compute/model/catalogue.h"
#include "tui/cli/describe.h"
#include "tui/cli/report.h"
#include "tui/cli/subcommands.h"
#include "tui/lessons/lesson.h"
#include "tui/plot/glyphs.h"

static bool mentions(const Model *model, const char *word)
{
    return strcasestr(model->name, word) || strcasestr(model->family, word) ||
           strcasestr(model->title, word);
}

bool models_main(const Options *options, Error *error)
{
    if (options->file_count > 1)
        return FAIL(error, ERROR_USAGE, "models takes at most one word");
    const char *word = options->file_count ? options->files[0] : "";
    Catalogue *catalogue = catalogue_create();
    if (!catalogue)
        return FAIL_MEMORY(error);
    size_t shown = 0;
    for (size_t i = 0; i < catalogue_count(catalogue); i++) {
        const Model *model = catalogue_model(catalogue, catalogue_name(catalogue, i), error);
        if (!model) {
            report_warning(options, "%s", error->text);
        } else if (mentions(model, word)) {
            char line[512];
            snprintf(line, sizeof line, "%-25s %-17s %s", model->name, model->family, model->title);
            glyphs_print(stdout, line, report_ascii(options));
            putchar('\n');
            shown++;
        }
    }
    catalogue_free(catalogue);
    return shown || FAIL(error, ERROR_USAGE, "no model mentions '%.64s'", word);
}

bool describe_main(const Options *options, Error *error)
{
    if (!options->model || options->file_count || options->assignment_count)
        return FAIL(error, ERROR_USAGE, "describe takes one model; `sascope models` lists them");
    Catalogue *catalogue = catalogue_create();
    if (!catalogue)
        return FAIL_MEMORY(error);
    const Composite *composite = catalogue_compose(catalogue, options->model, error);
    if (composite)
        describe_write(composite, report_width(), report_ascii(options), stdout);
    catalogue_free(catalogue);
    return composite != NULL;
}

static void write_precisions(const DeviceInfo *info)
{
    const char *separator = "precisions:";
    for (Dtype dtype = DTYPE_HALF; dtype < DTYPE_COUNT; dtype++) {
        Error refusal;
        if (!device_supports(info, dtype, &refusal))
            continue;
        printf("%s %s", separator, dtype_names[dtype]);
        if (dtype == DTYPE_HALF)
            printf(" (16-bit %s)", info->has_half_arithmetic ? "arithmetic" : "storage");
        separator = ",";
    }
}

static void write_device(const DeviceInfo *info, bool ascii)
{
    char name[DEVICE_CHOICE_SIZE], text[1024];
    const bool present = !info->absent[0];
    const DeviceChoice choice = {info->backend, present && info->backend != BACKEND_CPU,
                                 info->number};
    device_choice_name(choice, name);
    if (present)
        snprintf(text, sizeof text, "%-9s %s\n%10s%s, %zu %s; %s\n%10s", name, info->name, "",
                 info->is_gpu ? "GPU" : "CPU", info->units,
                 info->backend == BACKEND_CPU ? "threads" : "compute units", info->version, "");
    else
        snprintf(text, sizeof text, "%-9s not available: %s", name, info->absent);
    glyphs_print(stdout, text, ascii);
    if (present)
        write_precisions(info);
    putchar('\n');
}

bool devices_main(const Options *options, Error *error)
{
    if (options->file_count)
        return FAIL(error, ERROR_USAGE, "devices takes only options, such as --device opencl");
    DeviceInfo infos[DEVICES_MAX];
    const size_t count = devices_list(options->method.device.backend, options->threads, infos);
    for (size_t i = 0; i < count; i++)
        write_device(&infos[i], report_ascii(options));
    return true;
}

bool lessons_main(const Options *options, Error *error)
{
    if (options->file_count)
        return FAIL(error, ERROR_USAGE, "lesson takes at most one name");
    lesson_list(stdout, report_ascii(options));
    return true;
}
