package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO_VALUES;

import org.dvalin.testing.Gdb;
import org.dvalin.testing.Transcript;

/** gdb's output without pretty-printers. */
class VariablesTest {
    @OnEachGdb
    void showsOrderedArgumentsLocalsAndReturnValue(Gdb gdb) {
        Transcript session = gdb.run(
                HELLO_VALUES.getRewrittenImage(),
                "break Values::inspect",
                "run",
                "info args",
                "next",
                "next",
                "info locals",
                "up",
                "print args->len",
                "down",
                "finish",
                "continue");
        assertThat(session.getOutput("info args"))
                .containsSubsequence(
                        "this = 0x", "count = 3", "big = 8589934592", "label = 0x", "outline = 0x", "numbers = 0x");
        assertThat(session.getOutput("info locals")).contains("doubled = 6");
        String printed = session.getOutput("continue").lines().findFirst().orElseThrow();
        assertThat(session.getOutput("finish")).containsPattern("Value returned is \\$\\d+ = " + printed + "$");
    }

    @OnEachGdb
    void followsFieldsArraysAndStatics(Gdb gdb) {
        String[][] expected = {
            {"*numbers", "len = 3"},
            {"numbers->data[0]@3", "{10, 20, 30}"},
            {"*label->value->data@5", "\"first\""},
            {"this->ring->next->next->id", "= 1"},
            {"*this->ring->next", "id = 2"},
            {"this->grid->data[0]->data[1]", "= 2"},
            {"((('Values$Circle' *) outline))->radius", "= 1.5"},
            {"*(('Values$Circle' *) outline)->name->value->data@5", "\"wheel\""},
            {"*outline->'_Values$Circle'.hub->name->value->data@13", "\"Values$Circle\""},
            {"*('_z_.Values$Circle' *) this->shape", "radius = 1.5"},
            {"Values::inspections", "= 41"},
            {"*Values::motto->value->data@4", "\"look\""},
            {"*'Values.class'.name->value->data@6", "\"Values\""},
        };
        GdbAssertions.assertPrintedValues(gdb, HELLO_VALUES.getRewrittenImage(), "Values::inspect", expected);
    }

    @OnEachGdb
    void describesTypes(Gdb gdb) {
        Transcript session = gdb.run(
                HELLO_VALUES.getRewrittenImage(),
                "ptype 'java.lang.String'",
                "ptype '_z_.java.lang.String'",
                "ptype 'Values$Circle'",
                "ptype 'java.lang.String[]'",
                "ptype 'java.util.List'");
        assertThat(session.getOutput("ptype 'java.lang.String'"))
                .contains("class java.lang.String : public java.lang.Object", "_z_.byte[] *value;", "int length(");
        assertThat(session.getOutput("ptype '_z_.java.lang.String'")).contains(": public java.lang.String");
        assertThat(session.getOutput("ptype 'Values$Circle'")).contains(": public Values$Named", "double radius;");
        assertThat(session.getOutput("ptype 'java.lang.String[]'")).contains("int len;", "_z_.java.lang.String *data[");
        assertThat(session.getOutput("ptype 'java.util.List'"))
                .contains("union java.util.List", "_java.util.ArrayList;");
    }
}
