package dev.millrace.expr;

import dev.millrace.error.Text;
import dev.millrace.sql.Sql;
import java.util.Optional;
import java.util.Set;

/** Refuses expressions whose value depends on anything but their row, or their group: results are cached. */
final class Purity {
    /** SQL's keywords for the clock and the connection, which parse as columns. */
    private static final Set<String> KEYWORDS = Set.of(
            "current_timestamp",
            "current_date",
            "current_time",
            "localtime",
            "localtimestamp",
            "current_user",
            "current_role",
            "current_catalog",
            "current_schema",
            "session_user");

    private static final Set<String> MULTIPLY_ROWS = Set.of("unnest", "unlist");

    private final Parser parser;
    private final Catalogue catalogue;

    Purity(Parser parser, Catalogue catalogue) {
        this.parser = parser;
        this.catalogue = catalogue;
    }

    static boolean isKeyword(String name) {
        return KEYWORDS.contains(Sql.fold(name));
    }

    static String impure(String name) {
        return name + " depends on the clock, chance or the connection, so its result cannot be cached. "
                + "Pass a date with --set, or sample with hash().";
    }

    void check(Expression expression, Text source) {
        expression
                .nodes()
                .flatMap(node -> objection(node, node.function()).stream())
                .findFirst()
                .ifPresent(objection -> {
                    throw source.mistake(objection);
                });
    }

    /** @param called the function that the user called, of which {@code node} may be a part */
    private Optional<String> objection(Expression node, String called) {
        if (catalogue.isImpure(node)) {
            return Optional.of(impure(called + "()"));
        }
        if (MULTIPLY_ROWS.contains(node.function())) {
            return Optional.of(called + "() would change the number of rows, which an expression may not do.");
        }
        return switch (node.kind()) {
            case "SUBQUERY" ->
                Optional.of((called.isEmpty() ? "a subquery" : called + "() holds a subquery, which")
                        + " is not allowed. Use an aggregate, or a join with another table.");
            case "STAR", "POSITIONAL_REFERENCE" ->
                Optional.of("name each column; *, COLUMNS() and #1 are not allowed here.");
            case "COLLATE" ->
                Optional.of(
                        "COLLATE is not allowed, because it would be lost between blocks. Compare lower() or strip_accents() instead.");
            case "PARAMETER" -> Optional.of("write a parameter as ${name}, and declare it under 'params'.");
            default ->
                catalogue.macros(node).stream()
                        .flatMap(macro -> inMacro(macro, node, called).stream())
                        .findFirst();
        };
    }

    private Optional<String> inMacro(Catalogue.Macro macro, Expression call, String called) {
        Expression body = parser.parse(macro.body());
        if (body.columns().stream().anyMatch(Purity::isKeyword)) {
            return Optional.of(impure(called + "()"));
        }
        return body.nodes()
                .filter(node -> !node.function().equals(call.function()))
                .flatMap(node -> objection(node, called).stream())
                .findFirst();
    }
}
