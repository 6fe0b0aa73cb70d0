/* The values that a sweep or an animation takes one number of the sample through. */
#pragma once

#include "tui/explorer/explorer.h"

enum { COURSE_MAX = 12 };

typedef struct {
    const Composite *composite; /* NULL for no course */
    Slot slot;
    bool ratios; /* between its values it goes by equal ratios, not by equal steps */
    bool whole;
    size_t count;
    double values[COURSE_MAX];
} Course;

/* Reads "[NAME] [FROM:TO[:COUNT]|A,B,C]". Without a name it takes the selected row, and without
 * values a stretch around the present one. */
bool course_read(const Explorer *explorer, const Arguments *arguments, Course *course,
                 Error *error);

/* The value at a fraction of the way from the first to the last, rounded to be readable. */
double course_value(const Course *course, double fraction);

/* The live sample with that value, and its ties followed. */
bool course_sample(const Explorer *explorer, const Course *course, double value, Sample *sample,
                   Error *error);

/* After a change of model: finds the number of the same name, or ends the course. */
void course_follow(const Explorer *explorer, Course *course);
