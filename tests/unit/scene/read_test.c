#include <stdio.h>
#include <string.h>

#include "../check.h"
#include "authored/file.h"
#include "reading.h"
#include "world/actors/lake/inscription.h"

#define RHYTHM(keys) "{'rhythms':{'breeze':{" keys "}}}"
#define PART(keys) "{'rhythms':{'breeze':{'period':7}},'parts':[{" keys "}]}"
#define ANIMATION(keys) PART("'emissive':1,'animation':{" keys "}")
#define FOLLOWING(keys) ANIMATION("'rhythm':'breeze'," keys)
#define CAST_404(keys) "{'view':'404','cast':{" keys "}}"

static void expect_same(const char *text, const char *clean) {
    buffer actual = canonical_of(text), expected = canonical_of(clean);
    assert_string_equal(buffer_text(&actual), buffer_text(&expected));
    buffer_free(&actual);
    buffer_free(&expected);
}

static void a_bare_404_view_has_the_whole_cast(void **state) {
    expect_same(
        "{'view':404}",
        CAST_404("'gate':{},'rope':{},'stick':{},'pet':{},'tablet':{},'jay':{},'aircraft':{},'"
                 "angler':{},'cat':{},'triathlete':{},'cloud':{'home':[330,230]},'fireflies':{}"));
}

static void the_canonical_form_reads_back_to_itself(void **state) {
    buffer file = {0};
    problems found = {0};
    assert_true(file_read("tests/web/poses/scene.json", 1 << 20, &file, &found));
    buffer once = canonical_of(buffer_text(&file)), twice = canonical_of(buffer_text(&once));
    assert_string_equal(buffer_text(&once), buffer_text(&twice));
    assert_non_null(strstr(buffer_text(&once), "\"pivot\":[0.1,0.6,-0.2]"));
    buffer_free(&file);
    buffer_free(&once);
    buffer_free(&twice);
}

static void letter_case_and_quoted_numbers_change_nothing(void **state) {
    expect_same("{'FORMAT':'1','Rhythms':{'Breeze':{'PERIOD':' 7 '}},'Parts':[{'Shape':'CONE',"
                "'Color':'#FC8','Size':['1','+2','3e0'],'Animation':{'Rhythm':' BREEZE '}},"
                "{'animation':{'angularVelocity':[0,-0,.5]}}],'cast':{'Cloud':'True'}}",
                "{'rhythms':{'breeze':{'period':7}},'parts':[{'shape':'cone','color':'#ffcc88',"
                "'size':[1,2,3],'animation':{'rhythm':'breeze'}},"
                "{'animation':{'angular_velocity':[0,0,0.5]}}],'cast':{'cloud':{}}}");
}

static void keys_may_come_in_any_order(void **state) {
    expect_same(
        "{'cast':{'cat':{}},'parts':[{'light':{},'animation':{'rhythm':'a'},'color':'#123'}],"
        "'rhythms':{'b':{'period':2},'a':{'period':1}},'view':'404'}",
        "{'view':'404','rhythms':{'a':{'period':1},'b':{'period':2}},'parts':[{'color':'#123',"
        "'light':{'color':'#123'},'animation':{'rhythm':'a'}}],'cast':{'cat':{}}}");
}

static void each_range_takes_its_ends_and_nothing_beyond(void **state) {
    static const struct {
        const char *scene;
        double least, most;
    } RANGES[] = {
        {RHYTHM("'period':@"), 0.5, 120},    {RHYTHM("'period':1,'wavelength':@"), 0.5, 1000},
        {FOLLOWING("'sway':@"), -10, 10},    {FOLLOWING("'lift':@"), -10, 10},
        {FOLLOWING("'pulse':@"), 0, 0.45},   {FOLLOWING("'delay':@"), 0, 1},
        {FOLLOWING("'glow':@"), 0, 1},       {FOLLOWING("'bend':@"), -0.6, 0.6},
        {ANIMATION("'period':@"), 0.5, 120}, {CAST_404("'fireflies':{'count':@}"), 0, 2000},
    };
    for (size_t i = 0; i < sizeof RANGES / sizeof *RANGES; i++) {
        const double least = RANGES[i].least, most = RANGES[i].most;
        const double values[] = {least, most, least - 1e-6, most + 1e-6};
        const char *start = RANGES[i].scene, *gap = strchr(start, '@');
        char text[256], range[64];
        snprintf(range, sizeof range, "from %g to %g", least, most);
        for (size_t j = 0; j < 4; j++) {
            snprintf(text, sizeof text, "%.*s%.17g%s", (int)(gap - start), start, values[j],
                     gap + 1);
            buffer report = report_on(text, NULL);
            assert_true(j < 2 ? report.size == 0 : strstr(buffer_text(&report), range) != NULL);
            buffer_free(&report);
        }
    }
}

static void each_mistake_is_told_once_with_its_path_and_its_remedy(void **state) {
    static const char *const CASES[][2] = {
        {"[]", "must be an object"},
        {"{'format':2,'novelty':1}", "format: 2 is newer than this meadowd"},
        {"{'format':0}", "format: must be 1, not 0"},
        {"{'view':'medow'}", "view: unknown view \"medow\"; did you mean \"meadow\"?"},
        {"{'name':'a\\tb'}", "name: must be one line"},
        {"{'name':'a','NAME':'b'}", "NAME: repeated key"},
        {"{'camera':{'position':[0,1,0]}}", "camera: its position and its target must differ"},
        {"{'weather':{'cover':[0.8,0.2]}}", "weather.cover: must be [least, most]"},
        {"{'rhythms':[],'parts':[{'animation':{'rhythm':'a'}}]}", "rhythms: must be an object"},
        {"{'rhythms':{'a':{'period':1},'A':{'period':2}}}", "rhythms.A: repeated key"},
        {"{'rhythms':{'a.b':{'period':1}}}", "no dot or bracket"},
        {RHYTHM(""), "rhythms.breeze: needs a \"period\""},
        {RHYTHM("'period':1e999"), "not a number too large to be finite"},
        {RHYTHM("'period':NaN"), "period: must be a number from 0.5 to 120 s, not NaN"},
        {RHYTHM("'period':'7,5'"), "a number has no commas"},
        {RHYTHM("'period':'0x10'"), "not \"0x10\""},
        {RHYTHM("'period':null"), "not null"},
        {RHYTHM("'period':1,'direction':[0,0,0]"), "direction: must not be zero"},
        {"{'parts':{}}", "parts: must be a list of parts"},
        {"{'parts':[{},7]}", "parts[1]: must be an object"},
        {PART("'colour':'#fff'"),
         "parts[0].colour: unknown key \"colour\"; did you mean \"color\""},
        {PART("'Bend':0.2"),
         "Bend: unknown key here; it belongs inside \"animation\". Allowed: name"},
        {"{'fireflies':{}}", "it belongs inside \"cast\""},
        {"{'period':3}", "it belongs inside one of the \"rhythms\""},
        {"{'color':'#fff'}", "it belongs inside \"ground\" or one of the \"parts\""},
        {PART("'color':'green'"), "must be a colour such as"},
        {PART("'color':#6f9a55"), "not #6f9a55 without quotes"},
        {PART("'shape':box"), "must be one of \"box\", \"sphere\""},
        {PART("'size':[1,2]"), "size: must be a list of 3 numbers, not a list of 2"},
        {PART("'children':[{'size':[1,-2,3]}]"), "parts[0].children[0].size[1]: must be a number"},
        {PART("'scatter':{'count':2.5}"), "count: must be a whole number"},
        {PART("'scatter':{'area':[1,1],'ring':[1,2]}"), "choose one"},
        {PART("'scatter':{'arc':[0,1]}"), "arc: needs a \"ring\""},
        {PART("'scatter':{'ring':[3,2]}"), "3 is more than 2"},
        {PART("'scatter':{'clear':[[0,0,-1]]}"), "clear[0]: is [x, z, radius]"},
        {ANIMATION("'rhythm':'breese'"), "unknown rhythm \"breese\"; did you mean \"breeze\"?"},
        {ANIMATION("'sway':0"), "sway: needs a \"rhythm\""},
        {FOLLOWING("'period':4"), "period: is for a part's own motion"},
        {"{'rhythms':{'up':{'period':1,'direction':[0,-2,0]}},"
         "'parts':[{'animation':{'rhythm':'up','bend':0.1}}]}",
         "bend: rhythm \"up\" is vertical"},
        {"{'cast':{'pet':{}}}", "cast.pet: belongs to \"view\": \"404\""},
        {"{'cast':{'fish':true}}", "cast.fish: fish need water"},
        {"{'cast':{'koi':{'kind':'fish','pond':'x'}},'parts':[{'shape':'pond'}]}",
         "cast.koi: no pond has the name \"x\""},
        {"{'cast':{'fish':{'colors':[]}},'parts':[{'shape':'pond'}]}", "a list of 1 to 8 colours"},
        {"{'cast':{'jay':{'on':'fence'}}}", "cast.jay: no part has the name \"fence\""},
        {CAST_404("'rope':{},'gate':false"), "cast.rope: needs the gate"},
        {CAST_404("'gate':{'count':2}"), "There are none here"},
        {CAST_404("'b':{'kind':'jai'}"),
         "cast.b.kind: unknown kind \"jai\"; did you mean \"jay\"?"},
        {CAST_404("'b':{'kind':'cloud'}"), "cast.b: a scene may have only one cloud"},
        {CAST_404("'b':{'kind':'jay'},'b':{'kind':'cat'}"), "cast.b: repeated key"},
        {CAST_404("'Blue Jay':{'kind':'jay'}"), "must start with a small letter"},
        {CAST_404("'':{'kind':'jay'}"), "must start with a small letter"},
        {CAST_404("'cat':{'kind':'jay'}"), "already has this name"},
        {CAST_404("'letters':{'kind':'jay'}"), "already has this name"},
        {CAST_404("'events':{'kind':'jay'}"), "already has this name"},
        {CAST_404("'cat':{'range':[900,950]}"), "range: must be [left, right], at least 104 apart"},
        {CAST_404("'cloud':{'home':[800,54]}"), "home[1]: must be a number from 55 to 945"},
        {CAST_404("'tablet':{'text':'a\\nb'}"), "must be one line"},
        {CAST_404("'tablet':{'text':'ab','characters':['a']}"), "does not spell"},
        {"{'\\u001b[2J':1}", "unknown key \"\\u001b[2J\""},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        expect_report(CASES[i][0], CASES[i][1]);
        expect_report(CASES[i][0], "s:1: error: ");
    }
}

static void all_mistakes_are_reported_at_once_in_the_order_of_their_lines(void **state) {
    buffer report = report_on("{'parts':[{'shape':'cube'}\n"
                              "  {'animation':{'rhythm':'a','sway':11}}],\n"
                              " 'rhythms':{'a':{'period':0}},\n"
                              " 'veiw':1}\n"
                              "}",
                              NULL);
    static const char *const STARTS[] = {"s:1: error: a comma is missing",
                                         "s:1: error: parts[0].shape",
                                         "s:2: error: parts[1].animation.sway",
                                         "s:3: error: rhythms.a.period",
                                         "s:4: error: veiw",
                                         "s:5: error: there is text after the end"};
    const char *line = buffer_text(&report);
    for (size_t i = 0; i < sizeof STARTS / sizeof *STARTS; i++) {
        assert_int_equal(strncmp(line, STARTS[i], strlen(STARTS[i])), 0);
        line += strcspn(line, "\n") + 1;
    }
    assert_string_equal(line, "");
    buffer_free(&report);
}

static void a_glow_that_cannot_show_and_an_angle_in_degrees_are_warnings(void **state) {
    expect_report(PART("'animation':{'glow':0.5}"), "warning: parts[0].animation.glow: will not");
    expect_report(PART("'rotation':[0,90,0]"), "warning: parts[0].rotation: is in radians");
    buffer report = report_on(PART("'animation':{'glow':0.5},'light':{}"), NULL);
    assert_int_equal(report.size, 0);
}

static void a_direction_of_any_length_can_be_squared(void **state) {
    expect_same(RHYTHM("'period':1,'direction':[1e-300,0,-1e-300]"),
                RHYTHM("'period':1,'direction':[1e300,0,-1e300]"));
}

static void a_cast_has_only_the_actors_that_it_names(void **state) {
    scene meadow = scene_of("{}"), lake = scene_of(CAST_404("'cat':{},'jay':false,'cloud':true"));
    assert_int_equal(meadow.cast.count, 0);
    assert_int_equal(lake.cast.count, 2);
    assert_true(cast_find(&lake.cast, "cat") && cast_find(&lake.cast, "cloud"));
    expect_same("{'cast':{'cloud':{}}}", "{'cast':{'cloud':{'home':[800,300]}}}");
    scene_free(&meadow);
    scene_free(&lake);
}

static void the_canonical_cast_is_sorted_and_says_only_what_is_not_implied(void **state) {
    buffer text = canonical_of(CAST_404("'z':{'kind':'jay','offset':0},'cat':{'Kind':'cat'},'a':{'"
                                        "perch':2,'kind':'Jay'},'jay':true"));
    assert_non_null(strstr(buffer_text(&text),
                           "\"cast\":{\"jay\":{},\"a\":{\"kind\":\"jay\",\"perch\":2},"
                           "\"z\":{\"kind\":\"jay\"},\"cat\":{}}"));
    buffer_free(&text);
}

static void a_cast_has_at_most_32_named_actors(void **state) {
    buffer text = {0};
    buffer_add_text(&text, "{'view':404,'cast':{'jay':{}");
    for (int i = 0; i <= 32; i++) {
        buffer_printf(&text, ",'jay%d':{'kind':'jay'}", i);
    }
    buffer_add_text(&text, "}}");
    expect_report(buffer_text(&text), "cast.jay32: a cast may have at most 32 actors");
    buffer_free(&text);
}

static void the_tablet_holds_34_whole_characters(void **state) {
    buffer text = {0};
    buffer_add_text(&text, "{'view':404,'cast':{'tablet':{'text':'");
    for (int i = 0; i < 34; i++) {
        buffer_add_text(&text, "👨‍👩‍👧");
    }
    size_t open_size = text.size;
    buffer_add_text(&text, "'}}}");
    scene read = scene_of(buffer_text(&text));
    const tablet_text *carved = cast_find(&read.cast, "tablet")->settings;
    assert_int_equal(carved->character_count, 34);
    assert_string_equal(carved->characters[33], "👨‍👩‍👧");
    scene_free(&read);

    text.size = open_size;
    buffer_add_text(&text, "!'}}}");
    expect_report(buffer_text(&text), "at most 34 characters, not 35");
    text.size = open_size - strlen("👨‍👩‍👧");
    for (int i = 0; i < 32; i++) {
        buffer_add_text(&text, "\\u0301");
    }
    buffer_add_text(&text, "'}}}");
    expect_report(buffer_text(&text), "one may have at most 63");
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_404_view_has_the_whole_cast),
        cmocka_unit_test(the_canonical_form_reads_back_to_itself),
        cmocka_unit_test(letter_case_and_quoted_numbers_change_nothing),
        cmocka_unit_test(keys_may_come_in_any_order),
        cmocka_unit_test(each_range_takes_its_ends_and_nothing_beyond),
        cmocka_unit_test(each_mistake_is_told_once_with_its_path_and_its_remedy),
        cmocka_unit_test(all_mistakes_are_reported_at_once_in_the_order_of_their_lines),
        cmocka_unit_test(a_glow_that_cannot_show_and_an_angle_in_degrees_are_warnings),
        cmocka_unit_test(a_direction_of_any_length_can_be_squared),
        cmocka_unit_test(a_cast_has_only_the_actors_that_it_names),
        cmocka_unit_test(the_canonical_cast_is_sorted_and_says_only_what_is_not_implied),
        cmocka_unit_test(a_cast_has_at_most_32_named_actors),
        cmocka_unit_test(the_tablet_holds_34_whole_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
