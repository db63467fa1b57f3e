package org.dvalin.reader.json;

import java.io.IOException;
import java.util.Map;
import org.dvalin.model.BlockRanges;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/** Writes what {@link JsonCodeReader} and {@link JsonFrameReader} read. */
final class JsonCodeWriter {
    private final ValueWriter json;
    private final int[] ids;
    private final CodeColumns columns = new CodeColumns();

    JsonCodeWriter(ValueWriter json, int[] ids) {
        this.json = json;
        this.ids = ids;
    }

    void write(Code code) throws IOException {
        code.unpack(columns);
        json.beginRecord("code")
                .writeNumber("method", ids[code.method().id()])
                .writeAddress("address", code.address())
                .writeNumber("size", code.size())
                .writeAddress("partOf", code.partOf())
                .writeNumber("prologueEnd", columns.prologueEnd(), Scopes.NONE)
                .writeArray("inlined", 1, columns.scopes().count(), this::writeCall)
                .writeArray("rows", 0, columns.rows().count(), this::writeRow)
                .writeArray("variables", 0, columns.liveRanges().count(), this::writeRange)
                .writeArray("blocks", 0, columns.blockRanges().count(), this::writeBlock);
        FrameDescription frame = code.frame();
        if (frame != null) {
            json.writeArray("frame", 0, frame.count(), index -> writeState(frame, index));
        }
        json.endRecord();
    }

    private void writeCall(int scope) throws IOException {
        Scopes scopes = columns.scopes();
        int parent = scopes.parent(scope);
        json.writeNumber("parent", parent, Scopes.ROOT)
                .writeNumber("method", ids[scopes.method(scope).id()])
                .writeNumber("line", scopes.callLine(scope))
                .writeString(
                        "file", scopes.callFile(scope), scopes.method(parent).source())
                .writeNumber("discriminator", scopes.discriminator(scope), 0)
                .writeNumber("entry", scopes.entry(scope), Scopes.NONE);
    }

    private void writeRow(int row) throws IOException {
        Rows rows = columns.rows();
        json.writeNumber("offset", rows.offset(row))
                .writeNumber("scope", rows.scope(row), Scopes.ROOT)
                .writeNumber("line", rows.line(row))
                .writeString(
                        "file",
                        rows.file(row),
                        columns.scopes().method(rows.scope(row)).source())
                .writeBoolean("statement", rows.isStatement(row), true)
                .writeBoolean("copy", rows.isLineCopy(row), false);
    }

    private void writeBlock(int range) throws IOException {
        BlockRanges blocks = columns.blockRanges();
        json.writeNumber("scope", blocks.scope(range), Scopes.ROOT)
                .writeNumber("variable", blocks.variable(range))
                .writeNumber("start", blocks.start(range))
                .writeNumber("end", blocks.end(range));
    }

    private void writeRange(int range) throws IOException {
        LiveRanges ranges = columns.liveRanges();
        json.writeNumber("scope", ranges.scope(range), Scopes.ROOT)
                .writeNumber("variable", ranges.variable(range))
                .writeNumber("start", ranges.start(range))
                .writeNumber("end", ranges.end(range))
                .writeLocation("location", ranges.location(range));
    }

    private void writeState(FrameDescription frame, int index) throws IOException {
        FrameState state = frame.state(index);
        json.writeNumber("offset", frame.offset(index))
                .writeRegister("base", state.base())
                .writeNumber("slot", state.slot(), FrameState.DIRECT)
                .writeNumber("baseOffset", state.offset())
                .writeNumber(
                        "height", state.height(), state.isStackBased() ? state.offset() : FrameState.UNKNOWN_HEIGHT);
        FrameState previous = index == 0 ? FrameState.atEntry(state.base().architecture()) : frame.state(index - 1);
        if (!state.registers().equals(previous.registers())) {
            json.beginObject("registers");
            for (Map.Entry<Register, RegisterRule> rule : state.registers().entrySet()) {
                writeRule(JsonKeywords.getKeyword((Enum<?>) rule.getKey()), rule.getValue());
            }
            json.endObject();
        }
    }

    private void writeRule(String register, RegisterRule rule) throws IOException {
        if (rule instanceof RegisterRule.Saved saved) {
            json.beginObject(register).writeNumber("saved", saved.offset()).endObject();
        } else if (rule instanceof RegisterRule.Moved moved) {
            json.beginObject(register).writeRegister("moved", moved.to()).endObject();
        } else if (rule instanceof RegisterRule.Simple plain) {
            json.writeEnum(register, plain, null);
        }
    }
}
