package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Agreement.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** A tree of features over 50 million quotes of one instrument, so that only time can be shared among the cores. */
@Command(name = "ticks", description = "A tree of features and a label, on a 1 s grid over the quotes of one key.")
final class TicksWorkload extends Workload {
    private static final long QUOTES = 50_000_000;

    @Override
    Path prepareData(double scale) throws IOException, SQLException {
        return makeData(QUOTES, scale);
    }

    @Override
    List<Peer> peers(Path sources) {
        List<Column> columns = new ArrayList<>();
        Stream.of("mid", "spread", "change", "bar_high", "bar_low", "label")
                .map(Column::exact)
                .forEach(columns::add);
        // Prices are about 100, and a volatility is never under 0.01.
        Stream.of("mean", "volatility").map(name -> Column.within(name, "1e-7")).forEach(columns::add);
        columns.add(Column.within("stretch", "1e-5 * greatest(1, abs(expected.stretch))"));
        Agreement agreement =
                new Agreement(List.of("ts"), columns, "prices exactly, means and deviations within 1e-9 of a price");
        return List.of(
                new Peer(Contender.polars(sources.resolve("polars.js")), agreement),
                new Peer(Contender.polars(sources.resolve("polars-tuned.js")), agreement),
                new Peer(Contender.duckDb(sources.resolve("duckdb-tuned.sql")), agreement));
    }
}
