package dev.millrace.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Millrace compares with peers, guards privacy, ranks and words. Its peers only work out each business's own values. */
@Command(name = "insights", description = "Asks many questions of 50 million transactions by 100,000 businesses.")
final class InsightsBenchmark extends Benchmark {
    private static final long TRANSACTIONS = 50_000_000;
    private static final int MAX_QUESTIONS = 600;
    private static final String SAY = "You spent {value:£#,##0}; other {peer_group} spent {peer_value:£#,##0}.";

    /** How many rows of the answer have a value, or in the closest group a peer figure, other than the peer's values give. */
    private static final String DIFFERING = """
            WITH own AS (FROM '${folder}/duckdb.parquet' JOIN '${folder}/businesses.parquet' USING (business)),
            towns AS (SELECT question, trade, town, sum(total) AS town_total, count(*) AS n FROM own GROUP BY ALL)
            SELECT count(*) FROM '${folder}/millrace.parquet' m
              LEFT JOIN (FROM own JOIN towns USING (question, trade, town)) o ON m.business = o.business AND insight = question
            WHERE value IS DISTINCT FROM total
              OR (level = 'town' AND (peers <> n - 1 OR abs(peer_value - (town_total - total) / peers) > 1e-9 * peer_value))
            """;

    /** The best three for each business, of the questions in which no business dominates its town. */
    private static final String DUE = """
            WITH own AS (FROM '${folder}/duckdb.parquet' JOIN '${folder}/businesses.parquet' USING (business)),
            safe AS (SELECT question, trade, town FROM own GROUP BY ALL
              HAVING count(*) >= 7 AND sum(total) - list_sum(max(total, 3)) >= max(total) / 4)
            SELECT sum(n)::BIGINT FROM (
              SELECT least(count(*), 3) AS n FROM own JOIN safe USING (question, trade, town) GROUP BY business)
            """;

    @Option(names = "--questions", paramLabel = "N", description = "How many questions, up to 600 (default: 50).")
    int questions = 50;

    @Option(names = "--one-query", description = "Also runs DuckDB with one query, and a FILTER for each question.")
    boolean withOneQuery;

    @Option(names = "--spark", description = "Also runs that one query in Spark SQL.")
    boolean withSpark;

    InsightsBenchmark() {
        super(3);
    }

    /** Up to 60 questions vary the category, a channel and one of three start dates. More vary the month and a least amount too. */
    private String filter(int question) {
        int variant = question / 20;
        int month = questions <= 60 ? 1 + 4 * variant : 1 + variant % 10;
        return String.format(
                        Locale.ROOT,
                        "category = 'c%d' and ts >= timestamp '2024-%02d-01 00:00:00'",
                        question % 10,
                        month)
                + (question / 10 % 2 == 0 ? "" : " and channel = 'online'")
                + (variant < 10 ? "" : " and amount >= " + 50 * (variant / 10));
    }

    @Override
    boolean run() throws IOException, InterruptedException, SQLException {
        if (questions < 1 || questions > MAX_QUESTIONS) {
            throw Options.mistake(command, "--questions must be from 1 to " + MAX_QUESTIONS + ", but is " + questions);
        }
        Path folder = makeData(TRANSACTIONS, options.scale);
        install(command.name(), folder);
        Files.writeString(
                folder.resolve(PIPELINE),
                each("            q%d: {value: sum(amount), where: \"%s\", say: \"" + SAY + "\"}\n", ""),
                StandardOpenOption.APPEND);
        Contender millrace = Contender.millrace(checkout, options.millraceOptions);
        Race race = new Race().enter(millrace.name(), () -> {
            Folders.delete(folder.resolve("releases"));
            return stopwatch.measureCold(millrace, folder);
        });
        for (Contender peer : peers(folder)) {
            race.enter(peer.name(), () -> stopwatch.measureCold(peer, folder));
        }
        printResults(
                folder, ResultTable.format("Engine, " + questions + " questions", "Millrace", race.run(options.runs)));

        String path = DuckDb.escape(folder);
        long wrong = DuckDb.number(DIFFERING.replace("${folder}", path));
        boolean agrees = reportAgreement(
                "duckdb",
                "values exactly, and towns' peer figures within 1e-9",
                wrong == 0 ? List.of() : List.of(wrong + " rows differ"));
        return reportRows(
                        DuckDb.number(DUE.replace("${folder}", path)),
                        DuckDb.number("SELECT count(*) FROM '" + path + "/millrace.parquet'"))
                && agrees;
    }

    private List<Contender> peers(Path folder) throws IOException, InterruptedException {
        String view = "CREATE VIEW transactions AS FROM 'transactions.parquet';\n";
        String oneQuery = "SELECT business, " + each("sum(amount) FILTER (WHERE %2$s) AS q%1$d", ",\n")
                + " FROM transactions GROUP BY business";
        Files.writeString(folder.resolve("one-query.sql"), oneQuery);
        List<Contender> peers = new ArrayList<>(List.of(Contender.duckDb(Files.writeString(
                folder.resolve("duckdb.sql"),
                view + "CREATE TABLE own (business INT, question TEXT, total DECIMAL(18, 2));\n"
                        + each(
                                "INSERT INTO own SELECT business, 'q%d', sum(amount) FROM transactions WHERE %s GROUP BY business;\n",
                                "")
                        + "COPY own TO 'duckdb.parquet';"))));
        if (withOneQuery) {
            peers.add(Contender.duckDb(Files.writeString(
                    folder.resolve("duckdb-filter.sql"),
                    view + "COPY (" + oneQuery + ") TO 'duckdb-filter.parquet';")));
        }
        if (withSpark) {
            peers.add(onSpark("spark", checkout.sources(command.name()).resolve("SparkSql.java"), folder));
        }
        return peers;
    }

    private String each(String template, String separator) {
        return IntStream.range(0, questions)
                .mapToObj(question -> String.format(Locale.ROOT, template, question, filter(question)))
                .collect(joining(separator));
    }
}
