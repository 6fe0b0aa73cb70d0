/* Finds models by name: built in, in the user's data folder, or by path. One thread uses a
 * catalogue; what it returns stays valid, for all threads, until it is freed. */
#pragma once

#include "compute/model/composite.h"

typedef struct Catalogue Catalogue;

/* NULL only if memory ran out. Models are parsed when first asked for. */
Catalogue *catalogue_create(void);
void catalogue_free(Catalogue *catalogue);

/* The built-in models by family and name, then those in the user's folder. */
size_t catalogue_count(const Catalogue *catalogue);
const char *catalogue_name(const Catalogue *catalogue, size_t index);

/* `name` is a path if it ends in ".c". A user's file is read again at each call, and the same
 * pointer comes back while its text is the same. */
const Model *catalogue_model(Catalogue *catalogue, const char *name, Error *error);

/* Parses names joined by '@', '*' and '+', which bind in that order. As for models, the same
 * pointer comes back until a file changes. */
const Composite *catalogue_compose(Catalogue *catalogue, const char *expression, Error *error);

/* What the expressions that it has been given take: about 10 kB each. */
size_t catalogue_expression_bytes(const Catalogue *catalogue);

/* Whether the expression names a model by path, which means compiling code from outside. */
bool expression_names_file(const char *expression);
