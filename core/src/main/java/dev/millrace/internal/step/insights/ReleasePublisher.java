package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.DataFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of one pipeline that release insights, with the earlier releases that each must be compared with. */
final class ReleasePublisher {
    private final BindingScope scope;
    private final PipelineLedgers ledgers;
    private final MissingLedgerCheck missingLedger;
    private final List<Publication> all = new ArrayList<>();

    ReleasePublisher(BindingScope scope) {
        this.scope = scope;
        this.missingLedger = new MissingLedgerCheck(scope.database());
        this.ledgers = new PipelineLedgers(scope::pipelineFileOf, scope.fileHashes()::hash);
    }

    Publication add(String table, ReleaseFile.Header header) {
        Publication publication = new Publication(table, header);
        all.add(publication);
        return publication;
    }

    /** @param draft waits for the file that the ledger will keep */
    record Decision(List<ApplyPrivacyRules.Result> cells, Supplier<DataFile> draft) {}

    /** The releases of one step. */
    final class Publication {
        private final String table;
        private final ReleaseFile.Header header;

        /** What this command would record, once it has been decided. */
        private @Nullable DataFile draft;

        private Publication(String table, ReleaseFile.Header header) {
            this.table = table;
            this.header = header;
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
                Function<List<ReleaseFile.Stored>, List<ApplyPrivacyRules.Result>> decide,
                Function<List<ApplyPrivacyRules.Result>, DataFile> drafting) {
            List<Publication> rivals =
                    Lists.filter(all, other -> other != this && header.sharesQuestionWith(other.header));
            ReleaseLedger ledger = ledgers.of(planning.tableName());
            List<ReleaseLedger.Entry> known = ledger.entries();
            List<DataFile> others =
                    Lists.filter(ledger.ofOtherTables(), file -> header.sharesQuestionWith(ReleaseFile.header(file)));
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
                                    file, isBeside ? ReleaseFile.Origin.TABLE_BESIDE : ReleaseFile.Origin.UNKNOWN));
                }
                rivals.stream()
                        .flatMap(rival -> Stream.ofNullable(rival.draft))
                        .forEach(file -> earlier.put(
                                file.hash(), new ReleaseFile.Stored(file, ReleaseFile.Origin.TABLE_BESIDE)));
                for (DataFile file : ledger.before(known, source)) {
                    earlier.remove(file.hash());
                    earlier.put(file.hash(), new ReleaseFile.Stored(file, ReleaseFile.Origin.SAME_TABLE));
                }
                List<ApplyPrivacyRules.Result> decided = decide.apply(List.copyOf(earlier.values()));
                Supplier<DataFile> release = planning.fork(() -> drafting.apply(decided));
                draft = rivals.isEmpty() ? null : release.get();
                planning.beforePublishing(disk -> {
                    if (others.isEmpty() && Files.notExists(ledger.folder())) {
                        scope.outputFilesFrom(table).forEach(output -> missingLedger.check(output, ledger));
                    }
                    ledger.record(known, release.get(), source, disk);
                });
                return new Decision(decided, release);
            }
        }
    }
}
