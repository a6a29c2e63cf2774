package dev.millrace.internal.step.insights;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The stages of {@code insights}: number the subjects, scan the rows once, compute the values, compare the questions, decide the cells, and rank. */
record InsightsPlan(
        InsightsStep step,
        Schema input,
        ProfileTable profiles,
        BoundQuestions survey,
        InsightWording wording,
        ReleasePublisher.Publication publication)
        implements BoundStep {
    /** Rows are reduced over many blocks, as far as the heap allows. */
    private static final int BLOCKS_IN_SCAN = 8;

    @Override
    public Schema schema() {
        List<Column> columns = Stream.concat(
                        Stream.of(subject()),
                        InsightsWriter.columns(survey.questionnaire().valueType()).stream())
                .toList();
        return Schema.of(columns, RowOrder.BY_VALUE);
    }

    private Column subject() {
        return new Column(profiles.key().left().name(), profiles.key().type());
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
        planning.prefetch(profiles.table());
        survey.clock().ifPresent(clock -> clock.indexEvents(planning, rows, "this table", unused -> false));
        SubjectDictionary roster =
                planning.run("subjects", profiles.enrolment(planning, wording.spoken(), step.profiles()));
        QuestionProgram questionnaire = survey.questionnaire();
        int questions = questionnaire.questions().size();
        SubjectRanges ranges = SubjectRanges.of(roster.subjects(), questions, planning.blockRows());

        List<ScanRows.Result> scans = scan(planning, rows, roster, ranges);
        QuestionOverlaps overlaps = new QuestionOverlaps(questionnaire);
        scans.forEach(scan -> overlaps.link(scan.overlaps()));
        List<List<Integer>> bundles = overlaps.bundles();
        List<SubjectRanges.Shard> shards = ranges.shards(planning.blockRows() / questions);
        List<ArrayFile> items = Lists.map(scans, ScanRows.Result::items);
        List<WrittenFile> held =
                scans.stream().flatMap(scan -> Stream.ofNullable(scan.held())).toList();
        SubjectValues values = new SubjectValues(
                questionnaire,
                bundles,
                ranges,
                shards,
                planning.run(
                        "values",
                        shards,
                        shard -> new ComputeValues(questionnaire, bundles, roster, ranges, shard, items, held)));

        FindCoincidences.Result coincidences =
                planning.run("ratios", new FindCoincidences(roster, values, step.safety()));
        ReleasePublisher.Decision decision = publication.release(
                planning,
                source(roster, values),
                earlier -> decide(planning, roster, values, coincidences, earlier),
                cells -> planning.run("release", new DraftRelease(roster, values, cells, publication.header()))
                        .file());
        List<DecideCells.Result> decided = decision.cells();
        int asked = step.ask().size();
        List<RankInsights.Result> ranked = planning.run(
                "rank",
                ranges.shards(planning.blockRows() / Math.max(asked / 2, Math.min(step.top(), asked))),
                shard -> new RankInsights(
                        roster, values, decided, shard, survey.asked(), step.top(), wording, subject()));
        DataFile unused = decision.draft().get();
        Coverage coverage = ranked.stream()
                .map(RankInsights.Result::coverage)
                .reduce(new Coverage.Counter(asked, roster.levels()).total(), Coverage::plus);
        new CoverageNotes(
                        step,
                        coverage,
                        decided,
                        scans.stream().mapToLong(ScanRows.Result::strangers).sum(),
                        profiles.table().name())
                .addTo(planning);
        List<Part> parts = Lists.map(ranked, result -> Blocks.scan(result.block(), schema().columns()));
        return new PlannedTable(schema(), parts, PlannedTable.Layout.STABLE);
    }

    private List<ScanRows.Result> scan(
            PlanningContext planning, PlannedTable rows, SubjectDictionary roster, SubjectRanges ranges) {
        QuestionProgram questionnaire = survey.questionnaire();
        List<String> items = new ArrayList<>(survey.items());
        boolean usesDirectory =
                profiles.key().type().fitsBigint() && questionnaire.folds(true).isEmpty();
        String subject = profiles.key().leftSql("", planning.times());
        items.add((usesDirectory ? SqlType.BIGINT.cast(subject) : subject) + " AS " + SubjectDictionary.SUBJECT);
        if (!questionnaire.folds(true).isEmpty()) {
            boolean isOrdered = questionnaire.folds().stream()
                    .anyMatch(fold -> fold.kernel().dependsOnOrder());
            items.add(TimeExtent.TIME.as(survey.clock().map(TimeColumn::nanos).orElse("0::BIGINT")));
            items.add(HeldRows.TIE.as(isOrdered ? SortKey.bytes(input.eventTieBreakers()) : "''::BLOB"));
        }
        long rowBytes = new ScanRows(questionnaire, roster.rows(), null, ranges, 1).heapBytes();
        long batchRows = Math.min(
                BLOCKS_IN_SCAN * planning.blockRows(),
                Long.highestOneBit(planning.taskSize().heapBytes() / (4 * rowBytes)));
        return planning.run("scan", PartBatches.of(rows.parts(), batchRows), batch -> {
            Query own = batch.query().select(items).withProbes(input.probes(survey.expressions(), batch.query()));
            Query numbered = Query.of(
                    "SELECT coalesce(r.{}, -1) AS {}, s.* FROM ({}) s LEFT JOIN ({}) r ON s.{} = r.{}",
                    SubjectDictionary.ID,
                    SubjectDictionary.ID,
                    own,
                    roster.rows(),
                    SubjectDictionary.SUBJECT,
                    SubjectDictionary.SUBJECT);
            return new ScanRows(
                    questionnaire, usesDirectory ? own : numbered, usesDirectory ? roster : null, ranges, batch.rows());
        });
    }

    /** Bundles are decided together if their cells nearly coincide, or if a question is an expression over both. */
    private List<DecideCells.Result> decide(
            PlanningContext planning,
            SubjectDictionary roster,
            SubjectValues values,
            FindCoincidences.Result coincidences,
            List<ReleaseFile.Stored> earlier) {
        UnionFind linked = new UnionFind(values.bundles().size());
        linked.link(coincidences.linked());
        combined()
                .forEach(inputs ->
                        inputs.forEach(input -> linked.link(values.bundleOf(input), values.bundleOf(inputs.get(0)))));
        return planning.run(
                "privacy",
                linked.sets(),
                bundles -> new DecideCells(
                        roster,
                        values,
                        bundles,
                        coincidences,
                        Lists.filter(combined(), inputs -> bundles.contains(values.bundleOf(inputs.get(0)))),
                        step.safety(),
                        publication.header(),
                        earlier));
    }

    private List<List<Integer>> combined() {
        return survey.asked().stream()
                .map(RankedQuestion::inputs)
                .filter(inputs -> inputs.size() > 1)
                .distinct()
                .toList();
    }

    /** A hash of all that a release is made from, but the earlier ones. */
    private String source(SubjectDictionary roster, SubjectValues values) {
        return ContentHash.of(Stream.concat(Stream.of(roster.arrays()), values.files().stream())
                .map(arrays -> arrays.file().hash())
                .collect(joining(" ", publication.header() + " " + step.safety() + " " + combined(), "")));
    }

    @Override
    public List<String> reads() {
        return List.of(profiles.table().name());
    }

    @Override
    public Lineage trace(Lineage rows, Function<BoundTable, Lineage> tables) {
        Lineage subjects = tables.apply(profiles.table());
        List<Column> ofRows = Stream.concat(
                        Stream.of(profiles.key().left()),
                        survey.expressions().stream().flatMap(expression -> expression.reads().stream()))
                .toList();
        List<Column> ofSubjects =
                Stream.concat(profiles.columns(), wording.spoken().stream()).toList();
        Set<Lineage.Mark> marks = Lineage.union(
                rows.anythingReading(Column.names(ofRows)), subjects.anythingReading(Column.names(ofSubjects)));
        return Lineage.NONE.leaving(schema().columns(), marks).afterSummary();
    }
}
