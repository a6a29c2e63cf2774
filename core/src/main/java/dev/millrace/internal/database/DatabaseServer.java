package dev.millrace.internal.database;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.text.Words;
import dev.millrace.result.SourceLocation;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Objects;

/** A database and the means to reach it. All of that is transient, so a task may hold one: none enters its key, or leaves the process. */
final class DatabaseServer {
    private final transient JdbcAddress address;
    private final transient Driver driver;
    private final transient Dialect dialect;
    private final transient ZoneId zone;

    DatabaseServer(JdbcAddress address, Driver driver, Dialect dialect, ZoneId zone) {
        this.address = address;
        this.driver = driver;
        this.dialect = dialect;
        this.zone = zone;
    }

    JdbcAddress address() {
        return address;
    }

    /** The zone of timestamps that have none. */
    ZoneId zone() {
        return zone;
    }

    Dialect dialect() {
        return dialect;
    }

    DatabaseConnection connect(Dialect.Purpose purpose) {
        DatabaseConnection connection;
        try {
            connection = new DatabaseConnection(
                    this, requireNonNull(address.connect(driver, dialect.driverOptions())), purpose);
        } catch (SQLException fault) {
            throw cannotConnect(describe(fault));
        } catch (RuntimeException | LinkageError fault) {
            throw cannotConnect(address.withoutSecrets(fault.toString()));
        }
        try {
            dialect.begin(connection);
            return connection;
        } catch (SQLException fault) {
            connection.close();
            throw cannotConnect(describe(fault));
        }
    }

    private MillraceException cannotConnect(String cause) {
        return MillraceException.failure(
                address.place(),
                "cannot connect to " + address + ": " + cause
                        + ". Check the URL, the user and the password, and that the server is running.");
    }

    /**
     * A driver's exception as an error for the user. It has no cause attached, as the exception may hold the password.
     *
     * @param action what was being done, such as "read sales"
     */
    MillraceException cannot(String action, SourceLocation place, SQLException fault) {
        String state = Objects.requireNonNullElse(fault.getSQLState(), "");
        String message = "cannot " + action + " at " + address + ": " + describe(fault) + ". ";
        if (state.equals("42501")) {
            return MillraceException.failure(place, message + "Grant that to the user, or log in as another.");
        }
        return switch (state.substring(0, Math.min(2, state.length()))) {
            case "42", "3F" -> MillraceException.mistake(place, message + "Check the names, and their letter case.");
            case "22", "23" -> MillraceException.failure(place, message + "Mend the rows, or change the table.");
            default -> MillraceException.failure(place, message + "Mend that and run again; finished work is kept.");
        };
    }

    private String describe(SQLException fault) {
        String oneLine = address.withoutSecrets(dialect.describe(fault)).strip().replaceAll("\\s*\\R\\s*", " ");
        return Words.printable(oneLine.replaceFirst("\\.$", ""));
    }
}
