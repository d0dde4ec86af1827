// Tables as people save them, and what `reduce`, `rank` and `roots` make of them.
#include "harness/base/support.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <glib.h>

typedef struct {
    const char *text; // a bar stands for a new line
    const char *options;
    const char *expected; // what is printed, or a part of the refusal
} table_case;

static outcome run_on(const char *command, const table_case *sample) {
    char *text = g_strdelimit(g_strconcat(sample->text, "|", NULL), "|", '\n');
    write_file("table", text);
    g_free(text);
    return shell("syncfold %s table --device host %s", command, sample->options);
}

static void assert_all_read(const char *command, const table_case *samples, size_t count) {
    for (const table_case *sample = samples; sample < samples + count; sample++) {
        outcome result = run_on(command, sample);
        char *printed = g_strchomp(g_strdelimit(g_strdup(result.out), "\n", ' '));
        ck_assert_msg(result.code == 0 && strcmp(printed, sample->expected) == 0,
                      "%s %s gave '%s', not %s: %s", sample->text, sample->options, printed,
                      sample->expected, result.err);
        g_free(printed);
    }
}

static void assert_all_refused(const char *command, const table_case *samples, size_t count) {
    for (const table_case *sample = samples; sample < samples + count; sample++) {
        outcome result = run_on(command, sample);
        ck_assert_msg(result.code == 2 && !*result.out && strstr(result.err, sample->expected),
                      "%s %s gave '%s' and: %s", sample->text, sample->options, result.out,
                      result.err);
    }
}

static const table_case by_programs[] = {
    // pandas
    {"\tvalue|0\t1.5|1\t2.5|2\t4", "", "8"},
    {"name,mass|ash,1.5|elm,2.5", "", "4"},
    {",0|0,1.5|1,2.5", "", "4"},
    {" value|0 1.5|1 2.5", "", "4"},
    {" 0|0 1.5|1 2.5", "", "4"},
    {",Unnamed: 0,x|0,7,1.5|1,9,2.5", "", "4"},
    {"name,mass|\"ash, old\",1.5|\"elm|7,\"\"young\"\"\",2.5", "", "4"},
    {"alive|True|False|True", "", "2"},
    {"alive,mass|True,1.5|False,2.5", "", "4"},
    {"alive,mass|True,1.5|False,2.5", "--column alive", "1"},
    {"colour,n|#ff0000,3|#00ff00,4", "", "7"},
    {"day,x|2024-01-15 10:00,1.5|2024-01-16 10:00,2.5", "", "4"},
    {",0|#1,1.5|#2,2.5", "", "4"},
    {" name mass|0 #1 1.5|1 #2 2.5", "", "4"},
    {"mass name|1.5 #5|2.5 elm", "", "4"},
    {"name mass|#1 1,5|#2 2,25", "", "3.75"},
    {"  mass|a x 1.5|b y 2.5", "", "4"},
    {",,0|0,7,1.5|0,9,2.5", "", "4"},
    {",mass,mass|,max,count|k,,|a,1.5,1|b,2.5,1", "--column max", "4"},
    {"k,2024-01,2024-02|a,1,10|b,2,20", "--column 2024-02", "30"},
    {",x|0,1.5|,x|0,2.5", "", "4"},
    {"k,mass|a,7.5|All,7.5", "", "7.5"},
    {"0|5|3", "--op min --header", "3"},
    {"0,1|5,7|3,9", "--header --column 2", "16"},
    // R
    {"\"\",\"x\"|\"1\",1.5|\"2\",2.5", "", "4"},
    {"\"\";\"x\"|\"1\";1,5|\"2\";2,25", "", "3.75"},
    {"\"x\"|1,5|2,25|4,0", "", "7.75"},
    {"\"x\"|\"3\" 1.5|\"7\" 2.5", "", "4"},
    {"\"t\" \"x\"|\"1\" 1 10|\"2\" 2 20", "--column x", "30"},
    {"\"1\" 1.5|\"2\" 2.5", "", "4"},
    {"x|1\t1.5|2\t2.5", "", "4"},
    {"\"who\" \"x\"|\"1\" \"a \\\"b\\\" 7\" 1,5|\"2\" \"c\" 2,5", "", "4"},
    // numpy.savetxt and Fortran
    {"# t x|1.0e+00 1.0e+01|2.0e+00 2.0e+01", "--column x", "30"},
    {"# t,x|1,10|2,20", "--column x --header", "30"},
    {" 3*1.5  2.0", "", "6.5"},
    {" 3*1 2| 2*0.5 4", "--column all --op argmax", "6"},
    {" 2*1.5 4", "--op argmax", "2"},
    {"512*512 3|1024*1024 4", "--column 2", "7"},
    {"1.5D+02|2.5d-1", "", "150.25"},
    {"  0.1+101  1.0E+00|  -0.5-100", "--op max", "1e+100"},
    {"   1.0   2.0   3.0|   4.0   5.0   6.0|   7.0", "", "28"},
};

static const table_case by_spreadsheets[] = {
    {"x;y|a;1,5|b;2,25", "", "3.75"},
    {"\"1.5\"|\"2\"", "", "3.5"},
    {"\xe2\x88\x92"
     "3|5",
     "", "2"},
    {"\xef\xbb\xbfsep=;\r|name;mass;\r|ash;1,5;\r|;;\r|elm;2,5;\r", "", "4"},
    {"name,mass\rash,1.5\r\relm,2.5", "", "4"},
    {"mass|1.5|,,|2.5|;", "", "4"},
    {"Trees of 2024,|,|name,mass|,(kg)|ash,1.5|elm,2.5", "", "4"},
    {"name,mass|,-|ash,1.5|elm,2.5", "", "4"},
    {"Year,2024||name,mass|ash,1.5|elm,2.5", "", "4"},
    {"Tree,Values|name,mass|ash,1.5|elm,2.5", "--column MASS", "4"},
    {"name,mass|ash,\"1,234.5\"|elm,\"2,000\"", "", "3234.5"},
    {"name;mass|ash;1.234,5|elm;2.000", "", "3234.5"},
    {"name;mass|ash;1\xa0"
     "234,5|h\xe9tre;2 000",
     "", "3234.5"},
    {"name;mass|ash;1.200|elm;5", "--decimal comma", "1205"},
    {"1,5|2,25", "--decimal comma", "3.75"},
    {"net|(4)|3-|\xef\xbc\x91\xef\xbc\x90", "", "3"},
    {"name,mass|ash,1.5|elm,2.5|Total,4", "", "4"},
    {"name,mass|ash,1|elm,2|Subtotal,3|oak,4|Subtotal,4|Grand total,7", "--op max", "4"},
    {"1.5|2.5|Total: 4", "", "4"},
    {"name,mass|ash,1|elm,2|Gesamtergebnis,3", "", "3"},
    {"name,mass|ash,1|elm,2|East Total,3|Average,1.5", "", "3"},
    {"Details,,Values|name,day,mass|ash,2024-01-15,1.5|elm,2024-01-16,2.5", "", "4"},
    {"name,mass|ash,\"1,23,456.5\"|elm,1", "", "123457.5"},
    {"Wert|1|#NV|5|#WERT!", "--skip-missing --op argmax", "2"},
    {"day,x|1/2/2024,1|#####,2|1/4/2024,3", "", "6"},
    {"a,b|1,2|#####,3|4,5", "--column b", "10"},
    {"######,|# weighed twice,|######,|a,b|1,2|4,5", "--column b", "7"},
    {"a;b|1;2|#BEZUG!;3|4;5", "--column b", "10"},
    {"op,ms|min,1|max,2|sum,5", "", "8"},
    {"name,mass,note|ash,1.5,old|elm,2.5", "", "4"},
    {"```csv|name, mass|ash, 1.5 # weighed twice|# oak, 9|elm, 2.5|```", "", "4"},
};

static const table_case with_a_choice[] = {
    {"t,x|1,10|2,20", "--column x", "30"},
    {"t,x|1,10|2,20", "--column 2", "30"},
    {"t,x|1,10|2,20", "--column all", "33"},
    {"t x|1 10|2 20", "--column x", "30"},
    {"t x|1 10|2 20", "--column all --op argmax", "3"},
    {"t,x|1,10|#5,50|2,20", "--column t,x --op dot", "50"},
    {",who,t,x|0,a,1,10|1,b,2,20", "--column all", "33"},
    {"1,2,3|4,5", "--column all", "15"},
    {"body mass|1|2", "--column 'body mass'", "3"},
    {"1\t2\t3", "", "6"},
    {"My data|1 2 3|4 5", "", "15"},
    {"Run 7|1|2", "", "3"},
    {"Results|Sensor 3|1.5", "", "1.5"},
    {"My data|seed: 1|1|2", "", "3"},
    {"True values|1|2", "", "3"},
    {"true,predicted|1,10|2,20", "--column true", "3"},
    {"32 #1,2", "", "32"},
    {"#1,2|3 4", "", "7"},
    {"#1 2|3\t4#five|6\t7", "--column all", "20"},
    {"threads 8|1|2", "--header", "3"},
    {"#5 2|1 #2 3|#NVIDIA 7|4", "", "5"},
    {"My data|1 #2 3|4", "", "5"},
    {"x|1||5|", "--skip-missing", "6"},
    {"x|1|# 9|NA|5|", "--skip-missing --op argmax", "2"},
    {"a\tb|1\t9|\t8|7\t2", "--column a --op argmax --skip-missing", "2"},
    {"4|NA|nan|6", "--skip-missing", "10"},
    {"4|NA|nan|6", "--skip-missing --op argmax", "3"},
    {"x|NA|\"\"|-inf|NA|-inf", "--skip-missing --op argmax", "2"},
    {"name,mass|ash,|elm,2.5|oak,1", "--skip-missing --op argmin", "2"},
    {"t,x|1,|2,20|,inf|3,1", "--column t,x --op dot --skip-missing", "43"},
    {"NA|NA", "--skip-missing", "0"},
};

TEST("harness", tables_read_as_programs_write_them) {
    assert_all_read("reduce", by_programs, SF_COUNT(by_programs));
}

TEST("harness", tables_read_as_spreadsheets_save_them) {
    assert_all_read("reduce", by_spreadsheets, SF_COUNT(by_spreadsheets));
    outcome result = shell("printf 'name\\tmass\\r\\n\xc3\xa9lm\\t1,5\\r\\nash\\t2,5\\r\\n' | "
                           "iconv -f UTF-8 -t UTF-16 | syncfold reduce -");
    ck_assert_str_eq(result.out, "4\n");
    assert_refused(shell("printf 'name|x\\n#5|1\\nb|2\\n' | syncfold reduce -"), "its #");
    assert_refused(shell("{ seq -f '#%%g 2' 2000; echo 1 2; } | syncfold reduce -"),
                   "line 2001 is ambiguous: in each row above");
}

TEST("harness", options_choose_columns_and_skip_missing_values) {
    assert_all_read("reduce", with_a_choice, SF_COUNT(with_a_choice));
}

static const table_case ambiguous[] = {
    {"t,x|1,10|2,20", "", "several columns of numbers: 1 't', 2 'x'"},
    {"t x|1 10|2 20", "", "several columns of numbers: 1 't', 2 'x'"},
    {"t x|1 10|2|3 30", "--column x", "line 3 has 1 cell, but the table has 2"},
    {" x|0 1.5|1 |2 4", "", "line 3 has 1 cell"},
    {"1 234|5 678", "", "several columns"},
    {"1 234|56", "", "line 1 is ambiguous: its spaces"},
    {"1,234", "", "several columns"},
    {"Data|1,10|2,20", "", "several columns"},
    {"price,n|$5,1|$6,2", "", "several columns"},
    {"t,x|1,10", "--column y", "no column 'y'; give --column one of: 1 't', 2 'x'"},
    {"land,2020,2021|a,1,2|b,3,4", "--column 2", "give --header"},
    {"1.5x 2", "", "'1.5x' is not a number"},
    {"3*1.5 2|2*0.5", "", "line 1: '3*1.5' is not a number; if Fortran wrote it for repeats"},
    {"0,1|1.5,2.5|3.5,4.5", "--column 1", "give --header"},
    {"x|1||5", "--skip-missing --op argmax", "line 3 is ambiguous: it is blank"},
    {"Wert|1|#WERT!|2", "", "line 3: '#WERT!' marks a missing value"},
    {"name x|a 1|#5 2|c 3", "", "line 3 is ambiguous: its #"},
    {"name x|a 1|#red 2|c 3", "", "line 3 is ambiguous: its #"},
    {"a,b|1,2|#####,3|4,5", "--column a", "line 3"},
    {"name x|a 1|b 2|Total War 3", "", "line 4"},
    {"*****|1.5", "", "line 1: '*****' marks a missing value"},
    {"x,x|1,10", "--column x", "more than one column 'x'"},
    {"a 10|b 20|3", "", "line 3 has 1 cell"},
    {"a 10|b 20|3|4|5", "", "line 1 is ambiguous"},
    {"name x|a 10|3|4", "", "line 2 is ambiguous"},
    {"mass|about 1.5|2|3", "", "line 2 is ambiguous"},
    {"a\tb|1\t9|\t8|7\t2", "--column a --op argmax", "line 3: an empty cell"},
    {"name,mass|ash,unknown|elm,2|oak,3", "", "line 2: 'unknown' is not a number"},
    {"name,mass|ash,1|elm, old,2|oak,3", "", "line 3 has 3 cells"},
    {"name,mass|ash,1,5|elm,2,25", "--column mass", "no column 'mass'"},
    {"name,mass|\"ash,1|elm,2|\"oak\",3", "", "line 2: a quote opens a cell"},
    {"name,mass|ash,1|#elm,2|oak,3", "", "line 3 is ambiguous: its #"},
    {"name,mass|ash,1|elm,2|Total,9", "", "line 4 is called a total"},
    {"name,mass|ash,1|elm,2|,3", "", "line 4 is ambiguous: it has no label"},
    {"name;mass|ash;1.200|elm;5", "", "line 2: '1.200' is ambiguous"},
    {"name;mass|ash;1,5|elm;2.5", "", "line 3: '2.5' has a decimal point"},
    {"name;mass|ash;1,5|elm;,5", "", "line 3: ',5' is not a number"},
    {"a 1,5|b 2,25", "", "give --decimal point or --decimal comma"},
    {"name,2020,mass|ash,1,2|elm,3,4", "--column 2", "give --header"},
    {"NA|NA", "--skip-missing --op max", "an empty input has no max"},
};

TEST("harness", an_ambiguous_table_is_refused_with_the_line_and_the_cure) {
    assert_all_refused("reduce", ambiguous, SF_COUNT(ambiguous));
}

#define BY_ID "--id-column id --column parent"

static const table_case ranked[] = {
    {"id,parent|10,-1|30,20|20,10", BY_ID, "0 2 1"},
    {"id,parent,length|10,10,9|30,20,0.5|20,10,2", "--id-column id --weights-column length",
     "0 2.5 2"},
    {",parent|0,|1,0.0|2,1.0", "--skip-missing", "0 1 2"},
    {"id,parent|7,|8,7.0|Total,7", "--id-column id --skip-missing", "0 1"},
    {"# a neuron|1 1 0.5 -1|3 3 0.5 2|2 3 0.5 1", "--id-column 1 --column 4", "0 2 1"},
    {"-9999 0 1", "", "0 1 2"},
    {"4294967295|0|1", "", "0 1 2"},
    {"18446744073709551615|0|1", "", "0 1 2"},
    {"1 2|3 -1", "--column all", "3 2 1 0"},
};

static const table_case rooted[] = {
    {"id,parent|10,-1|30,20|20,10", BY_ID, "10 10 10"},
    {"parent,id|9007199254740993,-5|-9,9007199254740993|-9,0", BY_ID,
     "9007199254740993 9007199254740993 0"},
};

static const table_case unrankable[] = {
    {"0 1 5|1 2 5|2 -1 5", "", "several columns of numbers: 1, 2, 3; choose with --column"},
    {"parent||0|1", "--skip-missing", "line 2 is ambiguous: it is blank"},
    {"-1 -9999 1", "", "node 1 points to -9999, but -1 marks an earlier root"},
    {"id,parent|10,-1||20,10|10,20", BY_ID, "line 5: the id 10 is already that of line 2"},
    {"id,parent|10,-1|20,15", BY_ID, "line 3: no node has the id 15"},
    {"id,parent|10,-1|20,-2", BY_ID, "line 3: no node has the id -2"},
    {"id,parent|10,-1|20,30|30,20", BY_ID, "has the id 20"},
    {"id,parent|10,|20,10", BY_ID, "line 2: an empty cell"},
    {"id,parent|10,-1|,10", BY_ID " --skip-missing", "every node needs an id"},
};

TEST("harness", nodes_may_have_ids_and_any_one_mark_for_a_root) {
    assert_all_read("rank", ranked, SF_COUNT(ranked));
    assert_all_read("roots", rooted, SF_COUNT(rooted));
    assert_all_refused("rank", unrankable, SF_COUNT(unrankable));
    outcome result = shell("printf 'id,parent,w\\n5,-1,9\\n6,5,2\\n' | gzip | "
                           "syncfold rank - --device host --id-column id --weights-column w");
    ck_assert_str_eq(result.out, "0\n2\n");
}
