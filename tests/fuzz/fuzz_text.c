// The decoding of text, tables, tracks and grid maps. Each input is tried as each.
#include "fuzz/fuzz.h"
#include "support/files.h"

#include <wits/host/csv.h>
#include <wits/host/import.h>
#include <wits/host/track.h>

static void read_as_text(const char *path)
{
    wits_file file;
    if (wits_file_read_text(path, &file, &test_error) != WITS_OK)
        return;
    assert_int_equal(strlen(file.bytes), file.size);
    assert_null(strchr(file.bytes, '\r'));
    wits_file_free(&file);
}

static void read_as_table(const uint8_t *bytes, size_t size)
{
    wits_csv *csv;
    if (wits_csv_parse(bytes, size, &csv, &test_error) != WITS_OK)
        return;
    for (uint32_t column = 0; column < wits_csv_columns(csv); column++) {
        wits_csv_find_column(csv, wits_csv_column_name(csv, column), &(uint32_t){0}, &test_error);
        for (uint32_t row = 0; row < wits_csv_rows(csv); row++) {
            double number;
            assert_non_null(wits_csv_cell(csv, row, column)->text);
            if (wits_csv_number(csv, row, column, &number, &test_error) == WITS_OK)
                assert_true(number - number == 0);
        }
    }
    wits_csv_destroy(csv);
}

// Laying racing lines takes its time on a long track, and reads nothing more.
static void read_as_track(const char *path)
{
    wits_track *track;
    wits_race *race;
    wits_track_def def = wits_default_track_def();
    wits_services services = *modest_services();
    def.racing_line = 0;
    services.memory_limit = 1 << 20;
    if (wits_track_read(&services, path, &def, &track, &test_error) != WITS_OK)
        return;
    if (wits_race_create(&services, track, NULL, &race, &test_error) == WITS_OK) {
        work_race(race);
        wits_race_destroy(race);
    }
    wits_track_destroy(track);
}

static void read_as_map(const char *path)
{
    wits_level *level;
    assert_ok(wits_level_create(modest_services(), &level, &test_error));
    if (wits_level_import(level, path, NULL, &test_error) == WITS_OK)
        work_level(level);
    wits_level_destroy(level);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = write_temp_bytes("input.map", bytes, size);
    read_as_text(path);
    read_as_table(bytes, size);
    read_as_track(path);
    read_as_map(path);
    return 0;
}
