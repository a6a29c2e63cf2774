package dev.millrace.internal.duckdb;

import dev.millrace.internal.sql.SqlError;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** DuckDB refused a query, or failed while running it. */
public final class QueryException extends RuntimeException {
    private static final Pattern KIND = Pattern.compile("^(?:[A-Z][A-Za-z]*(?: [A-Za-z]+)* Error: )+");
    private static final Pattern TRAILING_ADVICE = Pattern.compile("\n(?:\n|\\s*Candidate|Possible |Error: )");

    private final String fullMessage;

    QueryException(SQLException cause) {
        super(cause);
        this.fullMessage = String.valueOf(cause.getMessage());
    }

    /** DuckDB's message without its kind, its advice on settings and its excerpt of SQL that the user never wrote. */
    private static String brief(String message) {
        // A failed write comes wrapped in JSON.
        String inner = message.replaceFirst("(?s).*\"exception_message\":\"((?:[^\"\\\\]++|\\\\.)*+)\".*", "$1")
                .replace("\\\"", "\"");
        String cause = TRAILING_ADVICE.split(KIND.matcher(inner).replaceFirst(""), 2)[0];
        return cause.replaceAll("(?s) when casting from source column .*|Use TRY\\(.*", "")
                .strip()
                .replace('\n', ' ')
                .replaceAll("[.!]$", "");
    }

    @Override
    public String getMessage() {
        return SqlError.in(fullMessage).orElseGet(() -> brief(fullMessage));
    }

    /** Whether the message is a {@link SqlError}, which has its own remedy. */
    public boolean hasRemedy() {
        return SqlError.in(fullMessage).isPresent();
    }

    /** Whether DuckDB says that it lacks something, such as a file's codec or encoding. */
    public boolean isUnsupported() {
        return fullMessage.matches("(?is).*(supported|encrypt).*");
    }

    public boolean isOutOfMemory() {
        return fullMessage.startsWith("Out of Memory Error");
    }

    /** Whether the machine or a cancellation is the cause, rather than a value. */
    public boolean isEnvironmental() {
        return isOutOfMemory()
                || fullMessage.startsWith("IO Error")
                || fullMessage.contains("\"exception_type\":\"IO\"")
                || fullMessage.startsWith("INTERRUPT Error");
    }
}
