package dev.millrace.internal.source.values;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import java.io.Serializable;
import java.util.List;

/**
 * A test for values that can be read in two ways, as a repeated local time or a huge integer can. Such a value is not a bad row: it stops the run, whatever
 * {@code bad_rows} says, since one option settles them all.
 *
 * @param position the position of the column in its file
 * @param condition SQL that is true of a row whose value is ambiguous
 * @param explanation the end of a sentence that starts with the value, and then the remedy
 */
public record AmbiguousValue(int position, String column, String condition, String explanation)
        implements Serializable {
    /** SQL for the index of the first of these ambiguities that a row has, or null. */
    public static String first(List<AmbiguousValue> ambiguities) {
        List<String> cases =
                Lists.indexed(ambiguities.size(), i -> " WHEN " + ambiguities.get(i).condition + " THEN " + i);
        return "CASE" + String.join("", cases) + " END";
    }

    public MillraceException failure(String where, String value) {
        return MillraceException.failure(
                where + ": the value '" + value.strip() + "' in the column '" + column + "' " + explanation + ".");
    }
}
