/**
 * Support code for tests and benchmarks: external tools, sample images and the dvalin command.
 *
 * <pre>{@code
 * Transcript session = gdb.run(Sample.HELLO_FULL.getRewrittenImage(), "break Hello::leaf", "run", "bt");
 * assertThat(session.getOutput("bt")).contains("Hello::middle");
 * String lines = Tool.of("addr2line", "-e", image, "0x1000").runForOutput();
 * }</pre>
 */
@NullMarked
package org.dvalin.testing;

import org.jspecify.annotations.NullMarked;
