// The wits command: picks a command, checks its command line, lends it threads and runs it.
#include "cli.h"
#include "options.h"

#include <wits/host/system.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CLI_COMMAND(name) extern const cli_command cli_##name;
#include "commands.inl"
#undef CLI_COMMAND

static const cli_command *const commands[] = {
#define CLI_COMMAND(name) &cli_##name,
#include "commands.inl" // NOLINT(readability-duplicate-include)
    NULL,
};

static void list_commands(FILE *stream)
{
    fprintf(stream, "wits %s: navigation, senses and decisions for game characters\n\n", wits_version());
    fprintf(stream, "Usage: wits COMMAND ...\n\n");
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
    fprintf(stream,
            "\nEach command has --help. For example:\n  wits run scenes/heist.yaml --picture heist.png\n");
}

// Appears only once a job has taken long enough to be waited for.
typedef struct progress_bar {
    double started, drawn;
    bool visible;
} progress_bar;

static wits_bool show_progress(void *context, float done)
{
    static const char full[] = "########################################";
    const int width = sizeof full - 1;
    progress_bar *bar = context;
    double now = wits_seconds();
    if (done >= 1 && bar->visible) {
        fputs("\r\033[K", stderr);
        bar->visible = false;
    } else if (done < 1 && now - bar->started > 0.3 && now - bar->drawn > 0.05) {
        fprintf(stderr, "\r[%-*.*s] %2.0f%%", width, (int)(done * (float)width), full, 100 * done);
        bar->drawn = now;
        bar->visible = true;
    }
    return true;
}

static int run_call(cli_call *call)
{
    wits_error error;
    wits_threads *threads;
    if (wits_threads_create((uint32_t)cli_number(call, "--threads", 0), &threads, &error) != WITS_OK)
        return cli_fail(NULL, &error);
    progress_bar bar = {.started = wits_seconds()};
    call->services = wits_default_services();
    wits_threads_lend(threads, &call->services);
    if (isatty(STDERR_FILENO)) {
        call->services.progress = show_progress;
        call->services.progress_context = &bar;
    }
    int code = call->command->run(call);
    show_progress(&bar, 1);
    wits_threads_destroy(threads);
    return code;
}

static int run_command(const cli_command *command, int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            cli_print_help(command);
            return CLI_SUCCESS;
        }
    }
    const char *operands[CLI_MAX_OPERANDS] = {0}, *values[CLI_MAX_OPTIONS] = {0};
    cli_call call = {.command = command, .operands = operands, .values = values};
    int code = cli_parse(&call, count, words);
    return code == CLI_SUCCESS ? run_call(&call) : code;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        list_commands(stderr);
        return CLI_WRONG_CALL;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        list_commands(stdout);
        return CLI_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("wits %s\n", wits_version());
        return CLI_SUCCESS;
    }
    cli_guesser name = {.word = argv[help ? 2 : 1]};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp(name.word, (*command)->name) != 0) {
            cli_guess(&name, (*command)->name);
        } else if (help) {
            cli_print_help(*command);
            return CLI_SUCCESS;
        } else {
            return run_command(*command, argc - 2, argv + 2);
        }
    }
    fprintf(stderr, "wits: there is no command \"%s\"%s\n\n", cli_printable(name.word), name.hint);
    list_commands(stderr);
    return CLI_WRONG_CALL;
}

int main(int argc, char **argv)
{
    int code = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("wits: cannot write the output");
        return CLI_FAILURE;
    }
    return code;
}
