package org.dvalin.model;

import static org.dvalin.model.CodePacker.*;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decodes the format of {@link CodePacker}. */
final class CodeUnpacker {
    private final byte[] bytes;
    private final Object[] pool;
    private int position;

    CodeUnpacker(byte[] bytes, Object[] pool) {
        this.bytes = bytes;
        this.pool = pool;
    }

    void unpack(CodeColumns columns) {
        unpackScopes(columns.scopes());
        unpackRows(columns.rows(), columns.scopes());
        unpackRanges(columns.liveRanges());
        unpackBlocks(columns.blockRanges());
    }

    private void unpackScopes(Scopes scopes) {
        for (int scope = 1, count = readInt(); scope < count; scope++) {
            long head = readUnsigned();
            int parent = scope - (int) (head >>> 1);
            Method callee = (Method) pool[readInt()];
            int line = readInt();
            if ((head & HAS_OPTIONAL_FIELDS) == 0) {
                scopes.add(parent, callee, scopes.method(parent).source(), line);
            } else {
                scopes.add(parent, callee, readFile(), line);
                scopes.setDiscriminator(scope, readInt());
                scopes.setEntry(scope, readInt() - 1);
            }
        }
    }

    private void unpackRows(Rows rows, Scopes scopes) {
        int offset = 0;
        int scope = 0;
        for (int remaining = readInt(); remaining > 0; remaining--) {
            long head = readUnsigned();
            offset += (int) (head >>> ROW_FLAG_BITS);
            scope += (int) readSigned();
            int line = readInt();
            String file =
                    (head & OTHER_FILE) != 0 ? readFile() : scopes.method(scope).source();
            rows.add(offset, scope, file, line, (head & STATEMENT) != 0);
            rows.setLineCopy(rows.count() - 1, (head & LINE_COPY) != 0);
        }
    }

    private void unpackRanges(LiveRanges ranges) {
        int scope = 0;
        for (int remaining = readInt(); remaining > 0; remaining--) {
            scope += readInt();
            int variable = readInt();
            int start = readInt();
            ranges.add(scope, variable, start, start + readInt(), readLocation());
        }
    }

    private void unpackBlocks(BlockRanges blocks) {
        for (int remaining = readInt(); remaining > 0; remaining--) {
            int scope = readInt();
            int variable = readInt();
            int start = readInt();
            blocks.add(scope, variable, start, start + readInt());
        }
    }

    private Location readLocation() {
        long head = readUnsigned();
        int operand = (int) (head >>> KIND_BITS);
        return switch ((int) head & ((1 << KIND_BITS) - 1)) {
            case IN_REGISTER -> new Location.InRegister(decodeRegister(operand));
            case IN_MEMORY -> new Location.InMemory(decodeRegister(operand), readSigned());
            case REGISTER_PLUS -> new Location.RegisterPlus(decodeRegister(operand), readSigned());
            case CONSTANT -> new Location.Constant(readUnsigned(), operand);
            case IN_FRAME -> new Location.InFrame(readSigned());
            default -> (Location) pool[operand];
        };
    }

    private static Register decodeRegister(int operand) {
        Architecture architecture = (operand & 1) == 0 ? Architecture.X86_64 : Architecture.AARCH64;
        return Objects.requireNonNull(architecture.findRegister(operand >>> 1));
    }

    private @Nullable String readFile() {
        int index = readInt();
        return index == 0 ? null : (String) pool[index - 1];
    }

    private int readInt() {
        return (int) readUnsigned();
    }

    private long readSigned() {
        long value = readUnsigned();
        return value >>> 1 ^ -(value & 1);
    }

    private long readUnsigned() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = bytes[position++];
            value |= (long) (part & 0x7f) << shift;
            if (part >= 0) {
                return value;
            }
        }
    }
}
