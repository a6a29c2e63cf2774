package dev.millrace.internal.source.shapes;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.source.shapes.LayerReader.Kind;
import dev.millrace.internal.source.shapes.LayerReader.Value;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.UnsafeIntegers;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;

/** Infers the type of each field of a layer from its values, by the rules for text files. */
final class FieldTypes {
    /** JSON has no such numbers, so they are written as strings. Among numbers, they are read as numbers again. */
    private static final Set<String> NON_FINITE_WORDS = Set.of("NaN", "Infinity", "-Infinity");

    private final String layer;
    private final TimeSql times;
    private final int[] forms;
    private final BitSet hasNonFiniteWords = new BitSet();

    /** @param layer its name in messages */
    FieldTypes(String layer, int maxFields, TimeSql times) {
        this.layer = layer;
        this.times = times;
        this.forms = new int[maxFields];
    }

    void add(Value value) {
        if (value.kind() == Kind.TEXT && NON_FINITE_WORDS.contains(value.text())) {
            hasNonFiniteWords.set(value.field());
        } else {
            forms[value.field()] |= form(value).bit() | exactness(value);
        }
    }

    /** SQL for a field, which is the text c0, c1 or so on, in the type that holds all its values. */
    String typed(int field, String column, Optional<Kind> kind, boolean isDeclared) {
        String text = "c" + field;
        if (kind.equals(Optional.of(Kind.BYTES))) {
            return "from_base64(" + text + ")";
        }
        int own = forms[field] | kind.map(known -> known.form.bit()).orElse(0);
        if (hasNonFiniteWords.get(field)) {
            own |= LexicalForm.hasNumber(own)
                    ? LexicalForm.bits(LexicalForm.FRACTION, LexicalForm.NOT_WHOLE)
                    : LexicalForm.TEXT.bit();
        }
        SqlType type = isDeclared ? SqlType.TEXT : LexicalForm.typeOf(own).stored();
        if (type.equals(SqlType.DOUBLE) && LexicalForm.LONG.in(own)) {
            throw MillraceException.failure(UnsafeIntegers.inShapes(layer, column));
        }
        if (type.isTimestamp()) {
            return times.parse(text, type);
        }
        return type.equals(SqlType.NULL) ? "NULL" : "try_cast(" + text + " AS " + type.name() + ")";
    }

    /** Whether a number is too long for a double, or cannot be an integer, and whether a time needs nanoseconds, or is too distant for them. */
    private static int exactness(Value value) {
        if (value.kind() == Kind.DATE || value.kind() == Kind.TIMESTAMP) {
            return LexicalForm.of(value.text()) & (LexicalForm.NANOS.bit() | LexicalForm.DISTANT.bit());
        }
        if (value.kind() != Kind.INTEGER && value.kind() != Kind.REAL) {
            return 0;
        }
        int forms = LexicalForm.of(value.text());
        return LexicalForm.hasNumber(forms)
                ? forms & (LexicalForm.LONG.bit() | LexicalForm.HUGE.bit() | LexicalForm.NOT_WHOLE.bit())
                : value.kind() == Kind.REAL ? LexicalForm.NOT_WHOLE.bit() : 0;
    }

    private static LexicalForm form(Value value) {
        String text = value.text();
        return switch (value.kind()) {
            case TEXT ->
                text.isBlank() || LexicalForm.NULL_WORDS.contains(text) ? LexicalForm.PLACEHOLDER : LexicalForm.TEXT;
            case INTEGER ->
                text.length() < 19 || new BigInteger(text).bitLength() < Long.SIZE
                        ? LexicalForm.INTEGER
                        : text.length() <= 38 ? LexicalForm.HUGE : LexicalForm.TEXT;
            default -> value.kind().form;
        };
    }
}
