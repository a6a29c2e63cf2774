package dev.millrace.internal.sql;

import dev.millrace.internal.base.collect.Lists;
import java.util.Collection;
import java.util.List;

/** Quoting. Every name and value that comes from a user or from data passes through here. */
public final class Sql {
    /** Starts the name of every column that Millrace adds for itself. */
    public static final String RESERVED = "__mr_";

    private Sql() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String names(Collection<String> names) {
        return Lists.join(names, ", ", Sql::name);
    }

    public static String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A path for DuckDB to read, which would otherwise take brackets, stars and question marks as a pattern. */
    static String pathToRead(String path) {
        return text(path.replaceAll("[*?\\[]", "[$0]"));
    }

    /**
     * A 64-bit integer literal. It is quoted because the digits of the most negative one would overflow without their
     * sign.
     */
    public static String bigint(long value) {
        return "'" + value + "'::BIGINT";
    }

    /** The form in which two names are equal if DuckDB takes them for the same: it folds only ASCII letters. */
    public static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = fold(letters[i]);
        }
        return new String(letters);
    }

    private static char fold(char letter) {
        return letter >= 'A' && letter <= 'Z' ? Character.toLowerCase(letter) : letter;
    }

    /** Whether two names are equal once {@linkplain #fold folded}. It copies neither, as a wide table compares millions. */
    public static boolean sameName(String name, String other) {
        int left = name.length();
        if (left != other.length()) {
            return false;
        }
        while (left > 0 && fold(name.charAt(left - 1)) == fold(other.charAt(left - 1))) {
            left--;
        }
        return left == 0;
    }

    /** Whether some names include the {@linkplain #sameName same name}. */
    public static boolean hasName(Collection<String> names, String name) {
        return names.stream().anyMatch(other -> sameName(name, other));
    }

    /** A condition that none of some values is null. */
    public static String noneIsNull(List<String> values) {
        return Lists.join(values, " AND ", value -> "(" + value + ") IS NOT NULL");
    }
}
