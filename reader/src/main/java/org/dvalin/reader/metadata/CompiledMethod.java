package org.dvalin.reader.metadata;

/**
 * The machine code of one method, including the padding up to the next.
 *
 * @param index its index in {@link RuntimeMetadata#compiledMethods}
 * @param frameSize the size of its stack frame in bytes, including the return address
 */
public record CompiledMethod(int index, SourceMethod method, long address, int size, int frameSize) {}
