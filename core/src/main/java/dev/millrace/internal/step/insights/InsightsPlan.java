package dev.millrace.internal.step.insights;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.expr.TypedExpression;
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
        BoundQuestions bound,
        InsightWording wording,
        ReleasePublisher.Publication publication)
        implements BoundStep {
    /** Rows are reduced over many blocks, as far as the heap allows. */
    private static final int BLOCKS_IN_SCAN = 8;

    /** However few the questions, ranking and wording a subject costs about as much as this many rows do elsewhere. */
    private static final int MIN_RANK_COST = 100;

    @Override
    public Schema schema() {
        List<Column> columns = Lists.concat(
                List.of(subject()), InsightsWriter.columns(bound.program().valueType()));
        return Schema.of(columns, RowOrder.BY_VALUE);
    }

    @Override
    public boolean readsOrder() {
        return bound.program().folds().stream().anyMatch(fold -> fold.kernel().dependsOnOrder());
    }

    private Column subject() {
        return new Column(profiles.key().left().name(), profiles.key().type());
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
        planning.prefetch(profiles.table());
        bound.timeColumn()
                .ifPresent(timeColumn -> timeColumn.indexEvents(planning, rows, "this table", unused -> false));
        SubjectDictionary dictionary = planning.run(
                "subjects", profiles.buildDictionary(planning, wording.templateColumns(), step.profiles()));
        QuestionProgram program = bound.program();
        int questions = program.questions().size();
        SubjectRanges ranges = SubjectRanges.of(dictionary.subjects(), questions, planning.blockRows());

        List<AggregateSubjectRows.Result> scans = scan(planning, rows, dictionary, ranges);
        List<List<Integer>> bundles =
                new QuestionOverlaps(program).bundles(Lists.map(scans, AggregateSubjectRows.Result::overlaps));
        List<SubjectRanges.Shard> shards = ranges.shards(planning.blockRows() / questions);
        List<ArrayFile> items = Lists.map(scans, AggregateSubjectRows.Result::items);
        List<WrittenFile> held =
                scans.stream().flatMap(scan -> Stream.ofNullable(scan.held())).toList();
        List<ComputeSubjectValues> computing = Lists.map(
                shards, shard -> new ComputeSubjectValues(program, bundles, dictionary, ranges, shard, items, held));
        List<ComputeSubjectValues.Result> files =
                planning.run(program.hasPlainTotal() ? "plain-total values" : "values", computing, task -> task);
        SubjectValues values = new SubjectValues(dictionary, program, bundles, ranges, shards, files);

        FindProportionalCells.Result proportional =
                planning.run("ratios", new FindProportionalCells(values, step.safety()));
        ReleasePublisher.Decision decision = publication.release(
                planning,
                source(values),
                earlier -> decide(planning, values, computing, proportional, earlier),
                cells -> planning.run("release", new DraftRelease(values, cells, publication.header()))
                        .file());
        List<ApplyPrivacyRules.Result> decided = decision.cells();
        int asked = step.ask().size();
        List<RankInsights.Result> ranked = planning.run(
                "rank",
                ranges.shards(planning.blockRows()
                        / Math.max(MIN_RANK_COST, Math.max(asked / 8, Math.min(step.top(), asked)))),
                shard -> new RankInsights(values, decided, shard, bound.asked(), step.top(), wording, subject()));
        DataFile unused = decision.draft().get();
        AnswerCoverage coverage = ranked.stream()
                .map(RankInsights.Result::coverage)
                .reduce(new AnswerCoverage.Counter(asked, dictionary.levels()).total(), AnswerCoverage::plus);
        long withoutProfile = scans.stream()
                .mapToLong(AggregateSubjectRows.Result::rowsWithoutProfile)
                .sum();
        String profileName = profiles.table().name();
        new CoverageNotes(step, coverage, decided, withoutProfile, profileName).addTo(planning);
        List<Part> parts = Lists.map(ranked, result -> Blocks.scan(result.block(), schema().columns()));
        return new PlannedTable(schema(), parts, PlannedTable.Layout.STABLE);
    }

    private List<AggregateSubjectRows.Result> scan(
            PlanningContext planning, PlannedTable rows, SubjectDictionary dictionary, SubjectRanges ranges) {
        QuestionProgram program = bound.program();
        List<String> items = new ArrayList<>(bound.items());
        boolean usesSubjectIndex =
                profiles.key().type().fitsBigint() && program.folds(true).isEmpty();
        String subject = profiles.key().leftSql("", planning.times());
        items.add((usesSubjectIndex ? SqlType.BIGINT.cast(subject) : subject) + " AS " + SubjectDictionary.SUBJECT);
        if (!program.folds(true).isEmpty()) {
            items.add(
                    TimeExtent.TIME.as(bound.timeColumn().map(TimeColumn::nanos).orElse("0::BIGINT")));
            items.add(OrderedSubjectRows.TIE.as(readsOrder() ? SortKey.bytes(input.eventTieBreakers()) : "''::BLOB"));
        }
        long rowBytes = AggregateSubjectRows.rowBytes(program);
        long batchRows = Math.min(
                BLOCKS_IN_SCAN * planning.blockRows(),
                Long.highestOneBit(planning.taskSize().heapBytes() / (4 * rowBytes)));
        // A piece has a partly filled page for each range, and a join builds its table of the subjects again.
        long leastRows = usesSubjectIndex ? 4096L * ranges.count() : 16L * ranges.subjects();
        long pieceRows = program.folds(true).isEmpty()
                ? Math.max(planning.blockRows(), Math.min(leastRows, batchRows / 2))
                : Long.MAX_VALUE;
        Function<Part, AggregateSubjectRows.Piece> piece = part -> {
            Query own = part.query().select(items).withProbes(input.probes(bound.expressions(), part.query()));
            String join = "SELECT coalesce(r.id, -1) AS id, s.* FROM ({}) s LEFT JOIN ({}) r ON s.subject = r.subject";
            return new AggregateSubjectRows.Piece(
                    usesSubjectIndex ? own : Query.of(join, own, dictionary.rows()), part.rows());
        };
        String stage = (usesSubjectIndex ? "integer-key " : "")
                + (program.conditions().hasChoice() ? "text-lookup " : "") + "scan";
        return planning.run(stage, PartBatches.runs(rows.parts(), batchRows), batch -> {
            List<Part> parts = Lists.map(PartBatches.cut(batch, Part::rows, pieceRows, part -> false), Part::join);
            return new AggregateSubjectRows(
                    program, Lists.map(parts, piece), usesSubjectIndex ? dictionary : null, ranges);
        });
    }

    /** Bundles are decided together if their cells are nearly proportional, or if a question is an expression over both. */
    private List<ApplyPrivacyRules.Result> decide(
            PlanningContext planning,
            SubjectValues values,
            List<ComputeSubjectValues> computing,
            FindProportionalCells.Result proportional,
            List<ReleaseFile.Stored> earlier) {
        RewindValues.Results rewound =
                RewindValues.run(planning, computing, values.program(), publication.header(), earlier);
        UnionFind linked = new UnionFind(values.bundles().size());
        linked.link(proportional.linked());
        for (List<Integer> inputs : combined()) {
            inputs.forEach(input -> linked.link(values.bundleOf(input), values.bundleOf(inputs.get(0))));
        }
        return planning.run("privacy", linked.sets(), bundles -> {
            List<List<Integer>> own =
                    Lists.filter(combined(), inputs -> bundles.contains(values.bundleOf(inputs.get(0))));
            return new ApplyPrivacyRules(
                    values, bundles, proportional, own, step.safety(), publication.header(), earlier, rewound);
        });
    }

    private List<List<Integer>> combined() {
        return bound.asked().stream()
                .map(RankedQuestion::inputs)
                .filter(inputs -> inputs.size() > 1)
                .distinct()
                .toList();
    }

    /** A hash of everything that a release depends on, except for earlier releases. */
    private String source(SubjectValues values) {
        return ContentHash.of(Stream.concat(
                        Stream.of(values.dictionary().arrays()),
                        values.files().stream().map(ComputeSubjectValues.Result::file))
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
        List<Column> ofRows = Lists.concat(
                List.of(profiles.key().left()), Lists.flatMap(bound.expressions(), TypedExpression::reads));
        List<Column> ofSubjects = Lists.concat(profiles.columns(), wording.templateColumns());
        Set<Lineage.Mark> marks = Lineage.union(
                rows.anythingReading(Column.names(ofRows)), subjects.anythingReading(Column.names(ofSubjects)));
        return Lineage.NONE.leaving(schema().columns(), marks).afterSummary();
    }
}
