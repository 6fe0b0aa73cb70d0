/* NXcanSAS, in the spellings of the standard, of early Mantid, of Irena and of SasView. */
#include "compute/data/readers.h"

#ifdef SASCOPE_HDF5_SONAME

#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/data/hdf5_file.h"
#include "compute/data/row.h"
#include "compute/data/units.h"

typedef char Name[HDF5_TEXT_SIZE];

/* How a dataset's numbers are laid over the points of I. */
typedef struct {
    Name name; /* "" where the group has none */
    Hdf5Array array;
    double unit;
    size_t offset, repeat, period; /* point i has number offset + i / repeat % period */
    bool edges;                    /* of bins, so the point lies between two */
} Source;

typedef struct {
    Reading *reading;
    Hdf5Id id;
    Axis axis;
    Source sources[COLUMN_COUNT];
} Group;

typedef struct {
    Reading *reading;
    Name title; /* of the entry that the visit is in */
    bool found;
} Walk;

static bool has_class(Hdf5Id group, const char *wanted)
{
    Name class;
    return (hdf5_attribute(group, ".", "canSAS_class", class) ||
            hdf5_attribute(group, ".", "NX_class", class)) &&
           strcmp(text_trim(class), wanted) == 0;
}

/* The items of a list such as "dQw,dQl", "Qx Qy" or "Qx:Qy". */
static size_t split_list(char *list, Span items[CELLS_MAX])
{
    for (char *mark = list; (mark = strpbrk(mark, ",;:"));)
        *mark = ' ';
    return row_split(span_of(list), ' ', items);
}

/* Takes the dataset for this column, if it exists and the column has none yet. */
static void offer(Group *group, Column column, const char *name)
{
    if (!group->sources[column].name[0] && hdf5_has(group->id, name))
        text_copy(group->sources[column].name, sizeof(Name), name);
}

static void offer_attribute(Group *group, Column column, const char *owner, const char *key)
{
    Name name;
    if (hdf5_attribute(group->id, owner, key, name))
        offer(group, column, text_trim(name));
}

static void find_intensity(Group *group)
{
    offer_attribute(group, COLUMN_VALUE, ".", "signal");
    offer(group, COLUMN_VALUE, "I");
    const char *signal = group->sources[COLUMN_VALUE].name;
    offer_attribute(group, COLUMN_ERROR, signal, "uncertainties");
    offer_attribute(group, COLUMN_ERROR, signal, "uncertainty");
    offer_attribute(group, COLUMN_ERROR, ".", "I_uncertainties");
    offer_attribute(group, COLUMN_ERROR, ".", "I_uncertainty");
    offer(group, COLUMN_ERROR, "Idev");
    offer_attribute(group, COLUMN_MASK, ".", "mask");
    offer(group, COLUMN_MASK, "mask");
    offer(group, COLUMN_MASK, "Mask");
}

static void find_axes(Group *group)
{
    if (hdf5_has(group->id, "Qx") && hdf5_has(group->id, "Qy")) {
        offer(group, COLUMN_X, "Qx");
        offer(group, COLUMN_Y, "Qy");
        group->axis = AXIS_DETECTOR;
    }
    offer(group, COLUMN_X, "Q");
    offer_attribute(group, COLUMN_X, ".", "I_axes");
    offer(group, COLUMN_X, "q");
}

/* A list of two on the detector is along and across q, as SasView takes them. */
static void offer_resolutions(Group *group, Column axis, const char *key)
{
    Name list, name;
    Span items[CELLS_MAX];
    hdf5_attribute(group->id, group->sources[axis].name, key, list);
    const size_t count = split_list(list, items);
    for (size_t i = 0; i < count; i++) {
        Column column = axis == COLUMN_Y || (i > 0 && group->axis == AXIS_DETECTOR) ? COLUMN_ACROSS
                                                                                    : COLUMN_SIGMA;
        if (span_has(items[i], "dQl"))
            column = COLUMN_LENGTH;
        else if (span_has(items[i], "dQw"))
            column = COLUMN_WIDTH;
        if (group->axis == AXIS_Q || column == COLUMN_SIGMA || column == COLUMN_ACROSS)
            offer(group, column, span_copy(items[i], name, sizeof name));
    }
}

static void find_resolution(Group *group)
{
    static const char *const keys[] = {"resolutions", "resolution", "uncertainties", "uncertainty"};
    const Source *sources = group->sources;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        offer_resolutions(group, COLUMN_X, keys[i]);
        offer_resolutions(group, COLUMN_Y, keys[i]);
    }
    if (group->axis == AXIS_DETECTOR) {
        offer(group, COLUMN_SIGMA, "Qxdev");
        offer(group, COLUMN_ACROSS, "Qydev");
    } else if (!sources[COLUMN_SIGMA].name[0] && !sources[COLUMN_LENGTH].name[0]) {
        offer_attribute(group, COLUMN_SIGMA, ".", "Q_uncertainties");
        offer(group, COLUMN_SIGMA, "Qdev");
        offer(group, COLUMN_LENGTH, "dQl");
        offer(group, COLUMN_WIDTH, "dQw");
    }
}

static bool load(Group *group, Column column)
{
    Source *source = &group->sources[column];
    Reading *reading = group->reading;
    Name unit;
    if (!source->name[0])
        return true;
    if (!hdf5_attribute(group->id, source->name, "units", unit))
        hdf5_attribute(group->id, source->name, "unit", unit);
    if (column == COLUMN_VALUE)
        unit_check_intensity(reading, span_of(unit));
    if (column < COLUMN_VALUE && !unit_of_attribute(reading, span_of(unit), &source->unit))
        return false;
    const size_t limit = (size_t)POINTS_MAX * (column <= COLUMN_Y ? 3 : 1);
    return hdf5_array(group->id, source->name, limit, &source->array, reading->error);
}

/* Gives the source one number for each point, for all, or for each row or column of I. */
static bool lay_over(Group *group, Column column)
{
    Source *source = &group->sources[column];
    const Hdf5Array *values = &group->sources[COLUMN_VALUE].array;
    const size_t count = source->array.count;
    const size_t across = values->rank ? values->shape[values->rank - 1] : 1;
    const size_t down = across ? values->count / across : 0;
    source->repeat = 1;
    source->period = count;
    if (count == values->count || (count == 0 && column != COLUMN_X))
        return true;
    if (column <= COLUMN_Y && source->array.rank == 3 && count >= 2 * values->count &&
        count == source->array.shape[0] * values->count) {
        source->period = values->count;
        source->offset = column == COLUMN_Y ? values->count : 0;
        return true;
    }
    const size_t length = column == COLUMN_Y ? down : across; /* unless I is transposed */
    const bool transposed = count != length && count != length + 1;
    const bool by_row = group->axis == AXIS_DETECTOR && (column == COLUMN_Y) != transposed;
    source->repeat = by_row ? across : 1;
    source->period = count == 1 ? 1 : by_row ? down : across;
    source->edges = column <= COLUMN_Y && count == source->period + 1;
    return source->edges || count == source->period ||
           FAIL(group->reading->error, ERROR_INPUT, "%s has %zu numbers, but I has %zu",
                source->name, count, values->count);
}

static bool load_all(Group *group)
{
    Source *sources = group->sources;
    Error *error = group->reading->error;
    find_intensity(group);
    find_axes(group);
    if (!sources[COLUMN_VALUE].name[0] || !sources[COLUMN_X].name[0])
        return FAIL(error, ERROR_INPUT, "there is no dataset %s",
                    sources[COLUMN_X].name[0] ? "I" : "Q");
    if (!load(group, COLUMN_VALUE) || !load(group, COLUMN_X))
        return false;
    if (group->axis == AXIS_Q && sources[COLUMN_X].array.rank == 3 &&
        sources[COLUMN_VALUE].array.rank == 2) { /* one Q with the components stacked */
        offer(group, COLUMN_Y, sources[COLUMN_X].name);
        group->axis = AXIS_DETECTOR;
    }
    find_resolution(group);
    if (strcmp(sources[COLUMN_X].name, sources[COLUMN_Y].name) == 0 &&
        strcmp(sources[COLUMN_SIGMA].name, sources[COLUMN_ACROSS].name) == 0)
        sources[COLUMN_SIGMA].name[0] = sources[COLUMN_ACROSS].name[0] = '\0';
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        const bool loaded = column == COLUMN_X || column == COLUMN_VALUE;
        if ((!loaded && !load(group, column)) || !lay_over(group, column))
            return false;
    }
    return true;
}

static Point point_at(const Group *group, size_t index)
{
    Point point = point_empty();
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        const Source *source = &group->sources[column];
        if (source->array.count == 0)
            continue;
        const double *number =
            source->array.numbers + source->offset + index / source->repeat % source->period;
        const double unit = source->unit > 0 ? source->unit : group->sources[COLUMN_X].unit;
        point.at[column] = source->edges ? (number[0] + number[1]) / 2 : number[0];
        point.at[column] *= column < COLUMN_VALUE && unit > 0 ? unit : 1;
    }
    return point;
}

/* Leading dimensions of I, such as time, give one set each. */
static bool keep_frames(const Group *group, const char *title)
{
    const Hdf5Array *values = &group->sources[COLUMN_VALUE].array;
    size_t frame = values->rank ? values->shape[values->rank - 1] : 1;
    if (group->axis == AXIS_DETECTOR && values->rank > 1)
        frame *= values->shape[values->rank - 2];
    Draft draft = {.axis = group->axis};
    bool done = values->count > 0 || reading_keep(group->reading, &draft);
    for (size_t i = 0; done && i < values->count; i++) {
        const Point point = point_at(group, i);
        done = draft_add(&draft, &point, group->reading->error);
        if (done && (i + 1) % frame == 0) {
            text_copy(draft.title, sizeof draft.title, title);
            draft.q_unit = group->sources[COLUMN_X].unit;
            done = reading_keep(group->reading, &draft);
        }
    }
    draft_clear(&draft);
    return done;
}

static bool visit_group(Hdf5Id id, const char *path, void *context)
{
    Walk *walk = context;
    if (has_class(id, "SASentry"))
        hdf5_text(id, "title", walk->title);
    if (!has_class(id, "SASdata"))
        return true;
    walk->found = true;
    Group group = {.reading = walk->reading, .id = id, .axis = AXIS_Q};
    const bool done = load_all(&group) && keep_frames(&group, walk->title[0] ? walk->title : path);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        free(group.sources[column].array.numbers);
    if (!done)
        error_prefix(walk->reading->error, "in /%.200s: ", path);
    return done;
}

bool nxcansas_read(Reading *reading, Span bytes)
{
    reading->file->format = "NXcanSAS";
    Walk walk = {.reading = reading};
    return hdf5_visit(bytes, visit_group, &walk, reading->error) &&
           (walk.found || FAIL(reading->error, ERROR_INPUT,
                               "HDF5, but not NXcanSAS: no group in it has the class SASdata"));
}

#else

bool nxcansas_read(Reading *reading, Span bytes)
{
    (void)bytes;
    return FAIL(reading->error, ERROR_INPUT,
                "an HDF5 file, and this sascope was built without HDF5");
}

#endif
