package dev.millrace.models;

import dev.millrace.error.Place;
import dev.millrace.sql.Query;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds which columns some models need. Only they can say, as they may have been read from a file. */
record SurveyModels(Query models, Place place, long weight) implements Task<SurveyModels.Result> {
    /**
     * @param groupings each distinct list of the columns that the models were grouped by
     * @param letters the length of all the models' text
     */
    record Result(List<List<String>> groupings, List<Model.Need> needs, long letters) implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        Set<List<String>> groupings = new LinkedHashSet<>();
        Set<Model.Need> needs = new LinkedHashSet<>();
        ModelText.forEach(bench, models, place, model -> {
            groupings.add(model.groups());
            model.inputs().forEach(input -> needs.add(input.need()));
        });
        long letters = bench.rows(models.select("coalesce(sum(strlen(" + FitColumns.MODEL.sql() + "::VARCHAR)), 0)"))
                .get(0)
                .integer(0);
        return new Result(List.copyOf(groupings), List.copyOf(needs), letters);
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }
}
