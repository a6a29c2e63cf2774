package dev.millrace.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.millrace.error.MillraceException;
import dev.millrace.run.Listing;
import dev.millrace.run.Progress;
import dev.millrace.run.Runner;
import dev.millrace.sql.Column;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Prints the rows of a table. It writes no output file.")
final class ShowCommand implements Runnable {
    private static final long TABLE_ROWS = 20;
    private static final int SHAPE_WIDTH = 48;
    private static final long ALL_ROWS = 1L << 60;

    enum Format {
        TABLE,
        CSV,
        JSON
    }

    @Mixin
    private PipelineOptions options = new PipelineOptions();

    @Parameters(index = "1", paramLabel = "TABLE", description = "The table to print.")
    private String table = "";

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most rows to print. Default: 20 in a table, otherwise all.")
    private @Nullable Long limit;

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of table, csv and json. Default: table.")
    private Format format = Format.TABLE;

    @Override
    public void run() {
        long rows = limit != null ? Math.min(limit, ALL_ROWS) : format == Format.TABLE ? TABLE_ROWS : ALL_ROWS;
        if (rows < 0) {
            throw MillraceException.mistake("--limit must be 0 or more, not " + rows + ".");
        }
        Listing listing = switch (format) {
            case TABLE -> new AsTable(options.out(), options.err());
            case CSV -> new AsCsv(options.out());
            case JSON -> new AsJson(options.out());
        };
        try (Runner runner = options.open(Progress.SILENT)) {
            runner.show(table, rows, format == Format.JSON, listing);
        }
    }

    private static final class AsTable implements Listing {
        private final PrintWriter out;
        private final PrintWriter err;
        private List<Column> columns = List.of();
        private TextTable table = new TextTable(List.of(), Set.of());

        AsTable(PrintWriter out, PrintWriter err) {
            this.out = out;
            this.err = err;
        }

        @Override
        public void columns(List<Column> columns) {
            this.columns = columns;
            Set<Integer> numbers = IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).type().isNumber())
                    .boxed()
                    .collect(Collectors.toSet());
            table = new TextTable(Column.names(columns), numbers);
            table.addHeading(
                    columns.stream().map(column -> column.type().toString()).toList());
        }

        @Override
        public void row(List<@Nullable String> cells) {
            table.add(IntStream.range(0, cells.size())
                    .mapToObj(i -> shown(columns.get(i), Objects.requireNonNullElse(cells.get(i), "null")))
                    .toList());
        }

        /** One shape could fill many screens. */
        private static String shown(Column column, String cell) {
            return column.type().isGeometry() && cell.length() > SHAPE_WIDTH
                    ? cell.substring(0, SHAPE_WIDTH - 3) + "..."
                    : cell;
        }

        @Override
        public void end(boolean truncated) {
            table.print(out);
            out.flush();
            if (truncated) {
                err.println("There are more rows; --limit shows them.");
            }
        }
    }

    private static final class AsCsv implements Listing {
        private final CsvWriter csv;

        AsCsv(PrintWriter out) {
            this.csv = CsvWriter.builder()
                    .lineDelimiter(LineDelimiter.LF)
                    .quoteStrategy(QuoteStrategies.EMPTY)
                    .bufferSize(0)
                    .build(out);
        }

        @Override
        public void columns(List<Column> columns) {
            csv.writeRecord(Column.names(columns));
        }

        @Override
        public void row(List<@Nullable String> cells) {
            csv.writeRecord(cells);
        }

        @Override
        public void end(boolean truncated) {}
    }

    private static final class AsJson implements Listing {
        private final PrintWriter out;
        private String separator = "\n";

        AsJson(PrintWriter out) {
            this.out = out;
        }

        @Override
        public void columns(List<Column> columns) {
            out.print("[");
        }

        @Override
        public void row(List<@Nullable String> cells) {
            out.print(separator + cells.get(0));
            separator = ",\n";
        }

        @Override
        public void end(boolean truncated) {
            out.print("\n]\n");
        }
    }
}
