#include "compute/backend/nvrtc.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "compute/backend/assemble.h"
#include "compute/backend/library.h"

enum { NVRTC_COMPILATION_ERROR = 6 };

static struct {
    int (*version)(int *major, int *minor);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *log);
    int (*cubin_size)(void *program, size_t *size);
    int (*cubin)(void *program, char *cubin);
    int (*destroy)(void **program);
    const char *(*error_text)(int code);
    int loaded_version;
} nvrtc;

static void load(void)
{
    static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                        "libnvrtc.so", "/usr/local/cuda/lib64/libnvrtc.so"};
    const Symbol symbols[] = {
        {"nvrtcVersion", &nvrtc.version},
        {"nvrtcCreateProgram", &nvrtc.create},
        {"nvrtcCompileProgram", &nvrtc.compile},
        {"nvrtcGetProgramLogSize", &nvrtc.log_size},
        {"nvrtcGetProgramLog", &nvrtc.log},
        {"nvrtcGetCUBINSize", &nvrtc.cubin_size},
        {"nvrtcGetCUBIN", &nvrtc.cubin},
        {"nvrtcDestroyProgram", &nvrtc.destroy},
        {"nvrtcGetErrorString", &nvrtc.error_text},
    };
    int major, minor;
    if (library_load(files, COUNT_OF(files), symbols, COUNT_OF(symbols)) &&
        nvrtc.version(&major, &minor) == 0)
        nvrtc.loaded_version = 10 * major + minor;
}

int nvrtc_version(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return nvrtc.loaded_version;
}

static bool explain(void *program, int code, Error *error)
{
    size_t size = 0;
    nvrtc.log_size(program, &size);
    char *log = calloc(1, size + 1);
    if (!log)
        return FAIL_MEMORY(error);
    nvrtc.log(program, log);
    if (code == NVRTC_COMPILATION_ERROR)
        driver_compile_failed(log, error);
    else
        error_set(error, ERROR_DEVICE, "cuda: %s\n%s", nvrtc.error_text(code), log);
    free(log);
    return false;
}

bool nvrtc_compile(const char *source, Dtype dtype, int capability, Binary *cubin, Error *error)
{
    void *program;
    if (!nvrtc_version() || nvrtc.create(&program, source, "program", 0, NULL, NULL) != 0)
        return FAIL(error, ERROR_DEVICE, "cuda: NVRTC does not start");
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=sm_%d", capability);
    /* Division and roots to 2 ulp, as OpenCL has them. */
    const char *const options[] = {architecture,        "-w",         "--prec-div=false",
                                   "--prec-sqrt=false", "--ftz=true", "-default-device",
                                   "--use_fast_math"};
    int code = nvrtc.compile(program, (int)COUNT_OF(options) - (dtype != DTYPE_FAST), options);
    if (code == 0)
        code = nvrtc.cubin_size(program, &cubin->size);
    bool done = code == 0 || explain(program, code, error);
    if (done && !(cubin->bytes = malloc(cubin->size)))
        done = FAIL_MEMORY(error);
    if (done)
        nvrtc.cubin(program, cubin->bytes);
    nvrtc.destroy(&program);
    return done;
}

bool nvrtc_check(const char *source, Dtype dtype, Error *error)
{
    const DeviceInfo gpu = {.backend = BACKEND_CUDA, .has_half_arithmetic = true};
    char *whole = assemble(&gpu, cuda_driver.dialect, source, dtype, error);
    Binary cubin = {0};
    const bool done = whole && nvrtc_compile(whole, dtype, 80, &cubin, error);
    free(cubin.bytes);
    free(whole);
    return done;
}
