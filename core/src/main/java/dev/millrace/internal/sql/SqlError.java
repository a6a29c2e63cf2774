package dev.millrace.internal.sql;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An error message of Millrace's own that is raised inside a query. It is wrapped in markers, by which it is found
 * again in DuckDB's message.
 */
public final class SqlError {
    private static final String START = "<<millrace: ";
    private static final String END = ">>";
    private static final Pattern MARKED = Pattern.compile(START + "(.*?)" + END);

    private SqlError() {}

    /** What a Java function that a query calls should throw. */
    public static RuntimeException of(String message) {
        return new IllegalArgumentException(START + message + END);
    }

    /** A condition that fails with a message, itself given as SQL. It is a cast, since try() cannot hold a call of error(). */
    public static String sql(String message) {
        return SqlType.BOOLEAN.cast(Sql.text(START) + " || " + message + " || " + Sql.text(END));
    }

    /** The message inside DuckDB's, if there is one. */
    public static Optional<String> in(String error) {
        Matcher marked = MARKED.matcher(error);
        return marked.find() ? Optional.of(marked.group(1)) : Optional.empty();
    }
}
