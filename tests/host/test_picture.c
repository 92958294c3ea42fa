#include "support/check.h"
#include "support/files.h"

#include <wits/host/picture.h>

#include <cairo/cairo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A blue floor over the square from the origin to 10, and a red deck at height 3 over its half of lower z.
static wits_drawing *two_storeys(void)
{
    wits_drawing *drawing;
    assert_ok(wits_drawing_create(NULL, &drawing, &test_error));
    for (int upper = 1; upper >= 0; upper--) {
        float y = upper ? 3 : 0, z = upper ? 5 : 10;
        wits_draw_pen(drawing, WITS_LAYER_NAVMESH, upper ? 0xff0000ffu : 0x0000ffffu);
        wits_draw_triangle(drawing, (wits_vec3){0, y, 0}, (wits_vec3){0, y, z}, (wits_vec3){10, y, z});
        wits_draw_triangle(drawing, (wits_vec3){0, y, 0}, (wits_vec3){10, y, z}, (wits_vec3){10, y, 0});
    }
    return drawing;
}

static wits_picture *picture_of(const wits_drawing *drawing)
{
    wits_picture *picture;
    assert_ok(wits_picture_create(NULL, NULL, &picture, &test_error));
    wits_picture_show(picture, drawing);
    return picture;
}

// Writes and destroys the picture. Tells the upper and the lower middle of the page as 'r', 'b' or ' '.
static void assert_halves(wits_picture *picture, const char *wanted)
{
    assert_ok(wits_picture_write(picture, temp_path("map.PNG"), &test_error));
    wits_picture_destroy(picture);
    cairo_surface_t *image = cairo_image_surface_create_from_png(temp_path("map.PNG"));
    assert_int_equal(cairo_image_surface_get_width(image), 1600);
    char seen[3] = "";
    for (int i = 0; i < 2; i++) {
        const unsigned char *pixel = cairo_image_surface_get_data(image) +
                                     (400 + 700 * i) * cairo_image_surface_get_stride(image) + 4 * 800;
        seen[i] = (char)(pixel[2] > pixel[0] + 80 ? 'r' : pixel[0] > pixel[2] + 80 ? 'b' : ' ');
    }
    cairo_surface_destroy(image);
    assert_string_equal(seen, wanted);
}

TEST(the_highest_ground_shows_unless_a_storey_is_picked)
{
    wits_drawing *drawing = two_storeys();
    assert_halves(picture_of(drawing), "rb");
    wits_picture *picture = picture_of(drawing);
    wits_picture_set_heights(picture, -1, 2);
    assert_halves(picture, "bb");
    picture = picture_of(drawing);
    wits_picture_set_heights(picture, 2, 4);
    wits_picture_flip(picture);
    assert_halves(picture, " r");
    wits_drawing_destroy(drawing);
}

TEST(odd_text_and_wild_numbers_still_give_a_picture)
{
    const char *odd = "<script>&\xff\xef\xbf\xbf\x1b";
    wits_drawing *drawing;
    assert_ok(wits_drawing_create(NULL, &drawing, &test_error));
    wits_draw_pen(drawing, WITS_LAYER_PATHS, WITS_BLUE);
    wits_draw_line(drawing, (wits_vec3){0, 0, 0}, (wits_vec3){1e30f, 0, NAN});
    wits_draw_triangle(drawing, (wits_vec3){0, 0, 0}, (wits_vec3){1e7f, 0, 0}, (wits_vec3){0, INFINITY, 1});
    wits_draw_label(drawing, (wits_vec3){1, 0, 0}, odd);
    wits_draw_key(drawing, odd);
    wits_picture *picture;
    assert_ok(wits_picture_create(odd, odd, &picture, &test_error));
    wits_picture_show(picture, drawing);
    wits_picture_set_ramp(picture, odd, 0, NAN);
    wits_picture_add_chart(picture, odd, NULL, odd);
    const float x[] = {0, 1, NAN, 3e38f}, y[] = {2, 2, 2, 2};
    wits_picture_add_series(picture, odd, WITS_SERIES_LINE, WITS_TEAL, x, y, 4);
    assert_ok(wits_picture_write(picture, temp_path("odd.svg"), &test_error));
    char *svg = read_whole(temp_path("odd.svg"), NULL);
    assert_non_null(strstr(svg, "</svg>"));
    assert_null(strstr(svg, "<script"));
    free(svg);

    assert_fails(wits_picture_write(picture, temp_path("odd.jpg"), &test_error), WITS_INVALID_ARGUMENT,
                 ".png");
    wits_picture_set_heights(picture, 2, 1);
    assert_fails(wits_picture_write(picture, temp_path("odd.svg"), &test_error), WITS_INVALID_ARGUMENT,
                 "height");
    wits_picture_destroy(picture);
    wits_drawing_destroy(drawing);
}

TEST_MAIN(RUN(the_highest_ground_shows_unless_a_storey_is_picked),
          RUN(odd_text_and_wild_numbers_still_give_a_picture))
