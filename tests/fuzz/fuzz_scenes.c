// YAML and the library's own flow style, and then the scene, its profiles and its behaviours.
#include "base/platform.h"
#include "fuzz/fuzz.h"

#include <wits/host/scene.h>

#include <ctype.h>
#include <stdio.h>

// Changed bytes seldom get past the check of the keys. So most changes are of whole words and numbers.

static const char *const numbers[] = {"0",  "1",   "2",   "-1",  "0.001", "1e-20", "0.5", "31",
                                      "99", "360", "1e4", "1e6", "9e6",   "-9e6",  "1e9"};
static const char *const other_values[] = {"true", "false",     "[]",
                                           "{}",   "[1, 0, 1]", "[[1, 0, 1], [9, 0, 9]]"};

static wits_random chance;

// The schema's maps of keys, among which is one for each kind of entry in a scene.
static wits_data *schema;
static wits_node key_maps[4096];
static uint32_t key_map_count;

static uint32_t below(size_t limit)
{
    return (uint32_t)(wits_random_bits(&chance) % limit);
}

static void list_key_maps(wits_node node)
{
    for (wits_node child = wits_data_first(schema, node); child; child = wits_data_next(schema, child)) {
        bool keys = strcmp(wits_data_key(schema, child), "properties") == 0 && wits_data_count(schema, child);
        if (keys && key_map_count < WT_COUNT(key_maps))
            key_maps[key_map_count++] = child;
        list_key_maps(child);
    }
}

// A key that may stand beside this one, or else any.
static const char *key_like(const char *key)
{
    if (!schema) {
        assert_ok(wits_data_create(NULL, &schema, &test_error));
        assert_ok(wits_scene_schema(schema, &test_error));
        list_key_maps(WITS_ROOT);
    }
    wits_node map = 0;
    for (int tries = 0; tries < 400 && !wits_data_find(schema, map, key); tries++)
        map = key_maps[below(key_map_count)];
    wits_node other = wits_data_first(schema, map);
    for (uint32_t skips = below(wits_data_count(schema, map)); skips > 0; skips--)
        other = wits_data_next(schema, other);
    return wits_data_key(schema, other);
}

typedef struct word {
    size_t start, end;
    char text[WITS_NAME_SIZE];
} word;

static bool is_in_word(uint8_t letter)
{
    return isalnum(letter) || letter == '_' || letter == '.';
}

static word any_word(const uint8_t *bytes, size_t size)
{
    word found = {.start = below(size)};
    while (found.start < size && !is_in_word(bytes[found.start]))
        found.start++;
    while (found.start > 0 && is_in_word(bytes[found.start - 1]))
        found.start--;
    for (found.end = found.start; found.end < size && is_in_word(bytes[found.end]);)
        found.end++;
    snprintf(found.text, sizeof found.text, "%.*s", (int)(found.end - found.start), bytes + found.start);
    return found;
}

// A number becomes another, a key gets a new key before it, and any other word becomes one from elsewhere.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    if (seed % 4 == 0 || size == 0)
        return LLVMFuzzerMutate(bytes, size, most);
    wits_random_seed(&chance, seed, 0);
    word old = any_word(bytes, size), other = any_word(bytes, size);
    const char *number = numbers[below(WT_COUNT(numbers))];
    char text[4 * WITS_NAME_SIZE];
    if (old.end < size && bytes[old.end] == ':') {
        const char *value = below(2)   ? number
                            : below(2) ? other.text
                                       : other_values[below(WT_COUNT(other_values))];
        snprintf(text, sizeof text, "%s: %s, %s", key_like(old.text), value, old.text);
    } else {
        snprintf(text, sizeof text, "%s", isdigit((unsigned char)old.text[0]) ? number : other.text);
    }
    size_t length = strlen(text), rest = size - old.end;
    if (old.start + length + rest > most)
        return LLVMFuzzerMutate(bytes, size, most);
    memmove(bytes + old.start + length, bytes + old.end, rest);
    for (size_t i = 0; i < length; i++)
        bytes[old.start + i] = (uint8_t)text[i];
    return old.start + length + rest;
}

// What is written must be read again.
static void write_and_read(const wits_data *data, char *(*write)(const wits_data *, wits_node))
{
    wits_data *again = NULL;
    char *text = write(data, WITS_ROOT);
    if (text && wits_yaml_parse(text, &again, &test_error) == WITS_OK)
        assert_int_equal(wits_data_count(again, WITS_ROOT), wits_data_count(data, WITS_ROOT));
    wits_data_destroy(again);
    wits_text_free(text);
}

static void read_as_flow(const char *text)
{
    wits_data *data;
    assert_ok(wits_data_create(modest_services(), &data, &test_error));
    wits_data_add_flow(data, WITS_ROOT, "value", text, &test_error);
    wits_data_destroy(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = copy_of_input(bytes, size, 1);
    wits_data *data;
    read_as_flow(text + strcspn(text, "{"));
    if (wits_yaml_parse(text, &data, &test_error) == WITS_OK) {
        write_and_read(data, wits_data_to_yaml);
        write_and_read(data, wits_data_to_json);
        work_scene(data, 4, &test_error);
        wits_data_destroy(data);
    }
    free(text);
    return 0;
}
