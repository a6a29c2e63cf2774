package dev.millrace.cli.serve;

import dev.millrace.internal.sink.format.ShortestDigits;
import java.math.BigDecimal;

/** Writes a double as a JSON Lines output does. Asking DuckDB for this text would nearly double the time of a request. */
final class RealJson {
    private RealJson() {}

    static String of(double value) {
        if (!Double.isFinite(value)) {
            return "\"" + value + "\"";
        }
        String shortest = ShortestDigits.of(value);
        int mark = shortest.indexOf('E');
        if (mark < 0) {
            return shortest;
        }
        int exponent = Integer.parseInt(shortest, mark + 1, shortest.length(), 10);
        if (exponent < -6 || exponent > 20) {
            return shortest.replace(".0E", "E").replace('E', 'e');
        }
        BigDecimal digits = new BigDecimal(shortest).stripTrailingZeros();
        return digits.toPlainString() + (digits.scale() > 0 ? "" : ".0");
    }
}
