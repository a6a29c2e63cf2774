package dev.millrace.internal.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails when a new version of DuckDB has functions that the lists lack. */
class FunctionCatalogueTest {
    @TempDir
    Path folder;

    private DuckDb database;

    @BeforeEach
    void open() {
        database = DuckDb.open(new TimeSql(ZoneId.of("UTC"), RepeatedTimePolicy.FAIL), 1L << 28, folder);
        // This adds the macros of shapes.
        database.execute("SELECT st_point(0, 0)");
    }

    @AfterEach
    void close() {
        database.close();
    }

    private Set<String> functions(String condition) {
        return database.rows("SELECT lower(function_name) FROM duckdb_functions() WHERE " + condition).stream()
                .map(row -> row.text(0))
                .collect(Collectors.toSet());
    }

    /** The macros whose definition has such a node. The lists hold macros too, so this reaches any depth. */
    private Set<String> macrosWith(Predicate<Expression> node) {
        SqlParser parser = new SqlParser(database);
        return database
                .rows(
                        "SELECT lower(function_name), macro_definition FROM duckdb_functions() WHERE function_type = 'macro'")
                .stream()
                .filter(macro -> parser.parse(macro.text(1)).nodes().anyMatch(node))
                .map(macro -> macro.text(0))
                .collect(Collectors.toSet());
    }

    @Test
    void theMacrosThatCopyAnArgumentAreListed() {
        SqlParser parser = new SqlParser(database);
        Stream<String> copying = database
                .rows(
                        "SELECT lower(function_name), macro_definition, unnest(parameters) FROM duckdb_functions() WHERE function_type = 'macro'")
                .stream()
                .filter(macro -> parser.parse(macro.text(1))
                                .nodes()
                                .filter(node -> node.kind().equals("COLUMN_REF")
                                        && node.columns().contains(macro.text(2)))
                                .count()
                        > 1)
                .map(macro -> macro.text(0))
                .filter(name -> !FunctionCatalogue.IMPURE.contains(name));

        assertThat(FunctionCatalogue.COPYING_MACROS).containsAll(copying.toList());
    }

    @Test
    void theAggregatesAreDuckDbs() {
        assertThat(FunctionCatalogue.AGGREGATES)
                .containsExactlyInAnyOrderElementsOf(functions("function_type = 'aggregate'"));
        assertThat(FunctionCatalogue.AGGREGATE_MACROS)
                .containsExactlyInAnyOrderElementsOf(macrosWith(
                        node -> node.isAggregate() || FunctionCatalogue.AGGREGATE_MACROS.contains(node.function())));
    }

    @Test
    void everyFunctionThatIsNotConsistentIsRefusedAndSoIsEveryMacroThatHidesOne() {
        // error() is marked volatile only so that it is never folded.
        database.pull("SELECT 1::BIGINT AS n", List.of(new Column("n", SqlType.BIGINT)), chunk -> {});
        assertThat(functions("stability <> 'CONSISTENT' AND function_name <> 'error'"))
                .contains("random", "millrace_pull_0")
                .allMatch(FunctionCatalogue::isImpure);
        assertThat(FunctionCatalogue.IMPURE)
                .containsAll(macrosWith(node -> FunctionCatalogue.isImpure(node)
                        || node.kind().equals("SUBQUERY")
                        || node.bareColumn().filter(DeterminismCheck::isKeyword).isPresent()));
        assertThat(FunctionCatalogue.UNNESTING)
                .containsAll(macrosWith(node -> FunctionCatalogue.UNNESTING.contains(node.function())));
    }
}
