/* The averaging kernels of a model that has its own powder average. */
#define POWDER 0
#include "tests/lint/average.c" /* NOLINT(bugprone-suspicious-include) */
