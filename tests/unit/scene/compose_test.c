#include <string.h>

#include "../check.h"
#include "reading.h"

#define POST                                                                              \
    "'prefabs':{'post':{'params':{'color':'#804020','height':2,'id':null},'id':'$id',"    \
    "'shape':'group','children':[{'size':[1,'$height',1],'position':[0,'$height*0.5',0]," \
    "'color':'$color*0.5','tip':'$color*1.5'}]}}"

static void expect_same(const char *shorter, const char *longer) {
    buffer one = canonical_of(shorter), other = canonical_of(longer);
    assert_string_equal(buffer_text(&one), buffer_text(&other));
    buffer_free(&one);
    buffer_free(&other);
}

static void a_use_overrides_keys_and_adds_children(void **state) {
    expect_same("{'prefabs':{'a':{'shape':'cone','color':'#f00','emissive':1,'light':{'range':2},"
                "'animation':{},'children':[{'name':'first'}]}},"
                "'parts':[{'USE':'A','Color':'#0f0','light':{'intensity':3},'animation':null,"
                "'children':[{'name':'second'}]}]}",
                "{'parts':[{'name':'A','shape':'cone','color':'#0f0','emissive':1,"
                "'light':{'range':2,'intensity':3},"
                "'children':[{'name':'first'},{'name':'second'}]}]}");
}

static void a_key_drops_those_that_cannot_stand_beside_it(void **state) {
    expect_same("{'rhythms':{'r':{'period':2}},'prefabs':{'a':{'name':'a',"
                "'scatter':{'count':3,'ring':[1,2],'arc':[0,1],'seed':1},"
                "'animation':{'rhythm':'r','bend':0.1,'pulse':0.2}}},"
                "'parts':[{'use':'a','scatter':{'area':[4,4]},'animation':{'period':3}}]}",
                "{'rhythms':{'r':{'period':2}},'parts':[{'name':'a',"
                "'scatter':{'count':3,'area':[4,4],'seed':1},"
                "'animation':{'period':3,'pulse':0.2}}]}");
}

static void params_stand_for_numbers_colours_and_absent_keys(void **state) {
    expect_same("{" POST ",'parts':[{'use':'post'},"
                "{'use':'post','height':4,'color':'#f00','id':'p'}]}",
                "{'parts':[{'name':'post','shape':'group','children':[{'size':[1,2,1],"
                "'position':[0,1,0],'color':'#402010','tip':'#c0a090'}]},"
                "{'name':'post','id':'p','shape':'group','children':[{'size':[1,4,1],"
                "'position':[0,2,0],'color':'#800000','tip':'#ff8080'}]}]}");
    expect_report("{" POST ",'parts':[{'use':'post',\n'hieght':4}]}",
                  "s:2: error: parts[0].hieght: unknown key \"hieght\"; did you mean \"height\"?");
}

static void a_scaled_use_still_stands_on_the_ground(void **state) {
    expect_same("{'prefabs':{'a':{'position':[0,0.5,0],'emissive':1,'light':{},"
                "'children':[{'position':[1,0,0],'scatter':{'area':[1,2],'seed':1}}]},"
                "'b':{'use':'a','scale':2}},'parts':[{'use':'b','at':[5,-7],'scale':3}]}",
                "{'parts':[{'name':'b','position':[5,3,-7],'size':[6,6,6],'emissive':1,"
                "'light':{'range':24},'children':[{'position':[6,0,0],'size':[6,6,6],"
                "'scatter':{'area':[6,12],'seed':1}}]}]}");
}

static void two_scatters_of_one_prefab_differ(void **state) {
    scene read = scene_of("{'prefabs':{'a':{'scatter':{}}},'parts':[{'use':'a'},{'use':'a'}]}");
    assert_int_not_equal(read.parts[0].scatter->seed, read.parts[1].scatter->seed);
    scene_free(&read);
}

static void the_kit_lends_its_rhythm_only_to_a_scene_that_lacks_it(void **state) {
    scene bare = scene_of("{'parts':[{'use':'pine'}]}");
    scene own = scene_of("{'rhythms':{'Breeze':{'period':99}},'parts':[{'use':'pine'}]}");
    scene unused = scene_of("{'prefabs':{'pine':{'use':'pine','scale':2}}}");
    assert_non_null(scene_find_rhythm(&bare, "breeze"));
    assert_near(scene_find_rhythm(&own, "breeze")->period_s, 99, 0);
    assert_int_equal(unused.rhythm_count, 0);
    scene_free(&bare);
    scene_free(&own);
    scene_free(&unused);
}

static void a_circle_is_told_at_its_line_even_if_unused(void **state) {
    expect_report("{'prefabs':{'a':{'use':'b'},\n'b':{'children':[\n{'use':'a'}]}}}",
                  "s:3: error: prefabs.a.children[0].use: makes a circle");
    expect_report("{'prefabs':{'a':{'use':'a'}},'parts':[{'use':'a'}]}", "makes a circle");
    expect_report("{'parts':[{},\n{'use':'pien'}]}",
                  "s:2: error: parts[1].use: unknown prefab \"pien\"; did you mean \"pine\"?");
}

static void a_misspelt_key_is_told_once_whether_or_not_its_prefab_is_used(void **state) {
    expect_report("{'prefabs':{'a':{\n'colr':'#fff'}}}", "s:2: error: prefabs.a.colr: unknown key");
    expect_report("{'prefabs':{'a':{'children':[{'light':{\n'rnage':2}}]}}}",
                  "s:2: error: prefabs.a.children[0].light.rnage: unknown key");
    expect_report("{'prefabs':{'a':{'colr':'#fff'}},'parts':[{'use':'a'}]}", "unknown key");
    expect_report("{'prefabs':{'a':{'params':{'tall':1},'colr':'#fff'}}}", "unknown key");
}

static void a_mistake_in_a_prefab_is_told_where_it_is_written(void **state) {
    expect_report("{'prefabs':{'a':{\n'size':1}},\n'parts':[{'use':'a'}]}", "s:2: error");
    expect_report("{'prefabs':{'a':{'id':'x'}},'parts':[{'use':'a'},{'use':'a'}]}", "parts[1].id");
    expect_report("{'prefabs':{'a':{}},'parts':[{'use':'a','size':[1,1,1],\n'size':[2,2,2]}]}",
                  "s:2: error: parts[0].size: repeated key");
    expect_report("{" POST ",'parts':[{'use':'post','size':[2,2,2]}]}", "use \"scale\"");
}

static void prefabs_that_multiply_are_stopped(void **state) {
    buffer text = {0};
    buffer_add_text(&text, "{'parts':[{'use':'p0'}],'prefabs':{'p30':{}");
    for (int i = 0; i < 30; i++) {
        buffer_printf(&text, ",'p%d':{'children':[{'use':'p%d'},{'use':'p%d'}]}", i, i + 1, i + 1);
    }
    buffer_add_text(&text, "}}");
    expect_report(buffer_text(&text), "over 1000000 values");
    buffer_free(&text);
}

static void a_scene_inherits_its_view_and_may_drop_actors(void **state) {
    scene lake = scene_of("{'extends':404,'cast':{'cat':false,'tablet':null}}");
    assert_int_equal(lake.view, VIEW_404);
    assert_non_null(cast_find(&lake.cast, "jay"));
    assert_null(cast_find(&lake.cast, "cat"));
    assert_null(cast_find(&lake.cast, "tablet"));
    scene_free(&lake);
}

static void keys_override_and_parts_are_added_or_removed(void **state) {
    scene base = scene_of("{'extends':'meadow'}");
    scene mine = scene_of("{'extends':'meadow','without':['Oak'],'sky':{'stars':0.25},"
                          "'parts':[{'name':'one'},{'name':'two'}]}");
    assert_near(mine.sky.stars, 0.25, 0);
    assert_int_equal(mine.sky.zenith, base.sky.zenith);
    assert_int_equal(mine.part_count, base.part_count + 1);
    assert_string_equal(mine.parts[0].name, base.parts[0].name);
    assert_string_equal(mine.parts[mine.part_count - 1].name, "two");
    for (size_t i = 0; i < mine.part_count; i++) {
        assert_string_not_equal(mine.parts[i].name, "oak");
    }
    scene_free(&base);
    scene_free(&mine);
    expect_report("{'extends':'meadow','without':[\n'oka']}",
                  "s:2: error: without[0]: unknown part \"oka\"; did you mean \"oak\"?");
    expect_report("{'without':[]}", "needs \"extends\"");
}

static void a_text_names_only_values_that_exist(void **state) {
    scene read = scene_of("{'values':{'goals':0},'parts':[{'shape':'text',"
                          "'text':'{Goals}\\r\\n{{x} { y }'}]}");
    assert_string_equal(read.parts[0].text, "{goals}\n{{x} { y }");
    scene_free(&read);
    expect_report("{'values':{'goals':0},'parts':[{'shape':'text',\n'text':'{gaols}'}]}",
                  "s:2: error: parts[0].text: unknown value \"gaols\"; did you mean \"goals\"?");
    expect_report("{'parts':[{'shape':'text'}]}", "needs a \"text\"");
    expect_report("{'parts':[{'src':'a.png'}]}", "needs \"shape\": \"image\" or \"model\"");
    expect_report("{'parts':[{'shape':'text','text':'a','scatter':{'count':2001}}]}",
                  "the limit is 2000");
}

static void a_palette_is_colours_by_material_for_the_404_view(void **state) {
    expect_report("{'palette':{'stone':'#123'}}", "warning: palette: will not show");
    expect_report("{'view':'404','palette':{'stone':'#12'}}", "palette.stone: must be a colour");
    expect_report("{'view':'404','palette':{'ston':'#123'}}", "did you mean \"stone\"?");
    expect_report("{'view':'404','palette':'#123'}", "palette: must be an object");
}

static void the_404_view_warns_of_what_it_ignores(void **state) {
    expect_report("{'view':'404',\n'parts':[{}]}", "s:2: warning: parts: will not show");
    expect_report("{'view':'404','sky':{'stars':1}}", "warning: sky: will not show");
    expect_report("{'view':'404','ground':{'tufts':1}}", "warning: ground: will not show");
    buffer canonical = canonical_of("{'view':'404'}");
    buffer report = report_on(buffer_text(&canonical), NULL);
    assert_string_equal(buffer_text(&report), "");
    buffer_free(&canonical);
    buffer_free(&report);
}

static void a_nul_is_a_mistake_in_its_value(void **state) {
    expect_report("{\n'name':'a\\u0000b'}", "s:2: error: name: must not contain the character");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_use_overrides_keys_and_adds_children),
        cmocka_unit_test(a_key_drops_those_that_cannot_stand_beside_it),
        cmocka_unit_test(params_stand_for_numbers_colours_and_absent_keys),
        cmocka_unit_test(a_scaled_use_still_stands_on_the_ground),
        cmocka_unit_test(two_scatters_of_one_prefab_differ),
        cmocka_unit_test(the_kit_lends_its_rhythm_only_to_a_scene_that_lacks_it),
        cmocka_unit_test(a_circle_is_told_at_its_line_even_if_unused),
        cmocka_unit_test(a_misspelt_key_is_told_once_whether_or_not_its_prefab_is_used),
        cmocka_unit_test(a_mistake_in_a_prefab_is_told_where_it_is_written),
        cmocka_unit_test(prefabs_that_multiply_are_stopped),
        cmocka_unit_test(a_scene_inherits_its_view_and_may_drop_actors),
        cmocka_unit_test(keys_override_and_parts_are_added_or_removed),
        cmocka_unit_test(a_text_names_only_values_that_exist),
        cmocka_unit_test(a_palette_is_colours_by_material_for_the_404_view),
        cmocka_unit_test(the_404_view_warns_of_what_it_ignores),
        cmocka_unit_test(a_nul_is_a_mistake_in_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
