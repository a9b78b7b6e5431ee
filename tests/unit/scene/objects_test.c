#include "../check.h"
#include "reading.h"

static void each_mistake_is_named_with_its_line(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{'parts':[{'id':'a'},\n{'id':'a'}]}",
         "s:2: error: parts[1].id: repeated id: \"a\" is already on line 1"},
        {"{'parts':[{'id':'Lamp'}]}", "must be 1 to 32 of a-z, 0-9, _ and -"},
        {"{'parts':[{'id':'__proto__'}]}", "must be 1 to 32"},
        {"{'parts':[{'id':'cloud'}]}", "is the name of the shared cloud"},
        {"{'parts':[{'scatter':{},'children':[\n{'id':'a'}]}]}",
         "s:2: error: parts[0].children[0].id: names one part"},
        {"{'parts':[{'toggle':{}}]}", "toggle: needs an \"id\""},
        {"{'parts':[{'id':'a','body':{},'children':[{'solid':true}]}]}",
         "cannot be on a child of a body"},
        {"{'parts':[{'id':'a','body':{},'solid':true}]}", "cannot also be \"solid\""},
        {"{'parts':[{'id':'a','shape':'group','body':{}}]}", "must be from 0.02 to 100 m"},
        {"{'parts':[{'id':'a','body':{'bounce':2}}]}", "bounce: must be a number from 0 to 1"},
        {"{'parts':[{'id':'a','zone':{}}]}", "needs a \"cue\""},
        {"{'cues':{'c':[]},'parts':[{'id':'a','shape':'group','zone':{'cue':'c'}}]}",
         "nothing can enter it"},
        {"{'cues':{'goal':[]},'parts':[{'id':'a',\n'tap':'goals'}]}",
         "s:2: error: parts[0].tap: unknown cue \"goals\"; did you mean \"goal\"?"},
        {"{'cues':{'c':[\n{'add':'n'}]}}", "s:2: error: cues.c[0].add: unknown value \"n\""},
        {"{'cues':{'c':[{'reset':'ball'}]}}", "unknown id \"ball\""},
        {"{'cues':{'c':[{'set':'a','to':true}]},'parts':[{'id':'a'}]}", "unknown toggle \"a\""},
        {"{'cues':{'c':[{'set':'a','to':3}]},'parts':[{'id':'a','toggle':{}}]}",
         "to: must be true or false"},
        {"{'values':{'n':0},'cues':{'c':[{'set':'n','to':true}]}}", "to: must be a whole number"},
        {"{'values':{'n':0},'cues':{'c':[{'set':'n'}]}}", "needs \"to\""},
        {"{'cues':{'c':[{'burst':'snow'}]}}", "Allowed: petals, sparks, confetti"},
        {"{'cues':{'c':[{'burst':'petals','gust':1}]}}", "has just one of"},
        {"{'cues':{'c':[{'gust':1,'by':2}]}}", "by: belongs with \"add\""},
        {"{'cues':{'c':[{'cue':'c'}]}}", "unknown key \"cue\""},
        {"{'cues':{'c':{'gust':1}}}", "must be a list of actions"},
        {"{'values':{'n':1.5}}", "must be a whole number"},
        {"{'values':{'n':0,'N':1}}", "there is already a value of this name"},
        {"{'values':{'high score':0}}", "a value's name must be"},
        {"{'parts':[{'solid':true,'scatter':{'count':1025}}]}", "the limit is 1024 after scatter"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        expect_report(CASES[i][0], CASES[i][1]);
    }
}

static void each_limit_admits_its_figure_and_no_more(void **state) {
    (void)state;
    static const struct {
        const char *start, *before, *after, *end;
        size_t most;
        const char *refusal;
    } LIMITS[] = {
        {"{'parts':[", "{'id':'o", "'},", "]}", 256, "the limit is 256 objects"},
        {"{'values':{", "'v", "':0,", "}}", 64, "there are 65, and the limit is 64"},
        {"{'cues':{", "'c", "':[],", "}}", 64, "there are 65, and the limit is 64"},
        {"{'cues':{'c':[", "{'gust':0.", "},", "]}}", 32, "the limit is 32 actions"},
    };
    for (size_t i = 0; i < 2 * sizeof LIMITS / sizeof *LIMITS; i++) {
        size_t which = i / 2, over = i % 2;
        buffer text = {0};
        buffer_add_text(&text, LIMITS[which].start);
        for (size_t item = 0; item < LIMITS[which].most + over; item++) {
            buffer_printf(&text, "%s%zu%s", LIMITS[which].before, item, LIMITS[which].after);
        }
        buffer_add_text(&text, LIMITS[which].end);
        if (over) {
            expect_report(buffer_text(&text), LIMITS[which].refusal);
        } else {
            scene read = scene_of(buffer_text(&text));
            scene_free(&read);
        }
        buffer_free(&text);
    }
}

static void loose_forms_give_one_canonical_form_that_reads_back(void **state) {
    (void)state;
    buffer clean = canonical_of(
        "{'values':{'a':1,'lamp':-2},'cues':{'x':[{'add':'a','by':1},{'set':'lamp','to':4}],"
        "'y':[{'set':'lamp','to':false},{'reset':'ball'},{'burst':'sparks','at':'ball'},{'gust':1}]"
        "},"
        "'parts':[{'id':'lamp','label':'A lamp','toggle':{'on':true},'tap':'x'},"
        "{'id':'ball','body':{'bounce':0.6}},{'id':'7','zone':{'cue':'y'}},"
        "{'shape':'group','children':[{'solid':true},{}]}]}");
    buffer loose = canonical_of(
        "{'parts':[{'ID':' lamp ','label':'A lamp','toggle':true,'body':false,'tap':'X'},"
        "{'id':'ball','body':'TRUE'},{'id':7,'zone':{'cue':' y'}},"
        "{'shape':'group','solid':true,'children':[{},{'solid':false}]}],"
        "'cues':{'Y':[{'to':'false','set':'Lamp'},{'reset':'ball'},{'burst':'Sparks','at':'ball'},{"
        "'gust':'1'}],"
        "'x':[{'add':'A'},{'set':'lamp','to':'4'}]},'values':{'LAMP':'-2','a':1.0}}");
    buffer again = canonical_of(buffer_text(&clean));
    assert_string_equal(buffer_text(&loose), buffer_text(&clean));
    assert_string_equal(buffer_text(&again), buffer_text(&clean));
    buffer_free(&clean);
    buffer_free(&loose);
    buffer_free(&again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_named_with_its_line),
        cmocka_unit_test(each_limit_admits_its_figure_and_no_more),
        cmocka_unit_test(loose_forms_give_one_canonical_form_that_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
