#include "cli/complete.h"

#include "base/text.h"
#include "cli/arguments.h"
#include "cli/print.h"

static void offer(const char *word, size_t length, const char *begun) {
    if (strlen(begun) <= length && text_starts_with(word, begun))
        print_line(stdout, "%.*s", (int)length, word);
}

// `typed` is the command's words so far, each with a space after it.
static void offer_commands(const char *typed, const char *begun) {
    const char *last = "";
    for (const Command *command = cli_commands(); command->name; command++) {
        if (!text_starts_with(command->name, typed))
            continue;
        const char *word = command->name + strlen(typed);
        size_t length = strcspn(word, " ");
        if (strncmp(word, last, length + 1) != 0)
            offer(word, length, begun);
        last = word;
    }
}

// The help gives choices as a|b|c, and what is to be filled in in capitals.
static void offer_values(const char *choices, const char *begun) {
    for (const char *choice = choices; strchr(choices, '|') && *choice;) {
        size_t length = strcspn(choice, "|");
        if (length && choice[0] >= 'a')
            offer(choice, length, begun);
        choice += MAX(length, 1);
    }
}

static void offer_options(const Command *command, const char *before, const char *begun) {
    for (const Option *option = cli_options(); option->name; option++) {
        if (!command_takes(command, option))
            continue;
        Buffer name = {0};
        buffer_format(&name, "--%s", option->name);
        if (begun[0] == '-')
            offer(buffer_text(&name), name.size, begun);
        else if (option->value && text_equal(before, buffer_text(&name)))
            offer_values(option->value, begun);
        buffer_free(&name);
    }
}

void complete_print(char **words) {
    const Command *command = NULL;
    const char *before = "";
    Buffer typed = {0};
    for (; words[0] && words[1]; before = *words++) {
        buffer_add_text(&typed, *words);
        for (const Command *each = cli_commands(); each->name; each++)
            if (text_equal(each->name, buffer_text(&typed)))
                command = each;
        buffer_add_text(&typed, " ");
    }
    const char *begun = words[0] ? words[0] : "";
    if (!command)
        offer_commands(buffer_text(&typed), begun);
    offer_options(command, before, begun);
    buffer_free(&typed);
}
