#include "support/check.h"
#include "support/files.h"

#include <wits/host/csv.h>
#include <wits/random.h>

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *wanted)
{
    wits_file file;
    assert_ok(wits_file_read_text(path, &file, &test_error));
    assert_string_equal(file.bytes, wanted);
    assert_int_equal(file.size, strlen(wanted));
    wits_file_free(&file);
}

#define BYTES(literal) write_temp_bytes("text", literal, sizeof(literal) - 1)

TEST(every_encoding_gives_the_same_text)
{
    assert_holds(BYTES("\xef\xbb\xbfx\xc3\xa9\r\ny\rz"), "x\xc3\xa9\ny\nz");
    assert_holds(BYTES("x\xe9\x80"), "x\xc3\xa9\xe2\x82\xac");
    assert_holds(BYTES("\xff\xfex\0\xe9\0\r\0\n\0\x3d\xd8\x00\xde"), "x\xc3\xa9\n\xf0\x9f\x98\x80");
    assert_holds(BYTES("\xfe\xff\0x\0\xe9"), "x\xc3\xa9");
    assert_holds(BYTES("x\0y\0z\0\n\0"), "xyz\n");
    assert_holds(BYTES("\0x\0y\0z\0\n"), "xyz\n");
    assert_holds(BYTES("\xff\xfe\0\0x\0\0\0"), "x");
    assert_holds(BYTES("\0\0\0x\0\0\0y"), "xy");
    wits_file file;
    assert_fails(wits_file_read_text(BYTES("\xff\xfex\0y"), &file, &test_error), WITS_BAD_DATA, "cut off");
    assert_fails(wits_file_read_text(BYTES("one line\nand t\0o"), &file, &test_error), WITS_BAD_DATA,
                 "not a text");
    assert_true(test_error.line == 2 && test_error.column == 6 && !file.bytes);
    assert_fails(wits_file_read(temp_path("absent"), &file, &test_error), WITS_IO_ERROR, "no such file");
    assert_fails(wits_file_read(temp_path(""), &file, &test_error), WITS_IO_ERROR, "folder");
}

static int count_drafts(void)
{
    DIR *folder = opendir(temp_path(""));
    int count = 0;
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        count += strstr(entry->d_name, ".tmp") != NULL;
    if (folder)
        closedir(folder);
    return count;
}

TEST(a_failed_write_leaves_the_old_file_whole)
{
    const char *path = write_temp("kept", "old");
    wits_writer *writer;
    assert_ok(wits_writer_open(path, &writer, &test_error));
    wits_writer_text(writer, "new");
    wits_writer_abandon(writer);

    // A limit on the size of files fails a write as a full disk does.
    static const char big[100000];
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max});
    wits_status status = wits_file_write(path, big, sizeof big, &test_error);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_fails(status, WITS_IO_ERROR, "cannot write");
    assert_holds(path, "old");
    assert_int_equal(count_drafts(), 0);
    assert_fails(wits_file_write(temp_path("no/where"), "", 0, &test_error), WITS_IO_ERROR,
                 "folder does not exist");
}

TEST(a_write_keeps_links_and_permissions)
{
    const char *path = write_temp("target", "old"), *link = temp_path("link");
    chmod(path, 0640);
    assert_int_equal(symlink(path, link), 0);
    assert_ok(wits_file_write(link, "new", 3, &test_error));
    assert_holds(path, "new");
    assert_true(wits_path_same_file(path, link));
    struct stat facts;
    stat(path, &facts);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

static wits_csv *table(const char *text)
{
    wits_csv *csv;
    assert_ok(wits_csv_parse(text, strlen(text), &csv, &test_error));
    return csv;
}

TEST(every_form_of_a_table_gives_the_same_numbers)
{
    static const char *const forms[] = {
        "a,b,c\n1.5,-2,3000\n4,5.25,6\n",
        "a;b;c\r\n1,5;-2;3.000\r\n4;5,25;6",
        "sep=;\na;b;c\n1.5;\342\210\2222;3 000\n4;5.25;6\n",
        "```csv\na;b;c\n1,5;-2;3000\n4;5.25;6\n```\n",
        "a\tb\tc\n1.5\t-2\t3e3\n4\t5.25\t6\n",
        "  a b   c\n 1.5  -2 3000 \n4 5.25 6\n",
        "\"a\", \"b\", \"c\"\n\"1.5\", -2 ,\"3,000\"\t\n4,5.25,+6\t\n",
        "Survey of 2024\nMade by,someone\n\na,b,c\n1.5,-2,3000\n,,\n\n4,5.25,6\n",
        ",a,b,c,\n,m,m,s,\n,1.5,-2,3000,\n,4,5.25,6,\n",
        "# it's \"odd\n# a,b,c\n1.5,-2,3000\n# more\n4,5.25,6\n",
    };
    const double wanted[6] = {1.5, -2, 3000, 4, 5.25, 6};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        wits_csv *csv = table(forms[i]);
        assert_int_equal(100 * i + 10 * wits_csv_rows(csv) + wits_csv_columns(csv), 100 * i + 23);
        assert_string_equal(wits_csv_column_name(csv, 0), "a");
        for (uint32_t cell = 0; cell < 6; cell++) {
            double number;
            assert_ok(wits_csv_number(csv, cell / 3, cell % 3, &number, &test_error));
            assert_near(number, wanted[cell], 0);
        }
        wits_csv_destroy(csv);
    }
}

TEST(faults_in_a_table_have_their_place)
{
    wits_csv *csv = table("1,x,3\n4,5,6\n7,8\n\"1,234\",NA,1e999\n");
    double number;
    uint32_t column;
    assert_int_equal(wits_csv_rows(csv), 4);
    assert_fails(wits_csv_number(csv, 0, 1, &number, &test_error), WITS_BAD_DATA, "\"x\"");
    assert_true(test_error.line == 1 && test_error.column == 3);
    assert_fails(wits_csv_number(csv, 2, 2, &number, &test_error), WITS_BAD_DATA, "ends here");
    assert_fails(wits_csv_number(csv, 3, 0, &number, &test_error), WITS_BAD_DATA, "thousands");
    assert_int_equal(wits_csv_cell(csv, 3, 1)->kind, WITS_CELL_MISSING);
    assert_int_equal(wits_csv_cell(csv, 3, 2)->kind, WITS_CELL_TEXT);
    assert_ok(wits_csv_find_column(csv, "3", &column, &test_error));
    assert_fails(wits_csv_find_column(csv, "4", &column, &test_error), WITS_NOT_FOUND, "1 to 3");
    wits_csv_destroy(csv);
    csv = table("1,5;2.5\n#DIV/0!;1.065\n");
    assert_fails(wits_csv_number(csv, 1, 0, &number, &test_error), WITS_BAD_DATA, "#DIV/0!");
    assert_fails(wits_csv_number(csv, 1, 1, &number, &test_error), WITS_BAD_DATA, "thousands");
    wits_csv_destroy(csv);
    assert_fails(wits_csv_parse("1,2\n3,4\n5,6,7", 13, &csv, &test_error), WITS_BAD_DATA, "3 cells");
    assert_fails(wits_csv_parse("1,2\n3,\"4", 8, &csv, &test_error), WITS_BAD_DATA, "never closed");
    assert_fails(wits_csv_parse("a,b\n", 4, &csv, &test_error), WITS_BAD_DATA, "no rows");
    assert_fails(wits_csv_parse("", 0, &csv, &test_error), WITS_BAD_DATA, "empty");
}

TEST(written_cells_stay_text_and_come_back_whole)
{
    static const char *const texts[] = {"=1+1", "'=x", "a,b", "say \"hi\"", "two\nlines", "#1", "-5", "@x"};
    wits_writer *writer;
    wits_random random;
    double numbers[8];
    wits_random_seed(&random, 1, 0);
    assert_ok(wits_writer_open(temp_path("out.csv"), &writer, &test_error));
    for (int i = 0; i < 8; i++) {
        numbers[i] = wits_random_normal(&random, 0, 1) * (i % 2 ? 1e-30 : 1e3) / 3;
        wits_csv_write_text(writer, texts[i]);
        wits_writer_text(writer, ",");
        wits_writer_number(writer, numbers[i], 17);
        wits_writer_text(writer, "\n");
    }
    assert_ok(wits_writer_finish(writer, &test_error));
    char *written = read_whole(temp_path("out.csv"), NULL);
    assert_memory_equal(written, "'=1+1,", 6);
    wits_csv *csv = table(written);
    for (uint32_t i = 0; i < 8; i++) {
        assert_string_equal(wits_csv_cell(csv, i, 0)->text, texts[i]);
        assert_near(wits_csv_cell(csv, i, 1)->number, numbers[i], 0);
    }
    wits_csv_destroy(csv);
    free(written);
}

TEST(no_jumble_of_characters_upsets_the_reader)
{
    static const char alphabet[] = "01,,;;\t \n\n\"#.-ea'\xc2\xa0\r\xff\xfe";
    wits_random random;
    wits_random_seed(&random, 2, 0);
    for (int round = 0; round < CASES(30000, 8000); round++) {
        char text[40];
        int size = wits_random_int(&random, 0, sizeof text);
        for (int i = 0; i < size; i++)
            text[i] = alphabet[wits_random_int(&random, 0, sizeof alphabet - (round % 8 ? 5 : 1))];
        wits_csv *csv;
        if (wits_csv_parse(text, (uint64_t)size, &csv, NULL) != WITS_OK)
            continue;
        assert_true(wits_csv_rows(csv) > 0 && wits_csv_columns(csv) > 0);
        for (uint32_t c = 0; c < wits_csv_columns(csv); c++)
            assert_true(strlen(wits_csv_cell(csv, 0, c)->text) <= 3 * sizeof text &&
                        wits_csv_column_name(csv, c)[0]);
        wits_csv_destroy(csv);
    }
}

TEST(empty_last_cells_do_not_hide_the_separator)
{
    wits_csv *csv = table("id;time;note\na;1,5;\nb;2,5;x\nc;3,5;\nd;4,5;y\ne;5,5;\n");
    assert_int_equal(wits_csv_columns(csv), 3);
    assert_int_equal(wits_csv_rows(csv), 5);
    wits_csv_destroy(csv);
}

TEST_MAIN(RUN(empty_last_cells_do_not_hide_the_separator), RUN(every_encoding_gives_the_same_text),
          RUN(a_failed_write_leaves_the_old_file_whole), RUN(a_write_keeps_links_and_permissions),
          RUN(every_form_of_a_table_gives_the_same_numbers), RUN(faults_in_a_table_have_their_place),
          RUN(written_cells_stay_text_and_come_back_whole), RUN(no_jumble_of_characters_upsets_the_reader))
