/* --help, from the tables of subcommands and options. */
#include <stdio.h>

#include "tui/cli/subcommands.h"

static void print_options(OptionSet accepted)
{
    accepted |= OPTION_BIT(OPTION_HELP) | OPTION_BIT(OPTION_VERSION);
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionInfo *info = &option_infos[option];
        char form[64];
        snprintf(form, sizeof form, "--%s %s", info->name, info->argument ? info->argument : "");
        if (accepted & OPTION_BIT(option))
            printf("  %-22s %s\n", form, info->about);
    }
}

static void print_overview(void)
{
    printf("Usage: sascope %s [options]\n"
           "       sascope SUBCOMMAND ... [options]\n\n"
           "A terminal explorer for small-angle scattering models. With no model it opens\n"
           "the picker. Inside, the arrow keys select and adjust, ? is help and q quits.\n\n"
           "Subcommands (each takes --help):\n",
           subcommands->usage);
    for (const Subcommand *subcommand = subcommands + 1; subcommand->syntax.name; subcommand++)
        printf("  %-10s %s\n", subcommand->syntax.name, subcommand->about);
}

void subcommands_help(const Subcommand *subcommand)
{
    if (subcommand == subcommands)
        print_overview();
    else
        printf("Usage: sascope %s %s%s[options]\n\n%s.\n", subcommand->syntax.name,
               subcommand->usage, subcommand->usage[0] ? " " : "", subcommand->about);
    if (subcommand->syntax.options & OPTION_BIT(OPTION_RADIATION))
        puts("\nMODEL is a name, a file NAME.c, or an expression: P@S, A+B, A*B. A VALUE takes\n"
             "units (5nm, 10%) and may follow others (length=2*radius). NAME_pd is the width\n"
             "of a distribution. An SLD may be a material (sld=SiO2@2.2, sld_solvent=D2O).\n"
             "Names, units and defaults are those of SasView.");
    puts("\nOptions:");
    print_options(subcommand->syntax.options);
    printf("\nExample:\n  %s\n", subcommand->example);
}
