// OBJ files are checked line by line, and written again with only what a level needs: positions, faces,
// names.
#include "import/import.h"

#include "failure.h"
#include "list.h"
#include "number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct obj_vetting {
    wh_words words;
    WH_LIST(char) clean;
    bool out_of_memory;
    double vertices; // so far
    double highest;  // vertex that a face names
    wh_words highest_at;
} obj_vetting;

static void put(obj_vetting *obj, const char *text, size_t length)
{
    obj->out_of_memory |= !wh_list_reserve(&obj->clean, obj->clean.count + length + 1);
    if (obj->out_of_memory)
        return;
    memcpy(obj->clean.items + obj->clean.count, text, length);
    obj->clean.count += length;
    obj->clean.items[obj->clean.count] = 0;
}

static wits_status vet_vertex(obj_vetting *obj, wits_error *error)
{
    wh_words *words = &obj->words;
    put(obj, "v", 1);
    for (int i = 0; i < 3; i++) {
        WH_TRY(wh_take_numbers(words, 1, error));
        // assimp takes no number that starts with its point.
        const char *digits = words->word + (*words->word == '-' || *words->word == '+');
        put(obj, " -", *words->word == '-' ? 2 : 1);
        put(obj, "0", *digits == '.');
        put(obj, digits, (size_t)(words->end - digits));
    }
    obj->vertices++;
    return WITS_OK;
}

static wits_status vet_face(obj_vetting *obj, wits_error *error)
{
    wh_words *words = &obj->words;
    int corners = 0;
    put(obj, "f", 1);
    for (; wh_next_word(words) && *words->word != '#'; corners++) {
        double index = 0;
        const char *start = words->word + (*words->word == '+'), *end = wh_parse_number(start, &index);
        if (!end || (end != words->end && *end != '/') || index == 0 ||
            strspn(start, "-0123456789") != (size_t)(end - start))
            return wh_fail_at_word(words, "is not the number of a vertex; those start at 1", error);
        if (-index > obj->vertices)
            return wh_fail_at_word(words, "counts back past the first vertex", error);
        if (index > obj->highest) {
            obj->highest = index;
            obj->highest_at = *words;
        }
        put(obj, " ", 1);
        put(obj, start, (size_t)(end - start));
    }
    if (corners < 3)
        return wh_fail_at_word(words, "a face needs three corners or more; is the file cut off?", error);
    return WITS_OK;
}

static void put_name(obj_vetting *obj, const char *keyword)
{
    wh_words *words = &obj->words;
    put(obj, keyword, strlen(keyword));
    if (!wh_next_word(words))
        put(obj, "DefaultMaterial", *keyword == 'u' ? 15 : 7);
    const char *start = words->word, *end = words->end;
    while (wh_next_word(words))
        end = words->end;
    while (end > start && end[-1] == '\\')
        end--;
    put(obj, start, (size_t)(end - start));
}

// A vertex that is passed over would shift all the later ones.
static bool looks_like_lost_vertex(const wh_words *words)
{
    const char *word = words->word;
    word += *word == 'v' || *word == 'V' || *word == 'f' || *word == 'F';
    return wh_is_digit(*word) || *word == '-' || *word == '.' || (word > words->word && *word == '\xc2');
}

static wits_status vet_line(obj_vetting *obj, wits_error *error)
{
    wh_words *words = &obj->words;
    if (!wh_next_word(words))
        return WITS_OK;
    if (wh_word_is(words, "v"))
        WH_TRY(vet_vertex(obj, error));
    else if (wh_word_is(words, "f"))
        WH_TRY(vet_face(obj, error));
    else if (wh_word_is(words, "o") || wh_word_is(words, "g"))
        put_name(obj, "g ");
    else if (wh_word_is(words, "usemtl"))
        put_name(obj, "usemtl ");
    else if (looks_like_lost_vertex(words))
        return wh_fail_at_word(words, "cannot start a line; a space or a keyword such as v is missing",
                               error);
    else
        return WITS_OK;
    put(obj, "\n", 1);
    return WITS_OK;
}

// A backslash at the end of a vertex or a face continues it.
static void join_continued_lines(char *text)
{
    for (char *mark = text; (mark = strstr(mark, "\\\n")); mark++) {
        const char *start = mark;
        while (start > text && start[-1] != '\n' && mark - start < 4096)
            start--;
        if ((*start == 'v' || *start == 'f') || mark - start == 4096)
            mark[0] = mark[1] = ' ';
    }
}

static wits_status vet_lines(obj_vetting *obj, wits_error *error)
{
    static const char start[] = "# assimp refuses a very short file\n";
    put(obj, start, sizeof start - 1);
    do
        WH_TRY(vet_line(obj, error));
    while (wh_next_line(&obj->words));
    if (obj->highest > obj->vertices) {
        char complaint[80];
        snprintf(complaint, sizeof complaint, "names a vertex past the last; there are %.0f", obj->vertices);
        return wh_fail_at_word(&obj->highest_at, complaint, error);
    }
    if (obj->out_of_memory)
        return wh_out_of_memory(error);
    if (!strstr(obj->clean.items, "\nf "))
        return wh_fail(error, WITS_BAD_DATA, "it has %s",
                       obj->vertices > 0 ? "vertices but no faces; is it cut off?"
                                         : "no vertices and no faces; is it an OBJ file?");
    return WITS_OK;
}

wits_status wh_vet_obj(wh_level_file *file, wits_error *error)
{
    WH_TRY(wits_file_decode(&file->content, error));
    char *text = file->content.bytes;
    join_continued_lines(text);
    obj_vetting obj = {.words = {.line_start = text, .end = text, .line = 1}};
    wits_status status = vet_lines(&obj, error);
    wits_file_free(&file->content);
    file->content = (wits_file){obj.clean.items, obj.clean.count};
    return status;
}
