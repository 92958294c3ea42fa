// Documents as YAML or JSON. JSON is YAML's flow style with every text in quotes, so one writer serves both.
#include <wits/host/scene.h>

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LINE_WIDTH = 100
};

typedef struct text_writer {
    FILE *out;
    const wits_data *data;
    bool json;
} text_writer;

#define EACH_CHILD(child, writer, node)                                                                      \
    for (wits_node child = wits_data_first((writer)->data, node); child;                                     \
         child = wits_data_next((writer)->data, child))

// With the fewest digits that read back the same; as a float, where the number is one.
static void write_number(FILE *out, double number)
{
    bool single = fabs(number) <= FLT_MAX && (float)number == number;
    char text[40];
    if (fabs(number) < 1e16 && number == floor(number)) {
        fprintf(out, "%.0f", number);
        return;
    }
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == number)
            break;
    }
    fputs(text, out);
}

static bool needs_quotes(const char *text)
{
    static const char *const reserved[] = {"true", "false", "yes", "no", "on", "off", "null"};
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++) {
        if (strcasecmp(text, reserved[i]) == 0)
            return true;
    }
    for (const char *letter = text; *letter; letter++) {
        if (!strchr(letters, *letter) && (letter == text || !strchr("0123456789-./ ", *letter)))
            return true;
    }
    return !*text || text[strlen(text) - 1] == ' ';
}

static void write_text(const text_writer *writer, const char *text)
{
    if (!writer->json && !needs_quotes(text)) {
        fputs(text, writer->out);
        return;
    }
    fputc('"', writer->out);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == 127)
            fprintf(writer->out, "\\u%04x", *byte);
        else
            fprintf(writer->out, *byte == '"' || *byte == '\\' ? "\\%c" : "%c", *byte);
    }
    fputc('"', writer->out);
}

static void write_key(const text_writer *writer, wits_node parent, wits_node node)
{
    if (wits_data_kind(writer->data, parent) != WITS_NODE_MAP)
        return;
    write_text(writer, wits_data_key(writer->data, node));
    fputc(':', writer->out);
}

static void write_flow(const text_writer *writer, wits_node node)
{
    wits_node_kind kind = wits_data_kind(writer->data, node);
    if (kind == WITS_NODE_NUMBER) {
        write_number(writer->out, wits_data_number(writer->data, node));
    } else if (kind == WITS_NODE_TEXT) {
        write_text(writer, wits_data_text(writer->data, node));
    } else if (kind == WITS_NODE_BOOL || kind == WITS_NODE_NONE) {
        fputs(kind == WITS_NODE_NONE                 ? "null"
              : wits_data_number(writer->data, node) ? "true"
                                                     : "false",
              writer->out);
    } else {
        fputc(kind == WITS_NODE_MAP ? '{' : '[', writer->out);
        EACH_CHILD (child, writer, node) {
            write_key(writer, node, child);
            fputs(kind == WITS_NODE_MAP ? " " : "", writer->out);
            write_flow(writer, child);
            fputs(wits_data_next(writer->data, child) ? ", " : "", writer->out);
        }
        fputc(kind == WITS_NODE_MAP ? '}' : ']', writer->out);
    }
}

// About how much of `room` is left after the node on one line. It gives up once that is negative.
static int room_after(const text_writer *writer, wits_node node, int room)
{
    size_t length = strnlen(wits_data_key(writer->data, node), LINE_WIDTH) +
                    strnlen(wits_data_text(writer->data, node), LINE_WIDTH);
    room -= (int)length + 5;
    EACH_CHILD (child, writer, node) {
        if (room < 0)
            break;
        room = room_after(writer, child, room);
    }
    return room;
}

static bool fits_a_line(const text_writer *writer, wits_node node, int indent)
{
    return wits_data_count(writer->data, node) == 0 || room_after(writer, node, LINE_WIDTH - indent) >= 0;
}

// `started`: the first line has its indent already, and the dash of a list.
static void write_block(const text_writer *writer, wits_node node, int indent, bool started)
{
    bool list = wits_data_kind(writer->data, node) == WITS_NODE_LIST;
    EACH_CHILD (child, writer, node) {
        fprintf(writer->out, "%*s%s", started ? 0 : indent, "", list ? "-" : "");
        started = false;
        write_key(writer, node, child);
        bool flat = fits_a_line(writer, child, indent);
        fputc(flat || list ? ' ' : '\n', writer->out);
        if (flat) {
            write_flow(writer, child);
            fputc('\n', writer->out);
        } else {
            write_block(writer, child, indent + 2, list);
        }
    }
}

static char *write_document(const wits_data *data, wits_node node, bool json)
{
    char *text = NULL;
    size_t size;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    text_writer writer = {open_memstream(&text, &size), data, json};
    if (writer.out) {
        locale_t before = uselocale(plain);
        if (json || wits_data_count(data, node) == 0)
            write_flow(&writer, node);
        else
            write_block(&writer, node, 0, false);
        uselocale(before);
        bool failed = ferror(writer.out);
        if (fclose(writer.out) != 0 || failed) {
            free(text);
            text = NULL;
        }
    }
    freelocale(plain);
    return text;
}

char *wits_data_to_yaml(const wits_data *data, wits_node node)
{
    return write_document(data, node, false);
}

char *wits_data_to_json(const wits_data *data, wits_node node)
{
    return write_document(data, node, true);
}

void wits_text_free(char *text)
{
    free(text);
}
