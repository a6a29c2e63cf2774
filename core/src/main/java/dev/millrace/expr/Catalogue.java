package dev.millrace.expr;

import dev.millrace.duck.Database;
import dev.millrace.duck.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What DuckDB says of its functions. */
final class Catalogue {
    /** The catalogue calls these consistent, though they depend on the clock, chance or the connection. */
    private static final Set<String> ALSO_IMPURE = Set.of(
            "current_localtime",
            "current_localtimestamp",
            "reservoir_quantile",
            "current_user",
            "current_role",
            "session_user",
            "user");

    /** One definition of a macro. */
    record Macro(List<String> parameters, String body) {}

    private final Set<String> aggregates = new HashSet<>();
    private final Set<String> impure = new HashSet<>(ALSO_IMPURE);
    private final Map<String, List<Macro>> macros = new HashMap<>();

    Catalogue(Database database) {
        String functions = """
                SELECT DISTINCT lower(function_name), function_type, macro_definition,
                       CASE WHEN function_type = 'macro' THEN array_to_string(parameters, ' ') END
                FROM duckdb_functions()
                WHERE function_type IN ('aggregate', 'macro') OR (function_type = 'scalar' AND stability <> 'CONSISTENT')
                """;
        for (Row row : database.rows(functions)) {
            switch (row.text(1)) {
                case "aggregate" -> aggregates.add(row.text(0));
                case "macro" ->
                    macros.computeIfAbsent(row.text(0), name -> new ArrayList<>())
                            .add(macro(row));
                default -> impure.add(row.text(0));
            }
        }
        // It is marked volatile only so that it is never folded.
        impure.remove("error");
    }

    private static Macro macro(Row row) {
        return new Macro(
                row.isNull(3) || row.text(3).isEmpty()
                        ? List.of()
                        : List.of(row.text(3).split(" ", -1)),
                row.text(2));
    }

    boolean isAggregate(Expression node) {
        return !node.isWindow() && aggregates.contains(node.function());
    }

    boolean isImpure(Expression node) {
        // With one argument, age() counts from today.
        return impure.contains(node.function())
                || (node.function().equals("age") && node.arguments().size() == 1);
    }

    List<Macro> macros(Expression node) {
        return macros.getOrDefault(node.function(), List.of());
    }
}
