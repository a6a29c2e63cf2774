package dev.millrace.internal.duckdb;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import dev.millrace.internal.sql.SqlError;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.Optional;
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
    private String brief() {
        String inner = wrapped("exception_message").orElse(fullMessage);
        String cause = TRAILING_ADVICE.split(KIND.matcher(inner).replaceFirst(""), 2)[0];
        return cause.replaceAll("(?s) when casting from source column .*|Use TRY\\(.*", "")
                .strip()
                .replace('\n', ' ')
                .replaceAll("[.!]$", "");
    }

    /** A field of the JSON object in which DuckDB wraps a failed write. Other text may surround it. */
    private Optional<String> wrapped(String field) {
        int start = fullMessage.lastIndexOf("{\"exception_");
        if (start < 0) {
            return Optional.empty();
        }
        try {
            JsonElement error = JsonParser.parseReader(new JsonReader(new StringReader(fullMessage.substring(start))));
            return Optional.ofNullable(error.getAsJsonObject().get(field))
                    .filter(JsonElement::isJsonPrimitive)
                    .map(JsonElement::getAsString);
        } catch (JsonParseException quotedFromData) {
            return Optional.empty();
        }
    }

    @Override
    public String getMessage() {
        return SqlError.in(fullMessage).orElseGet(this::brief);
    }

    /** Whether the message is a {@link SqlError}, which has its own remedy. */
    public boolean hasRemedy() {
        return SqlError.in(fullMessage).isPresent();
    }

    /** Whether DuckDB says that it lacks something, such as a file's codec or encoding. */
    public boolean isUnsupported() {
        return fullMessage.matches("(?is).*(supported|encrypt).*");
    }

    /** Whether a function, a table or a type is not in the catalogue. */
    boolean isUnknownName() {
        return fullMessage.startsWith("Catalog Error");
    }

    public boolean isOutOfMemory() {
        return fullMessage.startsWith("Out of Memory Error");
    }

    /** Whether the machine or a cancellation is the cause, rather than a value. */
    public boolean isEnvironmental() {
        return isOutOfMemory()
                || fullMessage.startsWith("IO Error")
                || wrapped("exception_type").equals(Optional.of("IO"))
                || fullMessage.startsWith("INTERRUPT Error");
    }
}
