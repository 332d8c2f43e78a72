#include "cli/help.h"

#include "base/text.h"
#include "cli/arguments.h"
#include "cli/print.h"

enum { FORM_COLUMNS = 26 };

static const char SUMMARY[] = "Packs sprites into texture atlases, and repacks only what changed.";

static void print_entry(Buffer *form, const char *help) {
    if (form->size > FORM_COLUMNS)
        printf("  %s\n  %*s  %s\n", buffer_text(form), FORM_COLUMNS, "", help);
    else
        printf("  %-*s  %s\n", FORM_COLUMNS, buffer_text(form), help);
    buffer_free(form);
}

static void print_options(const Command *command) {
    for (const Option *option = cli_options(); option->name; option++) {
        if (!command_takes(command, option))
            continue;
        Buffer form = {0};
        if (option->letter)
            buffer_format(&form, "-%c, ", option->letter);
        buffer_format(&form, "--%s%s%s", option->name, option->value ? " " : "", option->value ? option->value : "");
        print_entry(&form, option->help);
    }
}

static void print_examples(const char *lines, size_t most) {
    for (; lines && *lines && most; most--) {
        size_t length = strcspn(lines, "\n");
        printf("  %.*s\n", (int)length, lines);
        lines += length + (lines[length] != 0);
    }
}

static void print_overview(void) {
    printf("%s\n\nusage: atlasctl COMMAND [options]\n\nCommands:\n", SUMMARY);
    for (const Command *command = cli_commands(); command->name; command++) {
        Buffer form = {0};
        buffer_format(&form, "%s %s", command->name, command->operands);
        print_entry(&form, command->help);
    }
    puts("\nPROJECT is a folder of sprites; the current folder by default.\n\nOptions of every command:");
    print_options(NULL);
    puts("\nExamples:");
    for (const Command *command = cli_commands(); command->name; command++)
        print_examples(command->examples, 2);
    puts("\n`atlasctl pack --help` lists the packing options.\n"
         "Exit status: 0 done, 1 bad input or a failed write, 2 wrong usage, 3 no daemon, 130 interrupted.");
}

void help_print(const Command *command) {
    if (!command) {
        print_overview();
        return;
    }
    printf("%s.\n\nusage: atlasctl %s %s [options]\n\nOptions:\n", command->help, command->name, command->operands);
    print_options(command);
    if (command->examples)
        puts("\nExamples:");
    print_examples(command->examples, SIZE_MAX);
}

static json_t *describe_options(const Command *command) {
    json_t *list = json_array();
    for (const Option *option = cli_options(); option->name; option++)
        if (command_takes(command, option))
            json_array_append_new(list, json_pack("{ss ss# ss ss}", "name", option->name, "letter", &option->letter,
                                                  option->letter != 0, "value", option->value ? option->value : "",
                                                  "help", option->help));
    return list;
}

json_t *help_describe(const Command *command) {
    json_t *list = json_array();
    for (const Command *each = cli_commands(); each->name; each++)
        if (!command || each == command)
            json_array_append_new(list, json_pack("{ss ss ss ss so}", "name", each->name, "operands", each->operands,
                                                  "help", each->help, "examples", each->examples ? each->examples : "",
                                                  "options", describe_options(each)));
    return json_pack("{so}", "commands", list);
}
