package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.plan.time.PeriodMultiples;
import java.util.Locale;
import java.util.Optional;

/**
 * The {@code every} of a grid or a feature.
 *
 * @param maxRows the limit on the rows that its multiples may make, so that a period too short by mistake fails at once
 */
public record EveryPeriod(DurationLiteral span, long maxRows) {
    private static final long MAX_ROWS = 2_000_000_000L;

    /** Reads the keys {@code every} and {@code max_rows}. */
    static Optional<EveryPeriod> read(YamlFields fields) {
        long maxRows = fields.optional("max_rows", YamlNode::count).orElse(MAX_ROWS);
        if (fields.has("max_rows") && !fields.has("every")) {
            throw fields.missing("'max_rows' limits the periods of 'every', which is missing here.");
        }
        return fields.essential("every", DurationLiteral::readPositive).map(span -> new EveryPeriod(span, maxRows));
    }

    PeriodMultiples multiples() {
        return PeriodMultiples.of(span);
    }

    void checkRows(double rows) {
        if (rows > (double) maxRows) {
            throw MillraceException.failure(
                    span.source().place(),
                    String.format(
                            Locale.ROOT,
                            "a row every %s makes about %,.0f rows, and the limit is %,d. Use a longer period or a shorter stretch of time, or raise 'max_rows' beside 'every'.",
                            span.source(),
                            rows,
                            maxRows));
        }
    }
}
