package org.dvalin.reader.json;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.Program;
import org.dvalin.model.work.Progress;
import org.dvalin.model.work.Workers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The models in this class use single quotes, which {@link #toJson} converts to double quotes. */
class JsonLinesReaderTest {
    private static final Workers WORKERS = new Workers(3, Progress.NONE);
    private static final String VALID_PREFIX = toJson("""
            {'record':'program','version':1,'target':'linux_x86_64'}
            {'record':'class','name':'店.Cart','source':'店/Cart.java','superclass':'Base'}
            {'record':'method','id':1,'class':'店.Cart','name':'total','variables':[{'name':'sum','type':'int'}]}
            {'record':'code','method':1,'address':'0x1000','size':64,'rows':[{'offset':0,'line':3}]}
            """);

    private static String toJson(String text) {
        return text.replace('\'', '"');
    }

    private static Program readModel(byte[] text) throws IOException {
        return JsonLinesReader.read(new ByteArrayInputStream(text), "m.jsonl", WORKERS);
    }

    private static String roundTripModel(String text) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        JsonLinesWriter.write(readModel(text.getBytes(UTF_8)), WORKERS, out::write);
        return out.toString(UTF_8);
    }

    private static void assertRejected(String text, String message) {
        assertThatThrownBy(() -> roundTripModel(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'record':'class','name':'A','feilds':[]}                            | feilds: unknown field; expected record, name,
            {'record':'class','name':'A','fields':[{'name':'f','type':'int'}]}   | fields[0]: the field 'offset' is missing
            {'record':'class','name':'A','name':'B'}                             | name: the field is given twice
            {'record':'class','name':7}                                          | name: expected a string
            {'record':'class','name':'A','size':1.5}                             | size: expected a 64-bit integer
            {'record':'class','name':'A','size':4294967296}                      | size: expected an integer of 32 bits
            {'record':'class','name':'A','kind':'enum'}                          | kind: 'enum' is none of class, interface
            {'record':'class','name':'A','aliasOf':{'pointer':{'arary':'int'}}}  | aliasOf.pointer: expected one of the fields
            {'record':'class','name':'Base','superclass':'店.Cart'}              | Base: cycle
            {'record':'klass'}                                                   | record: 'klass' is none of class
            {'record':'method','id':1,'class':'店.Cart','name':'other'}          | id: '1' is already the id of 店.Cart::total()
            {'record':'method','id':2,'class':'Nowhere','name':'m'}              | Nowhere::m: its class is not defined
            {'record':'code','method':2,'address':0,'size':4}                    | method: no method before this line has the id '2'
            {'record':'code','method':1,'address':4100,'size':4}                 | 店.Cart::total() at 0x1004: overlaps 店.Cart::total() at 0x1000
            {'record':'code','method':1,'address':0,'size':4,'rows':[{'offset':0,'line':1},{'offset':4,'line':1}]} | rows[1]: 店.Cart::total()+0x4: the row is outside
            {'record':'code','method':1,'address':0,'size':4,'inlined':[{'parent':1,'method':1,'line':1}]} | inlined[0].parent: there is no scope 1 yet
            {'record':'code','method':1,'address':0,'size':4,'frame':[{'offset':1,'push':'x0'}]} | frame[0].push: 'x0' is none of rax
            {'record':'code','method':1,'address':0,'size':4,'frame':[{'offset':1,'push':'rbp','pop':'rbp'}]} | frame[0].pop: unknown field
            {'record':'global','name':'g','type':'int','location':{'memory':'r14','ofset':8}} | location.ofset: unknown field
            {'record':'class','name':'A'} {'record':'class','name':'B'}          | the line holds more than one record
            {'record':'class','name':'A'                                         | the record does not end on its line
            {'record':'class',,}                                                 | not JSON at column 19
            []                                                                   | expected an object
            """)
    void errorNamesLineAndField(String line, String message) {
        assertRejected(
                VALID_PREFIX + toJson(line) + "\n" + toJson("{'record':'class','name':'Z'}\n"),
                "m.jsonl:5: " + message);
    }

    @Test
    void requiresLeadingHeaderWithSupportedVersion() {
        assertRejected("\n", "m.jsonl: is empty");
        assertRejected(
                VALID_PREFIX.substring(VALID_PREFIX.indexOf('\n') + 1),
                "m.jsonl:1: record: a model starts with its 'program'");
        assertRejected(toJson("{'record':'program','version':2,'new':1}"), "m.jsonl:1: version: only version 1");
        assertRejected(VALID_PREFIX + VALID_PREFIX, "m.jsonl:5: record: a model has one 'program' record");
    }

    @Test
    void countsLinesAcrossChunks() {
        StringBuilder text = new StringBuilder(VALID_PREFIX);
        for (int i = 0; i < 150_000; i++) {
            text.append(toJson("{'record':'class','name':'C" + i + "'}\r\n"));
        }
        assertRejected(text + "{}\n" + "not JSON\n".repeat(50_000), "m.jsonl:150005: the field 'record' is missing");
    }

    @Test
    void ignoresByteOrderMarkCrlfAndBlankLines() throws IOException {
        String clean = roundTripModel(VALID_PREFIX);
        assertThat(clean).contains("店.Cart");
        assertThat(roundTripModel("\uFEFF" + VALID_PREFIX.replace("\n", " \r\n\r\n")))
                .isEqualTo(clean);
        assertThat(roundTripModel(VALID_PREFIX.strip())).isEqualTo(clean);
        assertThat(roundTripModel(VALID_PREFIX.replace("64,", " ".repeat(300_000) + "\"0x40\",")))
                .isEqualTo(clean);
        assertThatThrownBy(() -> readModel(VALID_PREFIX.getBytes(UTF_16))).hasMessage("m.jsonl:1: not UTF-8 text");
    }

    @Test
    void acceptsFieldsInAnyOrder() throws IOException {
        String code = "{'rows':[{'line':4,'scope':1,'offset':0}],'size':4,'inlined':[{'line':2,'method':1}],"
                + "'method':1,'address':0,'record':'code'}";
        assertThat(roundTripModel(VALID_PREFIX + toJson(code)))
                .contains(toJson("'inlined':[{'method':1,'line':2}],'rows':[{'offset':0,'scope':1,'line':4}]"));
    }

    @Test
    void convertsFrameChangesToStates() throws IOException {
        String code = "{'record':'code','method':1,'address':0,'size':32,'frame':[{'offset':1,'push':'RBP'},"
                + "{'offset':4,'setFramePointer':'rbp'},{'offset':8,'allocateDynamically':true},"
                + "{'offset':12,'resetStackPointer':0},{'offset':13,'pop':'rbp'},{'offset':14,'resume':8}]}";
        String saved = "'registers':{'rbp':{'saved':-16},'rip':{'saved':-8}}";
        assertThat(roundTripModel(VALID_PREFIX + toJson(code)))
                .contains(toJson("{'offset':1,'base':'rsp','baseOffset':16," + saved + "},"
                        + "{'offset':4,'base':'rbp','baseOffset':16,'height':16},"
                        + "{'offset':8,'base':'rbp','baseOffset':16},"))
                .contains(toJson("{'offset':14,'base':'rbp','baseOffset':16," + saved + "}]"));
    }

    @Test
    void roundTripsUncommonTypesAndRegisterRules() throws IOException {
        String model = toJson("""
                {'record':'program','version':1,'target':'linux_aarch64','sourceRoot':'/src'}
                {'record':'class','name':'int','loader':'plugin','size':8,'fields':[{'name':'f','type':{'class':'int'},'offset':0}]}
                {'record':'method','id':1,'class':{'class':'int','loader':'plugin'},'name':'m','linkageName':'own'}
                {'record':'global','name':'g','type':'long','location':{'constant':'0x8000000000000001','size':8}}
                {'record':'code','method':1,'address':{'symbol':'s','offset':4},'size':4,'rows':[{'offset':0,'line':0}],\
                'frame':[{'offset':0,'base':'sp','baseOffset':0,'registers':{'x0':'kept','x1':'lost','x30':{'moved':'x9'}}}]}
                """);
        assertThat(roundTripModel(model)).isEqualTo(model);
    }

    @Test
    void rejectsDeepNesting() {
        assertRejected(VALID_PREFIX + "[".repeat(100_000), "m.jsonl:5: past a limit");
    }

    @Test
    void corruptInputThrowsOnlyBadInputException() throws IOException {
        Random random = new Random(1);
        int rejectedCount = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] text = VALID_PREFIX.getBytes(UTF_8);
            text[random.nextInt(round % 2 == 0 ? 4 : text.length)] = (byte) random.nextInt(256);
            try {
                readModel(text);
            } catch (BadInputException e) {
                rejectedCount++;
            }
        }
        assertThat(rejectedCount).isGreaterThan(2000);
    }
}
