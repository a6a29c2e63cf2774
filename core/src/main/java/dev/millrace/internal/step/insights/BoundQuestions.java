package dev.millrace.internal.step.insights;

import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The questions, checked against the rows.
 *
 * @param conditions what {@link QuestionProgram} numbers
 * @param inputs SQL for each of its inputs
 * @param expressions those of the user's that may fail on a row
 * @param released for each question of the questionnaire, what makes it the same from one release to the next
 * @param asked every question, in the order of {@code ask}
 * @param clock present if the rows' times matter
 */
record BoundQuestions(
        QuestionProgram questionnaire,
        List<String> conditions,
        List<String> inputs,
        List<TypedExpression> expressions,
        List<ReleaseFile.Question> released,
        List<RankedQuestion> asked,
        Optional<TimeColumn> clock) {

    /** Select items for the conditions and the inputs. */
    List<String> items() {
        List<String> items = new ArrayList<>();
        List<Column> columns = questionnaire.conditionColumns();
        for (int i = 0; i < conditions.size(); i++) {
            items.add(columns.get(i).as(SqlType.BOOLEAN.cast(conditions.get(i))));
        }
        for (int i = 0; i < inputs.size(); i++) {
            items.add(questionnaire.input(i).as(questionnaire.input(i).type().cast(inputs.get(i))));
        }
        return items;
    }
}
