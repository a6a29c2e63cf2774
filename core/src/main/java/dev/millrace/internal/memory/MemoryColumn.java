package dev.millrace.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.duckdb.ArrayColumn;
import dev.millrace.internal.duckdb.ResultCursor;
import dev.millrace.internal.sql.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One column in memory, which never changes. */
public final class MemoryColumn {
    private final Column column;
    private final JavaCodec carrier;
    private final int size;
    private final long[] words;
    private final List<@Nullable String> texts;
    private final BitSet nulls;

    private MemoryColumn(Builder built) {
        this.column = built.column;
        this.carrier = built.carrier;
        this.size = built.size;
        this.words = built.words;
        this.texts = built.texts;
        this.nulls = built.nulls;
    }

    /** Takes values one by one, and is not used again once it has built them. */
    static final class Builder {
        private final Column column;
        private final JavaCodec carrier;
        private final List<@Nullable String> texts = new ArrayList<>();
        private final BitSet nulls = new BitSet();
        private long[] words = new long[0];
        private int size;

        Builder(Column column) {
            this.column = column;
            this.carrier = JavaCodec.of(column.type());
        }

        void add(@Nullable Object value) {
            if (carrier.isText()) {
                addText(value == null ? null : JavaCodec.toText(value));
            } else {
                addWord(value == null ? 0 : carrier.toWord(value), value == null);
            }
        }

        void add(ResultCursor cursor, int index) {
            if (carrier.isText()) {
                addText(cursor.text(index));
            } else {
                addWord(cursor.word(index, carrier == JavaCodec.REAL), cursor.wasNull());
            }
        }

        private void addText(@Nullable String text) {
            texts.add(text);
            nulls.set(size++, text == null);
        }

        private void addWord(long word, boolean isNull) {
            if (size == words.length) {
                words = Arrays.copyOf(words, size + Math.max(16, size / 2));
            }
            words[size] = word;
            nulls.set(size++, isNull);
        }

        MemoryColumn build() {
            return new MemoryColumn(this);
        }
    }

    public Column column() {
        return column;
    }

    public int size() {
        return size;
    }

    /** The class that its values have unless another is asked for. */
    public Class<?> javaType() {
        return carrier.javaType();
    }

    /** A value as an instance of {@link #javaType}. */
    private @Nullable Object get(int row) {
        if (nulls.get(Objects.checkIndex(row, size))) {
            return null;
        }
        return carrier.isText() ? carrier.fromText(requireNonNull(texts.get(row))) : carrier.fromWord(words[row]);
    }

    /** A value as text, as a table prints it. */
    public @Nullable String text(int row) {
        Object value = get(row);
        return value == null ? null : JavaCodec.toText(value);
    }

    /** Gives each row's value as a type that the column fits. A null is refused if that type is primitive. */
    public IntFunction<@Nullable Object> as(Class<?> type) {
        UnaryOperator<Object> convert = JavaTypes.conversion(column, carrier, type);
        return row -> {
            Object value = get(row);
            if (value == null && type.isPrimitive()) {
                throw MillraceException.failure("'" + column.name() + "' is null in row " + (row + 1) + ", which a "
                        + type + " cannot hold. Ask for "
                        + JavaTypes.boxed(type).getSimpleName() + " values, or use coalesce() or a filter.");
            }
            return value == null ? null : convert.apply(value);
        };
    }

    JavaCodec carrier() {
        return carrier;
    }

    ArrayColumn offered(String name) {
        return new ArrayColumn(
                new Column(name, carrier.wire()), carrier.isText() ? List.of() : List.of(words), texts, nulls);
    }
}
