package dev.millrace.internal.database;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces the rows of some tables. Those at one address share a transaction, and all are drafted before any commits. */
public final class TableLoader {
    private final Map<JdbcAddress, DatabaseConnection> clients = new LinkedHashMap<>();

    private TableLoader() {}

    /** Returns the loads that were needed. The other tables already held their rows. */
    public static List<TableLoad> load(List<TableLoad> loads) {
        TableLoader loader = new TableLoader();
        try {
            return loader.draftThenCommit(loads);
        } finally {
            loader.clients.values().forEach(DatabaseConnection::close);
        }
    }

    private List<TableLoad> draftThenCommit(List<TableLoad> loads) {
        loads.forEach(load -> take(load, TableReplacement::prepare));
        // Runs that lock their tables in one order never wait for each other in a circle.
        loads.stream()
                .sorted(Comparator.comparing(load -> load.target().ask(clientOf(load), TableReplacement::identity)))
                .forEachOrdered(load -> take(load, TableReplacement::awaitTurn));
        List<TableLoad> drafted = new ArrayList<>();
        for (TableLoad load : loads) {
            if (load.target().ask(clientOf(load), replacement -> replacement.draft(load.pieces(), load.rows()))) {
                drafted.add(load);
            }
        }
        drafted.forEach(load -> take(load, TableReplacement::checkConstraints));
        drafted.forEach(load -> take(load, TableReplacement::commit));
        return drafted;
    }

    private void take(TableLoad load, TargetTable.Step step) {
        load.target().take(clientOf(load), step);
    }

    private DatabaseConnection clientOf(TableLoad load) {
        DatabaseServer server = load.target().server();
        return clients.computeIfAbsent(server.address(), unused -> server.connect(Dialect.Purpose.WRITE));
    }
}
