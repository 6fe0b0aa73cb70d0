/* Commands and menus that choose files, their entries and their unit of q. */
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/quantity.h"
#include "tui/features/data/state.h"

enum { LIST_SIZE = 8 * SHOWN_MAX, MENU_ENTRIES_MAX = 500, ITEM_SIZE = 400 };

static size_t number_of(const DataState *data, const Source *source)
{
    size_t index = 0;
    while (data->sources[index] != source)
        index++;
    return index + 1;
}

/* By name or by number; with no word, the one that was opened last. */
static Source *find_source(const DataState *data, const char *word, Error *error)
{
    if (data->source_count == 0)
        return FAIL_NULL(error, ERROR_USAGE, "no data file is open; open one with: data FILE");
    Nearest nearest = {.word = word};
    for (size_t i = data->source_count; i-- > 0;) {
        Source *source = data->sources[i];
        char number[NUMBER_TEXT_SIZE];
        snprintf(number, sizeof number, "%zu", i + 1);
        if (!word || strcmp(word, number) == 0 || strcmp(word, source->name) == 0 ||
            strcmp(word, source->path) == 0)
            return source;
        nearest_offer(&nearest, source->name);
    }
    nearest_fail(&nearest, "data file", "datasets lists the open ones", error);
    return NULL;
}

void complete_sources(Explorer *explorer, void *state, Completion *completion)
{
    (void)explorer;
    const DataState *data = state;
    for (size_t i = 0; i < data->source_count; i++)
        completion_offer(completion, data->sources[i]->name);
}

bool data_run_data(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    return sources_open(explorer, state, arguments->words[0], Q_UNIT_AS_FILE, 0, error);
}

static bool add_entries(Entries *entries, size_t first, size_t last, Error *error)
{
    for (size_t number = first; number <= last; number++) {
        if (entries_has(entries, number))
            continue;
        if (entries->count == SHOWN_MAX)
            return FAIL(error, ERROR_USAGE, "at most %d data sets can be shown", SHOWN_MAX);
        entries->numbers[entries->count++] = number;
    }
    return true;
}

/* "all", "none", or a list such as "1,3,5-7". */
static bool parse_entries(const char *text, size_t most, Entries *entries, Error *error)
{
    char list[LIST_SIZE], *rest = list;
    if (strcmp(text, "none") == 0)
        return true;
    if (strcmp(text, "all") == 0)
        return add_entries(entries, 1, most, error);
    if (!text_copy(list, sizeof list, text))
        return FAIL(error, ERROR_USAGE, "the list of entries is too long");
    for (char *item; (item = strsep(&rest, ","));) {
        const char *from = strsep(&item, "-");
        size_t first, last;
        if (!quantity_count(from, "the entry", 1, most, &first, error) ||
            !quantity_count(item ? item : from, "the entry", first, most, &last, error) ||
            !add_entries(entries, first, last, error))
            return false;
    }
    return true;
}

static const char *format_entries(const Entries *entries, size_t without, char list[LIST_SIZE])
{
    int length = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (entries->numbers[i] != without)
            length += snprintf(list + length, LIST_SIZE - (size_t)length, "%s%zu",
                               length ? "," : "", entries->numbers[i]);
    return length ? list : "none";
}

bool data_run_entries(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    DataState *data = state;
    Source *source = find_source(data, arguments->words[1], error);
    if (!source)
        return false;
    /* A saved state may be older than the file. */
    const bool known = source->loaded && explorer->origin != ORIGIN_STATE;
    Entries entries = {0};
    if (!parse_entries(arguments->words[0],
                       known ? loaded_file(source->loaded)->count : DATA_SETS_MAX, &entries, error))
        return false;
    size_t shown = entries.count;
    for (size_t i = 0; i < data->source_count; i++)
        shown += data->sources[i] == source ? 0 : data->sources[i]->entries.count;
    if (known && shown > SHOWN_MAX)
        return FAIL(error, ERROR_USAGE, "at most %d data sets can be shown", SHOWN_MAX);
    source->entries = entries;
    selection_update(explorer, data);
    return true;
}

bool data_run_qunit(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    QUnit unit;
    Source *source = find_source(state, arguments->words[1], error);
    if (!source || !q_unit_find(arguments->words[0], &unit, error))
        return false;
    if (source->in_memory)
        return FAIL(error, ERROR_USAGE, "%s is not from a file, so its unit is known",
                    source->name);
    source->unit = unit;
    source->restored |= explorer->origin == ORIGIN_STATE;
    return source_reload(explorer, state, source, error) || explorer->origin == ORIGIN_STATE;
}

bool data_run_unload(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    DataState *data = state;
    if (arguments->count && strcmp(arguments->words[0], "all") == 0) {
        while (data->source_count)
            source_close(explorer, data, data->sources[0]);
        return true;
    }
    Source *source = find_source(data, arguments->words[0], error);
    if (source)
        source_close(explorer, data, source);
    return source;
}

void sources_save(const DataState *data, FILE *out)
{
    for (size_t i = 0; i < data->source_count; i++) {
        const Source *source = data->sources[i];
        char list[LIST_SIZE];
        if (source->in_memory)
            continue;
        fputs("data ", out);
        command_quote(out, source->path);
        fputc('\n', out);
        if (source->unit != Q_UNIT_AS_FILE)
            fprintf(out, "qunit %s\n", q_unit_name(source->unit));
        if (source->entries.count != 1 || source->entries.numbers[0] != 1)
            fprintf(out, "entries %s\n", format_entries(&source->entries, 0, list));
    }
}

typedef struct {
    char label[ITEM_SIZE], about[ITEM_SIZE], command[ITEM_SIZE];
} Item;

typedef struct {
    size_t count;
    Item items[MENU_ENTRIES_MAX + 3 * SOURCES_MAX + 1];
    Choice choices[MENU_ENTRIES_MAX + 3 * SOURCES_MAX + 1];
} Menu;

static Item *menu_add(Menu *menu)
{
    Item *item = &menu->items[menu->count];
    menu->choices[menu->count++] = (Choice){item->label, item->about, item->command};
    return item;
}

static void add_entry(Menu *menu, const Source *source, size_t number, size_t entry)
{
    const DataFile *file = loaded_file(source->loaded);
    const DataSet *set = &file->sets[entry - 1];
    const bool shown = entries_has(&source->entries, entry);
    char list[LIST_SIZE];
    Item *item = menu_add(menu);
    snprintf(item->label, ITEM_SIZE, file->count > 1 ? "[%c] %s #%zu" : "[%c] %s",
             shown ? 'x' : ' ', source->name, entry);
    snprintf(item->about, ITEM_SIZE, "%s%s%zu points, %s, resolution: %s", set->title,
             set->title[0] ? "; " : "", set->measurement.count, file->format,
             data_resolution_name(set));
    const char *others = format_entries(&source->entries, entry, list);
    if (shown)
        snprintf(item->command, ITEM_SIZE, "entries %s %zu", others, number);
    else if (source->entries.count)
        snprintf(item->command, ITEM_SIZE, "entries %s,%zu %zu", others, entry, number);
    else
        snprintf(item->command, ITEM_SIZE, "entries %zu %zu", entry, number);
}

static void add_source(Menu *menu, const Source *source, size_t number)
{
    const size_t count = source->loaded ? loaded_file(source->loaded)->count : 0;
    for (size_t entry = 1; entry <= count && menu->count < MENU_ENTRIES_MAX; entry++)
        add_entry(menu, source, number, entry);
    for (QUnit unit = Q_UNIT_AS_FILE; unit <= Q_UNIT_NANOMETRE && !source->in_memory; unit++) {
        if (unit == source->unit)
            continue;
        Item *item = menu_add(menu);
        snprintf(item->label, ITEM_SIZE, "    q %s%s", unit ? "in " : "as in the ",
                 q_unit_name(unit));
        snprintf(item->about, ITEM_SIZE, "Read %s again", source->name);
        snprintf(item->command, ITEM_SIZE, "qunit %s %zu", q_unit_name(unit), number);
    }
    Item *item = menu_add(menu);
    snprintf(item->label, ITEM_SIZE, "    unload %s", source->name);
    snprintf(item->about, ITEM_SIZE, "%s", source->path);
    snprintf(item->command, ITEM_SIZE, "unload %zu", number);
}

bool data_run_datasets(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)arguments;
    const DataState *data = state;
    if (!find_source(data, NULL, error))
        return false;
    Menu *menu = calloc(1, sizeof *menu);
    if (!menu)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < data->source_count; i++)
        add_source(menu, data->sources[i], i + 1);
    menu->choices[menu->count++] = (Choice){"open another file", NULL, "prompt data "};
    explorer_choose(explorer, "Data sets", "Enter shows or hides one.", menu->choices, menu->count);
    free(menu);
    return true;
}

void source_ask_unit(Explorer *explorer, const DataState *data, const Source *source)
{
    char question[ITEM_SIZE], yes[NUMBER_TEXT_SIZE], no[NUMBER_TEXT_SIZE];
    snprintf(question, sizeof question,
             "%s gives no unit for q, which is large for 1/Å. Is q in 1/nm?", source->name);
    snprintf(yes, sizeof yes, "qunit 1/nm %zu", number_of(data, source));
    snprintf(no, sizeof no, "qunit 1/A %zu", number_of(data, source));
    const Choice choices[] = {{"yes, 1/nm", "Divide q by 10", yes},
                              {"no, 1/Å", "Take q as it is written", no}};
    explorer_choose(explorer, "Unit of q", question, choices, COUNT_OF(choices));
}
