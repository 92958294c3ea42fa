// YAML and the library's own flow style, and then the scene, its profiles and its behaviours.
#include "fuzz/fuzz.h"

#include <wits/host/scene.h>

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
