package org.dvalin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.dvalin.model.ModelException;
import org.junit.jupiter.api.Test;

class ErrorReporterTest {
    private static String report(Throwable failure) {
        StringWriter text = new StringWriter();
        ErrorReporter.report(failure, new PrintWriter(text));
        return text.toString();
    }

    @Test
    void illegalArgumentIsAnInternalError() {
        assertThat(report(new IllegalArgumentException("5 > 4"))).startsWith("dvalin: internal error: ");
    }

    @Test
    void modelErrorIsAUserError() {
        assertThat(report(new ModelException("Cart", "is defined twice"))).startsWith("dvalin: Cart: is defined twice");
    }
}
