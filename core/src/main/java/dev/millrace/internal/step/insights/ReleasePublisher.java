package dev.millrace.internal.step.insights;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.RemoteFileSystem;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Sql;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of one pipeline that release insights, with the earlier releases that each must be compared with. */
public final class ReleasePublisher {
    private final MissingLedgerCheck missingLedger;
    private final List<Publication> all = new ArrayList<>();

    /** Reads the columns of earlier outputs with the database of the coordinator. */
    public ReleasePublisher(DuckDb database) {
        this.missingLedger = new MissingLedgerCheck(database);
    }

    Publication add(String table, ReleaseFile.Header header, PipelineLedgers ledgers) {
        Publication publication = new Publication(table, header, ledgers);
        all.add(publication);
        return publication;
    }

    /** Notes where a table is written, if its rows are insights. */
    public void noteOutput(BoundTable table, FileSink output) {
        for (Optional<BoundTable> source = Optional.of(table);
                source.isPresent();
                source = source.get().from()) {
            String name = source.get().name();
            all.stream()
                    .filter(one -> one.table.equals(name))
                    .forEach(one ->
                            one.outputs.put(output, Column.names(table.schema().columns())));
        }
    }

    /** @param draft waits for the file that the ledger will keep */
    record Decision(List<DecideCells.Result> cells, Supplier<DataFile> draft) {}

    /** The releases of one step. */
    final class Publication {
        private final String table;
        private final ReleaseFile.Header header;
        private final PipelineLedgers ledgers;
        private final Map<FileSink, List<String>> outputs = new LinkedHashMap<>();

        /** What this command would record, once it has been decided. */
        private @Nullable DataFile draft;

        private Publication(String table, ReleaseFile.Header header, PipelineLedgers ledgers) {
            this.table = table;
            this.header = header;
            this.ledgers = ledgers;
        }

        ReleaseFile.Header header() {
            return header;
        }

        /**
         * Decides a release, and has it recorded before any output is published.
         *
         * @param source a hash of all that it is made from, but the earlier releases
         * @param decide given those, decides the cells
         * @param drafting writes the release of those cells. It runs beside whatever the caller does next
         */
        Decision release(
                PlanningContext planning,
                String source,
                Function<List<ReleaseFile.Stored>, List<DecideCells.Result>> decide,
                Function<List<DecideCells.Result>, DataFile> drafting) {
            List<Publication> rivals = all.stream()
                    .filter(other -> other != this && header.sharesQuestionWith(other.header))
                    .toList();
            ReleaseLedger ledger = ledgers.of(planning.tableName());
            List<ReleaseLedger.Entry> known = ledger.entries();
            List<DataFile> others = ledger.ofOtherTables().stream()
                    .filter(file -> header.sharesQuestionWith(ReleaseFile.header(file)))
                    .toList();
            // Two steps of one run could be subtracted from each other too, so they take turns, and the second sees the
            // first.
            synchronized (rivals.isEmpty() ? this : ReleasePublisher.this) {
                Map<String, ReleaseFile.Stored> earlier = new LinkedHashMap<>();
                for (DataFile file : others) {
                    boolean isBeside = rivals.stream()
                            .anyMatch(rival -> file.path()
                                    .startsWith(ledgers.of(rival.table).folder()));
                    earlier.put(
                            file.hash(),
                            new ReleaseFile.Stored(
                                    file, isBeside ? ReleaseFile.Maker.TABLE_BESIDE : ReleaseFile.Maker.UNKNOWN));
                }
                rivals.stream()
                        .flatMap(rival -> Stream.ofNullable(rival.draft))
                        .forEach(file ->
                                earlier.put(file.hash(), new ReleaseFile.Stored(file, ReleaseFile.Maker.TABLE_BESIDE)));
                for (DataFile file : ledger.before(known, source)) {
                    earlier.remove(file.hash());
                    earlier.put(file.hash(), new ReleaseFile.Stored(file, ReleaseFile.Maker.SAME_TABLE));
                }
                List<DecideCells.Result> decided = decide.apply(List.copyOf(earlier.values()));
                Supplier<DataFile> release = planning.fork(() -> drafting.apply(decided));
                draft = rivals.isEmpty() ? null : release.get();
                planning.beforePublishing(disk -> {
                    if (others.isEmpty() && Files.notExists(ledger.folder())) {
                        outputs.forEach((output, columns) -> missingLedger.check(output, columns, ledger));
                    }
                    ledger.record(known, release.get(), source, disk);
                });
                return new Decision(decided, release);
            }
        }
    }
}
