package dev.millrace.internal.step.insights;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one question of {@code ask} gets its figures, and how its insights are ranked.
 *
 * @param inputs the questions of the {@link QuestionProgram} that it is, or is an expression over
 * @param derived that expression; null if it is its one input
 * @param topic equal for questions of which a subject is told only the best
 */
record RankedQuestion(
        List<Integer> inputs, @Nullable Derived derived, boolean hidden, double weight, double scale, int topic)
        implements Serializable {
    /**
     * @param sql over the {@link #input} columns
     * @param ownTypes select items that give each input its own type again, since all values are stored in a common one
     */
    record Derived(String sql, List<String> ownTypes) implements Serializable {}

    static RankedQuestion of(
            InsightsStep.Question question, List<Integer> inputs, @Nullable Derived derived, int topic) {
        return new RankedQuestion(inputs, derived, question.hide(), question.weight(), question.scale(), topic);
    }

    static Column input(int question, SqlType type) {
        return new Column(Sql.RESERVED + "question_" + question, type);
    }
}
