/* A broken machine must not cause a crash, a hang or a wrong curve. The faults that need a terminal
 * are with the explorer's tests. */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/excess.h"
#include "tests/support/process.h"
#include "tests/support/screen.h"

#define SPHERE "eval sphere radius=60 background=0 --q 0.05 --dtype double"

static void assert_right(const Outcome *outcome)
{
    double value;
    assert_status(outcome, 0);
    assert_int_equal(last_column(outcome->out, &value, 1), 1);
    assert_close(value, 270.2867, 1e-6);
}

/* Lasts until the next call. */
static const char *inside(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", screen_folder(), name);
    return path;
}

static const Outcome *run_as(Process process, const char *words)
{
    process_start(&process, words);
    return process_finish(&process);
}

static void skip_without_opencl(void)
{
    if (strstr(process_run("devices --device opencl")->out, "not available")) {
        print_message("no OpenCL device\n");
        skip();
    }
}

typedef enum { DAMAGE_CUT, DAMAGE_FLIP, DAMAGE_EMPTY, DAMAGE_COUNT } Damage;

static void damage_files(const char *pattern, Damage damage)
{
    glob_t found;
    assert_int_equal(glob(inside(pattern), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const int file = open(found.gl_pathv[i], O_RDWR);
        const off_t middle = lseek(file, 0, SEEK_END) / 2;
        assert_true(middle > 0); /* so the run before has mended it */
        if (damage == DAMAGE_FLIP)
            assert_int_equal(pwrite(file, "not a program", 13, middle), 13);
        else
            assert_int_equal(ftruncate(file, damage == DAMAGE_CUT ? middle : 0), 0);
        close(file);
    }
    globfree(&found);
}

static void survive_damage(const char *device, Damage damages)
{
    char words[2 * PATH_MAX], pattern[64];
    const char *shared = getenv("XDG_CACHE_HOME"); /* PoCL's own cache is not under test */
    snprintf(words, sizeof words,
             SPHERE " --device %s '$XDG_CACHE_HOME=%s' '$POCL_CACHE_DIR=%s/pocl/kcache'", device,
             inside(device), shared ? shared : screen_folder());
    snprintf(pattern, sizeof pattern, "%s/sascope/*.program", device);
    assert_right(process_run("%s", words));
    for (Damage damage = 0; damage < damages; damage++) {
        damage_files(pattern, damage);
        assert_right(process_run("%s", words));
    }
}

static void damaged_cache_on_cpu(void **state)
{
    (void)state;
    survive_damage("cpu", testing_all() ? DAMAGE_COUNT : DAMAGE_EMPTY);
}

static void damaged_cache_on_opencl(void **state)
{
    (void)state;
    skip_without_opencl();
    survive_damage("opencl", testing_all() ? DAMAGE_COUNT : 1);
}

/* The file is sparse, so it takes no room. */
static void plant(const char *name, off_t mebibytes, time_t read_at)
{
    const int file = open(inside(name), O_WRONLY | O_CREAT, 0600);
    const struct timespec times[2] = {{.tv_sec = read_at}, {.tv_nsec = UTIME_OMIT}};
    assert_int_equal(ftruncate(file, mebibytes << 20), 0);
    assert_int_equal(futimens(file, times), 0);
    close(file);
}

static void overgrown_cache(void **state)
{
    (void)state;
    assert_int_equal(mkdir(inside("grown"), 0700), 0);
    assert_int_equal(mkdir(inside("grown/sascope"), 0700), 0);
    plant("grown/sascope/a.program", 100, 3000);
    plant("grown/sascope/b.program", 100, 1000);
    plant("grown/sascope/c.program", 100, 2000);
    plant("grown/sascope/notes.txt", 300, 0);
    assert_right(process_run(SPHERE " --device cpu '$XDG_CACHE_HOME=%s'", inside("grown")));
    assert_int_equal(access(inside("grown/sascope/a.program"), F_OK), 0);
    assert_int_equal(access(inside("grown/sascope/b.program"), F_OK), -1);
    assert_int_equal(access(inside("grown/sascope/c.program"), F_OK), 0);
    assert_int_equal(access(inside("grown/sascope/notes.txt"), F_OK), 0);
}

static void read_only_home(void **state)
{
    (void)state;
    char words[2 * PATH_MAX];
    assert_int_equal(mkdir(inside("locked"), 0500), 0);
    snprintf(words, sizeof words, SPHERE " $XDG_CACHE_HOME $XDG_DATA_HOME '$HOME=%s'",
             inside("locked"));
    assert_right(run_as((Process){.unprivileged = true}, words));
    assert_int_equal(rmdir(inside("locked")), 0);
}

static void missing_home(void **state)
{
    (void)state;
    assert_right(process_run(SPHERE " $XDG_CACHE_HOME $XDG_DATA_HOME $HOME"));
    screen_write_file("plain", "");
    assert_right(
        process_run(SPHERE " $XDG_CACHE_HOME $XDG_DATA_HOME '$HOME=%s'", inside("plain/home")));
}

static void full_cache(void **state)
{
    (void)state;
    /* A file system of one page, which only this run can see. */
    screen_write_file("full.sh", "mkdir -p full && mount -t tmpfs -o size=4k none full || exit\n"
                                 "export XDG_CACHE_HOME=\"$PWD/full\"\n"
                                 "\"$@\" && test -z \"$(find full -type f)\"\n");
    const Process alone = {.program = "unshare"};
    if (run_as(alone, "-rm sh full.sh true")->status != 0) {
        print_message("no mount namespaces here\n");
        skip();
    }
    assert_right(run_as(alone, "-rm sh full.sh '" SASCOPE_PROGRAM "' " SPHERE " --device cpu"));
}

static void eight_processes_fill_one_cache(void **state)
{
    (void)state;
    char words[2 * PATH_MAX];
    snprintf(words, sizeof words, SPHERE " --device cpu '$XDG_CACHE_HOME=%s'", inside("crowd"));
    Process processes[8] = {0};
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        process_start(&processes[i], words);
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        assert_right(process_finish(&processes[i]));
    glob_t found;
    assert_int_equal(glob(inside("crowd/sascope/*.part"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    /* With nowhere to compile, the answer can only come from the cache. */
    assert_right(process_run("%s $TMPDIR=/dev/null", words));
}

static void no_opencl_platform(void **state)
{
    (void)state;
    assert_int_equal(mkdir(inside("vendors"), 0700), 0);
    assert_right(process_run(SPHERE " $OCL_ICD_VENDORS=vendors/"));
    const Outcome *outcome = process_run(SPHERE " --device opencl $OCL_ICD_VENDORS=vendors/");
    assert_status(outcome, 1);
    assert_contains(outcome->err, "OpenCL");
    outcome = process_run("compare sphere --engines single,double $OCL_ICD_VENDORS=vendors/");
    assert_status(outcome, 0);
    assert_contains(outcome->out, "/single on ");
    assert_contains(process_run("devices --device opencl $OCL_ICD_VENDORS=vendors/")->out,
                    "not available");
}

static void cpu_loads_no_driver(void **state)
{
    (void)state;
    screen_write_file("canary/canary.icd", "libcanary.so\n");
    const char *const traced = "$OCL_ICD_VENDORS=canary/ $LD_DEBUG=libs";
    assert_contains(process_run(SPHERE " --device opencl %s", traced)->err, "libcanary.so");
    const Outcome *outcome = process_run(SPHERE " --device cpu %s", traced);
    assert_right(outcome);
    assert_null(strstr(outcome->err, "libcanary.so"));
    assert_null(strstr(outcome->err, "libcuda"));
}

static void no_compiler(void **state)
{
    (void)state;
    const Outcome *outcome = process_run(SPHERE " --device cpu $PATH=/absent");
    assert_status(outcome, 1);
    assert_contains(outcome->err, "compiler");
    skip_without_opencl();
    outcome = process_run(SPHERE " $SASCOPE_CC=absent");
    assert_right(outcome);
    assert_null(strstr(outcome->out, "cpu/"));
    if (!strstr(process_run("devices")->out, "GPU,"))
        assert_contains(outcome->err, "compiler");
}

static void closed_pipe_and_full_disk(void **state)
{
    (void)state;
    static const char *const lines[] = {"eval sphere --q 0.001:1:100000 --device cpu --quiet",
                                        "models", "--help"};
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    close(ends[0]);
    const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const Outcome *outcome = run_as((Process){.output = ends[1]}, lines[i]);
        assert_status(outcome, 0);
        assert_string_equal(outcome->err, "");
        outcome = run_as((Process){.output = full}, lines[i]);
        assert_status(outcome, 1);
        assert_contains(outcome->err, "No space left");
    }
    close(full);
    close(ends[1]);
}

static void decimal_comma_locale(void **state)
{
    (void)state;
    if (run_as((Process){.program = "localedef"}, "-i de_DE -f UTF-8 ./de_DE.UTF-8")->status != 0) {
        print_message("the de_DE locale cannot be made\n");
        skip();
    }
    const char *const german = "$LOCPATH=. $LC_ALL=de_DE.UTF-8";
    char words[2 * PATH_MAX];
    snprintf(words, sizeof words, "decimal_point %s", german);
    assert_string_equal(run_as((Process){.program = "locale"}, words)->out, ",\n");
    /* A cold cache, so that the kernel's source is written in this locale too. */
    assert_right(process_run(SPHERE " radius=1.5*4nm --device cpu %s '$XDG_CACHE_HOME=%s'", german,
                             inside("german")));
    screen_write_file("points.txt", "0.015 2.5 0.25\n0.025 1.5 0.25\n");
    assert_contains(process_run("data points.txt %s", german)->out, "\n1.50000000000000e-02 2.5");
}

static void assert_harmless(const char *text)
{
    assert_non_null(text);
    assert_null(strpbrk(text, "\033\a\r"));
    assert_null(strstr(text, "\xc2\x9b"));
}

static void escape_sequences_stay_text(void **state)
{
    (void)state;
#define NASTY                                                                                      \
    "\033]0;x\a\033[2J\xc2\x9b"                                                                    \
    "1m\r"
    screen_write_file(NASTY ".txt", "title: " NASTY "\n0.01 2 1\n0.02 1 1\n0 1 1\n");
    screen_write_file(NASTY ".dat", NASTY "\n");
    screen_write_file(
        "nasty.c",
        "/*\n[model]\ntitle = a\033[2J\nfamily = b\033[2J\nkind = intensity\nabout = c\033[2J\n"
        "[parameters]\nx = 1 | \033[2J | 0 2 | - | d\033[2J\n*/\n#error \033[2J\n"
        "INLINE real intensity(real q, real x) { return q + x; }\n");
    static const struct {
        const char *words;
        int status;
    } cases[] = {
        {"data " NASTY ".txt", 0},
        {"data " NASTY ".dat", 1},
        {"data absent" NASTY, 1},
        {"plot sphere --device cpu " NASTY ".txt", 0},
        {"plot sphere --device cpu --output nasty.svg " NASTY ".txt", 0},
        {"eval " NASTY, 2},
        {"eval sphere radius=" NASTY, 2},
        {"eval sphere --" NASTY, 2},
        {"describe nasty.c", 0},
        {"eval nasty.c --device cpu", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome *outcome = process_run("%s", cases[i].words);
        assert_status(outcome, cases[i].status);
        assert_harmless(outcome->out);
        assert_harmless(outcome->err);
    }
    char *svg = screen_read_file("nasty.svg");
    assert_harmless(svg);
    free(svg);
}

/* bench_limits has the times. */
static void limits_refuse_within_a_memory_cap(void **state)
{
    (void)state;
    for (const Excess *excess = excesses(); excess->words; excess++) {
        const Outcome *outcome = run_as((Process){.memory = MEMORY_CAP}, excess->words);
        assert_contains(outcome->err, excess->message);
        assert_status(outcome, excess->status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_cache_on_cpu),
        cmocka_unit_test(damaged_cache_on_opencl),
        cmocka_unit_test(overgrown_cache),
        cmocka_unit_test(read_only_home),
        cmocka_unit_test(missing_home),
        cmocka_unit_test(full_cache),
        cmocka_unit_test(eight_processes_fill_one_cache),
        cmocka_unit_test(no_opencl_platform),
        cmocka_unit_test(cpu_loads_no_driver),
        cmocka_unit_test(no_compiler),
        cmocka_unit_test(closed_pipe_and_full_disk),
        cmocka_unit_test(decimal_comma_locale),
        cmocka_unit_test(escape_sequences_stay_text),
        cmocka_unit_test(limits_refuse_within_a_memory_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
