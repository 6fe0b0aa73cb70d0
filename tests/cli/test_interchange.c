#include <stdlib.h>
#include <string.h>

#include "tests/support/beamline.h"
#include "tests/support/process.h"
#include "tests/support/screen.h"
#include "tui/interchange/interchange.h"

static Error error;
static Notes notes;

static Exchange make(const char *expression, const char *values)
{
    Exchange exchange = {0};
    rig_sample(&exchange.sample, expression, values);
    return exchange;
}

/* Lasts until the next call. */
static const char *written(ExchangeWriter *writer, const Exchange *exchange)
{
    static char text[16384];
    FILE *out = fmemopen(text, sizeof text, "w");
    notes = (Notes){0};
    const bool done = writer(exchange, out, &notes, &error);
    fclose(out);
    return done ? text : NULL;
}

static const char *read_back(const char *model, const char *text)
{
    Exchange exchange = make(model, "");
    Notes said = {0};
    assert_done(sasview_read(text, rig.catalogue, &exchange, &said, &error), &error);
    const char *line = written(command_line_write, &exchange);
    notes = said;
    return line;
}

static void a_shell_reads_the_command_line_back(void **state)
{
    (void)state;
    Exchange exchange =
        make("cylinder@hardsphere", "length=2*(radius+1nm) radius_pd=0.1 radius_effective_mode=0");
    exchange.q = (Scan){SCAN_LOG, 0.01, 0.2, .count = 7};
    exchange.resolution.slit_width = 0.003;
    exchange.method = (Method){.device.backend = BACKEND_CPU, .dtype = DTYPE_DOUBLE};
    assert_string_equal(
        written(command_line_write, &exchange),
        "sascope cylinder@hardsphere radius_pd=0.1 radius_effective_mode=unconstrained "
        "length='2*(radius+1nm)' --q 0.01:0.2:7 --slit 0:0.003 --device cpu --dtype double");

    exchange = make("sphere*sphere", "");
    exchange.files[0].path = "it's $(a) \033[2J\n.txt";
    exchange.file_count = 1;
    const char *line = written(command_line_write, &exchange);
    assert_null(strpbrk(line, "\033\n"));
    char script[1024];
    snprintf(script, sizeof script, "sascope() { printf '<%%s>' \"$@\"; }\n%s\n", line);
    screen_write_file("line.sh", script);
    Process shell = {.program = "bash"};
    process_start(&shell, "line.sh");
    assert_string_equal(process_finish(&shell)->out,
                        "<sphere*sphere><--data><it's $(a) \033[2J\n.txt>");
}

static const Outcome *run_python(const char *words)
{
    const char *chosen = getenv("SASCOPE_PYTHON");
    Process python = {.program = chosen ? chosen : "python3"};
    process_start(&python, words);
    return process_finish(&python);
}

static void assert_peer_agrees(const Exchange *exchange, size_t count, double tolerance)
{
    double ours[64], theirs[64];
    screen_write_file("script.py", written(script_write, exchange));
    const Outcome *outcome = run_python("script.py $SAS_OPENCL=none");
    assert_status(outcome, 0);
    assert_int_equal(last_column(outcome->out, theirs, 64), count);
    char script[4096];
    snprintf(script, sizeof script,
             "sascope() { '%s' eval \"$@\" --device cpu --dtype double; }\n%s\n", SASCOPE_PROGRAM,
             written(command_line_write, exchange));
    screen_write_file("line.sh", script);
    Process shell = {.program = "bash"};
    process_start(&shell, "line.sh");
    assert_int_equal(last_column(process_finish(&shell)->out, ours, 64), count);
    for (size_t i = 0; i < count; i++)
        assert_close(ours[i], theirs[i], tolerance);
}

static void sasmodels_runs_the_script(void **state)
{
    (void)state;
    if (run_python("-c 'import sasmodels'")->status != 0) {
        print_message("set SASCOPE_PYTHON to a Python that has sasmodels\n");
        skip();
    }
    Exchange exchange = make("cylinder@hardsphere+core_multi_shell",
                             "A_length=5*A_radius A_radius_pd=0.2 A_radius_pd_type=schulz "
                             "A_structure_factor_mode=1 B_n=2 B_sld2=3");
    exchange.q = (Scan){SCAN_LOG, 0.005, 0.1, .count = 20};
    assert_peer_agrees(&exchange, 20, 1e-5);

    /* sasmodels smears on the points asked for, so it needs many, and a smooth curve. */
    exchange = make("dab", "");
    exchange.q = (Scan){SCAN_LOG, 0.02, 0.03, .count = 60};
    exchange.resolution.pinhole = 0.1;
    assert_peer_agrees(&exchange, 60, 2e-3);
    exchange.resolution = (Resolution){.slit_length = 0.02};
    assert_peer_agrees(&exchange, 60, 2e-3);

    exchange = make("dab", "");
    exchange.axis = AXIS_SESANS;
    exchange.points = (Scan){SCAN_LOG, 50, 500, .count = 10};
    assert_peer_agrees(&exchange, 10, 2e-2);

    exchange =
        make("cylinder", "theta=40 theta_pd=10 theta_pd_n=9 sld_M0=2 sld_mtheta=70 up_frac_i=0.2");
    exchange.axis = AXIS_DETECTOR;
    exchange.points = (Scan){SCAN_SQUARE, .max = 0.05, .count = 16, .side = 4};
    assert_peer_agrees(&exchange, 16, 1e-6);
}

static void the_script_spells_out_a_distribution(void **state)
{
    (void)state;
    Exchange exchange = make("cylinder", "length=2*radius radius_pd=0.1 radius_pd_type=schulz");
    exchange.multiple = 0.2;
    const char *script = written(script_write, &exchange);
    assert_contains(script, "    radius_pd=0.1,\n    radius_pd_n=80,\n    radius_pd_nsigma=8,\n"
                            "    radius_pd_type=\"schulz\",\n    length=40,  # 2*radius\n");
    assert_contains(notes.text[0], "multiple scattering");
}

static void sasview_text_goes_there_and_back(void **state)
{
    (void)state;
    Exchange exchange = make("core_multi_shell@hardsphere",
                             "n=2 sld2=1/3 thickness2_pd=0.1 thickness2_pd_type=schulz "
                             "structure_factor_mode=1 sld_core_M0=2");
    exchange.q = (Scan){SCAN_LOG, 0.01, 0.2, .count = SCAN_POINTS_DEFAULT};
    exchange.fitted[PARAMETER_SCALE][0] = true;
    const Resolution resolutions[] = {{.pinhole = 0.07},
                                      {.slit_length = 0.117, .slit_width = 0.01}};
    for (size_t i = 0; i < COUNT_OF(resolutions); i++) {
        exchange.resolution = resolutions[i];
        char *line = strdupa(written(command_line_write, &exchange));
        char *text = strdupa(written(sasview_write, &exchange));
        assert_contains(
            text,
            "sasview_parameter_values:model_name,core_multi_shell:scale,True,1,None,0,inf,():");
        assert_contains(text, ",80,8,schulz:multiplicity,2:");
        assert_contains(
            text,
            ":fitpage_category,Sphere:fitpage_model,core_multi_shell:fitpage_structure,hardsphere");
        assert_null(strstr(text, "thickness3"));
        assert_string_equal(read_back("sphere", text), line);
    }
    exchange = make("sphere+cylinder", "");
    assert_null(written(sasview_write, &exchange));
    assert_contains(error.text, "sums");
}

static void sasview_text_is_read_in_its_several_forms(void **state)
{
    (void)state;
    /* A saved file, from Windows. */
    assert_string_equal(
        read_back(
            "cylinder",
            "\xef\xbb\xbfsasview_parameter_values\r\nmodel_name,sphere\r\n"
            "sphere,None,,None,,,()\r\nradius,True,72.5,0.3,0.0,inf,()\r\n"
            "sld,False,2,None,-inf,inf,('M1', 'sld', 'M2.sld', 'M2.sld', True)\r\n"
            "hardsphere,None,,None,,,()\r\nvolfraction,False,0.3,None,0,0.74,()\r\n"
            "radius.width,False,0,None,0,1,35,3,gaussian\r\nup_angle,False,0,None,0,360,()\r\n"),
        "sascope sphere@hardsphere sld=2 radius=72.5 volfraction=0.3");
    assert_contains(notes.text[0], "constraint");
    assert_contains(notes.text[1], "up_angle");

    /* SasView 4 names no model. */
    assert_string_equal(
        read_back("cylinder", "sasview_parameter_values:radius,True,31,0,inf:"
                              "radius.width,False,0.2,lognormal,0,1:radius.npts,False,21,,:"),
        "sascope cylinder radius=31 radius_pd=0.2 radius_pd_n=21 radius_pd_type=lognormal");

    /* With data, position 1 may be their own resolution or a pinhole. */
    assert_string_equal(
        read_back("sphere",
                  "sasview_parameter_values:model_name,sphere:radius,True,40,None,0,inf,():"
                  "is_data,True:data_name,['C:\\a.txt']:smearing,1:smearing_max,5:"),
        "sascope sphere radius=40");
    assert_contains(notes.text[0], "smearing");
}

static void bad_sasview_text_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"scale\tradius\r\n1\t50\r\n", "Excel"},
        {"sasview_parameter_values:model_name,spere:radius,True,4", "did you mean sphere?"},
        {"sasview_parameter_values:model_name,../x.c:radius,True,4", "not the name of a model"},
        {"sasview_parameter_values:model_name,sphere:scale,True,4:radius,True,-4", "radius"},
        {"sasview_parameter_values:model_name,barbell:radius,True,400", "bell"},
        {"sasview_parameter_values:rg,True,4", "no parameter"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Exchange exchange = make("cylinder", "radius=7");
        assert_false(sasview_read(cases[i][0], rig.catalogue, &exchange, NULL, &error));
        assert_contains(error.text, cases[i][1]);
        assert_string_equal(written(command_line_write, &exchange), "sascope cylinder radius=7");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shell_reads_the_command_line_back),
        cmocka_unit_test(sasmodels_runs_the_script),
        cmocka_unit_test(the_script_spells_out_a_distribution),
        cmocka_unit_test(sasview_text_goes_there_and_back),
        cmocka_unit_test(sasview_text_is_read_in_its_several_forms),
        cmocka_unit_test(bad_sasview_text_changes_nothing),
    };
    return cmocka_run_group_tests(tests, beamline_open, beamline_close);
}
