package dev.millrace.internal.udf;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.duckdb.ArrayColumn;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.TimeSql;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one column: text, or a 64-bit word for each row. */
public final class Lane {
    private static final long MAX_UNSCALED = 999_999_999_999_999_999L;

    private final UdfColumn field;
    private boolean[] present = new boolean[0];
    private long[] words = new long[0];
    private @Nullable String[] texts = new String[0];

    public Lane(UdfColumn field) {
        this.field = field;
    }

    public UdfColumn field() {
        return field;
    }

    /** Makes room for this many rows. New ones are null. */
    public void reserve(int rows) {
        if (rows > present.length) {
            resize(Math.max(rows, present.length + present.length / 2));
        }
    }

    /** Forgets all the rows, and frees their memory. */
    public void release() {
        resize(0);
    }

    private void resize(int rows) {
        present = Arrays.copyOf(present, rows);
        if (isText()) {
            texts = Arrays.copyOf(texts, rows);
        } else {
            words = Arrays.copyOf(words, rows);
        }
    }

    public boolean isText() {
        return field.kind() == UdfType.TEXT;
    }

    public boolean isNull(int row) {
        return !present[row];
    }

    public long word(int row) {
        checkPresent(row);
        return words[row];
    }

    public String text(int row) {
        checkPresent(row);
        return requireNonNull(texts[row]);
    }

    private void checkPresent(int row) {
        if (!present[row]) {
            throw new IllegalStateException("'" + field.name() + "' is null; ask isNull() before getting it");
        }
    }

    Instant instant(int row) {
        return Instant.ofEpochSecond(0, word(row));
    }

    BigDecimal decimal(int row) {
        return BigDecimal.valueOf(word(row), field.scale());
    }

    /** Whether two rows hold the same word or text, or are both null. */
    boolean isSame(int row, int other) {
        return present[row] == present[other]
                && (!present[row] || (isText() ? text(row).equals(texts[other]) : words[row] == words[other]));
    }

    public @Nullable Object value(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (field.kind()) {
            case LONG -> Long.valueOf(word(row));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(word(row)));
            case BOOLEAN -> Boolean.valueOf(word(row) != 0);
            case TEXT -> text(row);
            case INSTANT -> instant(row);
            case DECIMAL -> decimal(row);
        };
    }

    void setNull(int row) {
        present[row] = false;
    }

    void setWord(int row, long word) {
        words[row] = word;
        present[row] = true;
    }

    void setUnscaled(int row, long digits) {
        if (digits > MAX_UNSCALED || digits < -MAX_UNSCALED) {
            throw unfit(BigDecimal.valueOf(digits, field.scale()));
        }
        setWord(row, digits);
    }

    /** Sets a value that is an object, and throws if the column cannot hold it exactly. */
    public void set(int row, @Nullable Object value) {
        UdfType kind = field.kind();
        boolean isWhole = value instanceof Long || value instanceof Integer;
        if (value == null) {
            setNull(row);
        } else if (kind == UdfType.TEXT && value instanceof String text) {
            texts[row] = text;
            present[row] = true;
        } else if (kind == UdfType.INSTANT && value instanceof Instant instant) {
            setWord(row, nanos(instant));
        } else if (kind == UdfType.DECIMAL && (isWhole || value instanceof BigDecimal)) {
            setWord(row, unscaled(value instanceof BigDecimal decimal ? decimal : new BigDecimal(value.toString())));
        } else if (kind == UdfType.DOUBLE && value instanceof Number number) {
            setWord(row, Double.doubleToRawLongBits(number.doubleValue()));
        } else if (kind == UdfType.LONG && isWhole) {
            setWord(row, ((Number) value).longValue());
        } else if (kind == UdfType.BOOLEAN && value instanceof Boolean flag) {
            setWord(row, flag ? 1 : 0);
        } else {
            throw unfit(value);
        }
    }

    private long nanos(Instant instant) {
        long nanos = TimeSql.nanos(instant);
        if (!Instant.ofEpochSecond(0, nanos).equals(instant)) {
            throw unfit(instant);
        }
        return nanos;
    }

    private long unscaled(BigDecimal value) {
        BigDecimal digits = value.scaleByPowerOfTen(field.scale()).stripTrailingZeros();
        if (digits.scale() > 0 || digits.precision() - digits.scale() > UdfColumn.DIGITS) {
            throw unfit(value);
        }
        return digits.longValueExact();
    }

    private IllegalArgumentException unfit(Object value) {
        return new IllegalArgumentException(
                "'" + field.name() + "' holds " + field.described() + ", and cannot hold " + value + " exactly");
    }

    /** A lane with these rows of this one. */
    public Lane gather(int[] rows) {
        Lane picked = new Lane(field);
        picked.reserve(rows.length);
        for (int i = 0; i < rows.length; i++) {
            picked.present[i] = present[rows[i]];
            if (isText()) {
                picked.texts[i] = texts[rows[i]];
            } else {
                picked.words[i] = words[rows[i]];
            }
        }
        return picked;
    }

    /** Takes a column of a chunk as the rows from {@code first} on. */
    void load(DataChunk chunk, int column, int first) {
        reserve(first + chunk.rows());
        chunk.copyPresence(column, present, first);
        if (isText()) {
            chunk.copyTexts(column, texts, first);
        } else {
            chunk.copyWords(column, words, first);
        }
    }

    ArrayColumn offered(String name, int rows) {
        BitSet nulls = new BitSet();
        for (int row = 0; row < rows; row++) {
            if (!present[row]) {
                nulls.set(row);
            }
        }
        return new ArrayColumn(
                new Column(name, field.wire()), isText() ? List.of() : List.of(words), Arrays.asList(texts), nulls);
    }
}
