package dev.millrace.insights;

import dev.millrace.duck.Row;
import dev.millrace.error.MillraceException;
import dev.millrace.error.Text;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the {@link Roster}.
 *
 * @param profiles each subject, with its owner and groups as text, and the columns that sentences use
 * @param table where to blame a subject that is listed twice
 */
record EnrolSubjects(Query profiles, int levels, int spoken, Text table, long weight) implements Task<Roster> {
    @Override
    public Roster run(Workbench bench) {
        Query numbered = bench.keep(Query.of(
                "SELECT (row_number() OVER (ORDER BY owner, {}) - 1)::INTEGER AS {}, * FROM ({}) ORDER BY 1",
                Roster.SUBJECT,
                Roster.ID,
                profiles));
        for (Row twice : bench.rows(Query.of(
                "SELECT {}::VARCHAR, count(*) FROM ({}) GROUP BY {} HAVING count(*) > 1 ORDER BY 1 LIMIT 1",
                Roster.SUBJECT,
                numbered,
                Roster.SUBJECT))) {
            throw MillraceException.failure(
                    table.place(),
                    "'" + table + "' has " + twice.integer(1) + " rows for the subject '" + twice.text(0)
                            + "', which is listed twice or more. Keep one row for each subject, as with the step 'distinct'.");
        }
        List<String> kept = Stream.concat(
                        Stream.of(Roster.ID, Roster.SUBJECT),
                        IntStream.range(0, spoken).mapToObj(Roster::spoken))
                .toList();
        Written names = bench.write(numbered.select(kept), Blocks.format(kept.size()));

        List<Column> hashed = Stream.concat(
                        Stream.of("owner"), IntStream.range(0, levels).mapToObj(level -> "g" + level))
                .map(name -> new Column(name, SqlType.BIGINT))
                .toList();
        List<long[]> hashes = Stream.generate(() -> new long[Math.toIntExact(names.rows())])
                .limit(hashed.size())
                .toList();
        AtomicInteger next = new AtomicInteger();
        bench.pull(
                // MD5 does not change with DuckDB's version, as its own hash may.
                numbered.select(hashed.stream()
                        .map(column -> column.as("coalesce((md5_number_lower(" + column.sql() + ") >> 1)::BIGINT, 0)"))
                        .toList()),
                hashed,
                chunk -> {
                    int first = next.getAndAdd(chunk.rows());
                    IntStream.range(0, hashes.size())
                            .forEach(column -> chunk.copyWords(column, hashes.get(column), first));
                });
        return new Roster(
                names,
                ArrayFile.write(bench, arrays -> {
                    arrays.startSection();
                    new Identities(hashes.get(0), hashes.subList(1, hashes.size())).write(arrays);
                }),
                levels);
    }

    @Override
    public Class<Roster> resultType() {
        return Roster.class;
    }
}
