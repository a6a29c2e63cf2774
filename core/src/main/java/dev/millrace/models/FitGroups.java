package dev.millrace.models;

import dev.millrace.models.Fitter.Outcome;
import dev.millrace.plan.WholeGroups;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Fits each of some whole groups, and writes a row for each.
 *
 * @param rows a part from {@link WholeGroups}
 */
record FitGroups(Fitter fitter, Query rows, List<Column> columns, long weight) implements Task<FitGroups.Result> {
    record Result(Written block, long failed) implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        List<Column> keys = Stream.concat(Stream.of(WholeGroups.NUMBER), fitter.groups().stream())
                .toList();
        Query kept =
                bench.keep(rows.select(Column.list(Stream.concat(keys.stream(), fitter.formula().columns().stream())
                        .distinct()
                        .toList())));
        List<Inputs.Source> sources = new ArrayList<>(fitter.sources());
        int group = sources.size();
        sources.add(Inputs.Source.number(WholeGroups.NUMBER));
        Inputs inputs = Inputs.load(bench, kept, sources);

        List<Outcome> outcomes = new ArrayList<>();
        LongStream.Builder numbers = LongStream.builder();
        for (int start = 0; start < inputs.rows(); ) {
            int end = inputs.endOfRun(group, start);
            outcomes.add(fitter.fit(inputs, start, end));
            numbers.add((long) inputs.column(group)[start]);
            start = end;
        }
        if (outcomes.isEmpty() && fitter.groups().isEmpty()) {
            // With no groups there is one row, even for no rows.
            outcomes.add(fitter.fit(inputs, 0, 0));
            numbers.add(0);
        }
        String number = WholeGroups.NUMBER.sql();
        Written block = outputs(outcomes)
                .integers(WholeGroups.NUMBER, numbers.build().toArray())
                .write(
                        bench,
                        columns,
                        made -> Query.of(
                                        "SELECT * FROM ({}) LEFT JOIN (SELECT DISTINCT ON ({}) {} FROM ({})) USING ({})",
                                        made,
                                        number,
                                        Column.list(keys),
                                        kept,
                                        number)
                                .orderBy(number));
        return new Result(
                block,
                outcomes.stream().filter(outcome -> outcome.error() != null).count());
    }

    private static Outputs outputs(List<Outcome> outcomes) {
        Outputs outputs = new Outputs(outcomes.size())
                .integers(
                        FitColumns.ROWS,
                        outcomes.stream().mapToLong(Outcome::rows).toArray())
                .texts(FitColumns.MODEL, outcomes.stream().map(Outcome::model).toList())
                .texts(FitColumns.ERROR, outcomes.stream().map(Outcome::error).toList());
        FitColumns.SCORES.forEach(score -> outputs.reals(
                score.column(),
                outcomes.stream()
                        .map(Outcome::scores)
                        .mapToDouble(score.value())
                        .toArray()));
        return outputs;
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long heapBytes() {
        return WholeGroups.heapBytes(weight, fitter.formula().columns().size());
    }
}
