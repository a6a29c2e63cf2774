package dev.millrace.features;

import dev.millrace.error.MillraceException;
import dev.millrace.plan.Span;
import dev.millrace.time.Multiples;
import dev.millrace.yaml.Fields;
import dev.millrace.yaml.Node;
import java.util.Locale;
import java.util.Optional;

/**
 * The {@code every} of a grid or a feature.
 *
 * @param mostRows the limit on the rows that its multiples may make, so that a period too short by mistake fails at once
 */
public record Period(Span span, long mostRows) {
    private static final long MOST_ROWS = 2_000_000_000L;

    /** Reads the keys {@code every} and {@code max_rows}. */
    static Optional<Period> read(Fields fields) {
        long mostRows = fields.optional("max_rows", Node::count).orElse(MOST_ROWS);
        if (fields.has("max_rows") && !fields.has("every")) {
            throw fields.missing("'max_rows' limits the periods of 'every', which is missing here.");
        }
        return fields.essential("every", Span::readPositive).map(span -> new Period(span, mostRows));
    }

    Multiples multiples() {
        return Multiples.of(span);
    }

    void checkRows(double rows) {
        if (rows > (double) mostRows) {
            throw MillraceException.failure(
                    span.source().place(),
                    String.format(
                            Locale.ROOT,
                            "a row every %s makes about %,.0f rows, and the limit is %,d. Use a longer period or a shorter stretch of time, or raise 'max_rows' beside 'every'.",
                            span.source(),
                            rows,
                            mostRows));
        }
    }
}
