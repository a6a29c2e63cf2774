package dev.millrace.internal.step.models;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Comparator;

/**
 * A column as a model uses it: as a number, or as a factor.
 *
 * @param label its name in terms, as R would print it
 */
record ModelVariable(Column column, boolean isFactor, String label) implements Serializable {
    static boolean canBeNumber(SqlType type) {
        return type.isNumber() || type.equals(SqlType.BOOLEAN) || type.equals(SqlType.NULL);
    }

    static boolean canBeFactor(SqlType type) {
        return canBeNumber(type) || type.isText() || type.equals(SqlType.DATE);
    }

    /** SQL for a column as a model reads it: as text for a factor, and otherwise as a double. */
    static ModelInputs.Source source(Column column, boolean isFactor) {
        return isFactor ? new ModelInputs.Source(level(column), SqlType.TEXT) : ModelInputs.Source.number(column);
    }

    /** A number is the same level whatever its type, as a file that is read back may give it another. */
    private static String level(Column column) {
        if (column.type().equals(SqlType.BOOLEAN)) {
            return "upper(" + column.sql() + "::VARCHAR)";
        }
        if (column.type().isReal() || column.type().isDecimal()) {
            return "CASE WHEN isfinite(%1$s) THEN regexp_replace((%1$s + 0)::VARCHAR, '\\.0$', '') END"
                    .formatted(SqlType.DOUBLE.cast(column.sql()));
        }
        return SqlType.TEXT.cast(column.sql());
    }

    ModelInputs.Source source() {
        return source(column, isFactor);
    }

    /** A boolean outside factor(), which as in R has both its levels even if one does not occur. */
    boolean isFlag() {
        return column.type().equals(SqlType.BOOLEAN) && label.equals(FormulaTokens.quote(column.name()));
    }

    /** The order of its levels, of which the first is the one that the others are compared with. */
    Comparator<String> levelOrder() {
        return column.type().isNumber() ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
    }
}
