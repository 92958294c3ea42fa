// YAML's flow style, as much of it as behaviours need, for programs that link libwits alone.
#include "decide/program.h"

typedef struct flow_reader {
    wits_data *data;
    const char *at, *line_start;
    uint32_t line;
    WT_ARRAY(char) letters; // the key and the scalar that are being read
    wt_env *env;
    wits_error *error;
} flow_reader;

static uint32_t scan_digits(const char *text, double *value)
{
    uint32_t count = 0;
    for (; text[count] >= '0' && text[count] <= '9'; count++)
        *value = *value < 1e300 ? *value * 10 + (text[count] - '0') : *value;
    return count;
}

uint32_t wt_scan_number(const char *text, double *number)
{
    *number = 0;
    uint32_t length = scan_digits(text, number), decimals = 0;
    if (text[length] == '.' && (decimals = scan_digits(text + length + 1, number)) > 0)
        length += 1 + decimals;
    double exponent = 0;
    if (length > 0 && (text[length] == 'e' || text[length] == 'E')) {
        uint32_t sign = text[length + 1] == '-' || text[length + 1] == '+';
        uint32_t digits = scan_digits(text + length + 1 + sign, &exponent);
        exponent = text[length + 1] == '-' ? -exponent : exponent;
        length += digits ? 1 + sign + digits : 0;
    }
    int32_t power = wt_clamp_int(wt_floor_int(exponent - decimals), -300, 300);
    double scale = 1;
    for (int32_t i = 0; i < power || i < -power; i++)
        scale *= 10;
    *number = power < 0 ? *number / scale : *number * scale;
    return length;
}

static wits_status flow_fail(const flow_reader *reader, const char *cause)
{
    wt_describe(reader->error, WITS_BAD_DATA, "%s", cause);
    if (reader->error) {
        reader->error->line = reader->line;
        reader->error->column = (uint32_t)(reader->at - reader->line_start) + 1;
    }
    return WITS_BAD_DATA;
}

static char flow_peek(flow_reader *reader)
{
    for (; *reader->at && strchr(" \t\r\n", *reader->at); reader->at++) {
        if (*reader->at == '\n') {
            reader->line++;
            reader->line_start = reader->at + 1;
        }
    }
    return *reader->at;
}

// Appends the scalar to the letters, with a terminator.
static wits_status flow_scalar(flow_reader *reader, bool *quoted)
{
    char quote[2] = {flow_peek(reader), 0};
    *quoted = quote[0] == '"' || quote[0] == '\'';
    const char *start = reader->at + *quoted;
    size_t length = strcspn(start, *quoted ? quote : ",:[]{}\n");
    if (*quoted ? !start[length] : length == 0)
        return flow_fail(reader, *quoted ? "this quote is never closed" : "a value is missing here");
    reader->at = start + length + *quoted;
    while (!*quoted && strchr(" \t\r", start[length - 1]))
        length--;
    uint32_t used = reader->letters.count;
    if (!wt_array_resize(reader->env, &reader->letters, (uint64_t)used + length + 1))
        return wt_out_of_memory(reader->error);
    memcpy(reader->letters.items + used, start, length);
    reader->letters.items[used + length] = 0;
    return WITS_OK;
}

static wits_node flow_add_scalar(wits_data *data, wits_node parent, const char *key, const char *text,
                                 bool quoted)
{
    double number;
    bool negative = text[0] == '-';
    uint32_t length = wt_scan_number(text + negative, &number);
    if (!quoted && length > 0 && !text[negative + length]) {
        wits_node node = wits_data_add_number(data, parent, key, negative ? -number : number);
        wits_data_set_source(data, node, 0, 0, text);
        return node;
    }
    uint32_t truth = quoted ? WT_NONE : wt_choice_find("false|true", text);
    return truth == WT_NONE ? wits_data_add_text(data, parent, key, text)
                            : wits_data_add_bool(data, parent, key, (wits_bool)truth);
}

static wits_status flow_value(flow_reader *reader, wits_node parent, const char *key);

static wits_status flow_entries(flow_reader *reader, wits_node holder, char close)
{
    for (reader->at++; flow_peek(reader) != close;) {
        char key[WITS_NAME_SIZE] = "";
        if (close == '}') {
            bool quoted;
            reader->letters.count = 0;
            WT_TRY(flow_scalar(reader, &quoted));
            if (!wt_copy_text(key, sizeof key, reader->letters.items))
                return flow_fail(reader, "this key is over 63 bytes long");
            if (flow_peek(reader) != ':')
                return flow_fail(reader, "a colon is missing here; text that holds a comma needs quotes");
            if (wits_data_find(reader->data, holder, key))
                return flow_fail(reader, "this key is given twice");
            reader->at++;
        }
        WT_TRY(flow_value(reader, holder, key));
        if (flow_peek(reader) == ',')
            reader->at++;
        else if (*reader->at != close)
            return flow_fail(reader, close == '}' ? "a comma or } is missing" : "a comma or ] is missing");
    }
    reader->at++;
    return WITS_OK;
}

static wits_status flow_value(flow_reader *reader, wits_node parent, const char *key)
{
    char open = flow_peek(reader);
    uint32_t line = reader->line, column = (uint32_t)(reader->at - reader->line_start) + 1;
    wits_node node;
    if (open == '{' || open == '[') {
        node = (open == '{' ? wits_data_add_map : wits_data_add_list)(reader->data, parent, key);
    } else {
        bool quoted;
        reader->letters.count = 0;
        WT_TRY(flow_scalar(reader, &quoted));
        node = flow_add_scalar(reader->data, parent, key, reader->letters.items, quoted);
    }
    WT_TRY(wits_data_status(reader->data, reader->error));
    wits_data_set_source(reader->data, node, line, column, NULL);
    return open == '{' || open == '[' ? flow_entries(reader, node, open == '{' ? '}' : ']') : WITS_OK;
}

wits_status wits_data_add_flow(wits_data *data, wits_node parent, const char *key, const char *text,
                               wits_error *error)
{
    WT_REQUIRE(error, data && text, "data or text is null");
    flow_reader reader = {
        .data = data, .at = text, .line_start = text, .line = 1, .env = wt_data_env(data), .error = error};
    wits_status status;
    if (key || wits_data_kind(data, parent) != WITS_NODE_MAP)
        status = flow_value(&reader, parent, key);
    else if (flow_peek(&reader) == '{')
        status = flow_entries(&reader, parent, '}');
    else
        status = flow_fail(&reader, "without a key, the text must be a map");
    if (status == WITS_OK && flow_peek(&reader))
        status = flow_fail(&reader, "there is more after the value");
    wt_array_free(reader.env, &reader.letters);
    return status;
}
