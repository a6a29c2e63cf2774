package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.Lineage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Sorts questions into families by the source columns that their values are made of. Whatever their values, the questions of a
 * family can be subtracted from each other, so the privacy rules judge them together by their rows.
 */
final class QuestionFamilies {
    private QuestionFamilies() {}

    /** The number of each question's family. A condition that the rules could not see is a mistake. */
    static List<Integer> of(
            List<InsightsStep.Question> questions, Lineage input, Optional<String> time, BindingScope scope) {
        ExpressionLineage flow = new ExpressionLineage(scope.expressions(), input);
        Map<String, Set<Lineage.Mark>> byValue = new HashMap<>();
        List<Set<Lineage.Mark>> marks = Lists.map(
                questions,
                question -> byValue.computeIfAbsent(
                        question.value().value(),
                        unused -> marks(scope.expressions().parse(question.value()), flow, time)));
        UnionFind families = new UnionFind(questions.size());
        Map<String, Integer> firstReaders = new HashMap<>();
        for (int question = 0; question < marks.size(); question++) {
            int reader = question;
            sources(marks.get(reader))
                    .forEach(source ->
                            families.link(reader, firstReaders.computeIfAbsent(source.column(), unused -> reader)));
            scope.mistakes().check(() -> {
                checkConditions(reader, questions, marks);
                checkTimings(reader, questions, marks);
            });
        }
        return families.firsts();
    }

    private static Set<Lineage.Mark> marks(Expression value, ExpressionLineage flow, Optional<String> time) {
        // An age is made of the time column, although the call does not name it.
        boolean hasAge = time.isPresent()
                && value.nodes().anyMatch(node -> node.function().equals("since_last"));
        Set<Lineage.Mark> marks =
                hasAge ? Lineage.union(flow.of(value), flow.of(Expression.column(time.get()))) : flow.of(value);
        List<Expression> aggregates =
                value.nodes().filter(Expression::isAggregate).toList();
        boolean counts = !aggregates.isEmpty()
                && aggregates.stream()
                        .allMatch(node -> node.function().matches("count(_star|_?if)?") && !node.isDistinct());
        if (counts || sources(marks).isEmpty()) {
            return Lineage.union(marks, Set.of(Lineage.Source.ROWS));
        }
        // A value that is made of a column, such as a sum over a count, belongs to that column's family alone.
        Set<Lineage.Mark> ofColumns =
                Lineage.only(marks, mark -> !(mark instanceof Lineage.Source source && source.countsRows()));
        return sources(ofColumns).isEmpty() ? marks : ofColumns;
    }

    private static List<Lineage.Source> sources(Set<Lineage.Mark> marks) {
        return Lists.ofType(marks, Lineage.Source.class);
    }

    private static boolean shareValues(Set<Lineage.Mark> one, Set<Lineage.Mark> other) {
        return sources(one).stream().anyMatch(source -> sources(other).stream().anyMatch(source::overlaps));
    }

    private static void checkTimings(
            int question, List<InsightsStep.Question> questions, List<Set<Lineage.Mark>> marks) {
        InsightsStep.Question asked = questions.get(question);
        Set<Lineage.Mark> own = marks.get(question);
        for (Lineage.Timing timing : Lists.ofType(own, Lineage.Timing.class)) {
            for (int other = 0; other < marks.size(); other++) {
                if (!marks.get(other).contains(timing) && shareValues(own, marks.get(other))) {
                    throw asked.value()
                            .mistake(
                                    "'" + asked.name() + "' reads a feature with '" + timing.written() + "', and '"
                                            + questions.get(other).name()
                                            + "' reads the same data without it. The privacy rules cannot see what the two differ by."
                                            + " Ask of the events themselves, with the question's own 'where', 'last' and 'lag'.");
                }
            }
        }
    }

    private static void checkConditions(
            int question, List<InsightsStep.Question> questions, List<Set<Lineage.Mark>> marks) {
        InsightsStep.Question asked = questions.get(question);
        Set<Lineage.Mark> own = marks.get(question);
        // Tests for null come last, as if_else adds one to the condition that the user wrote, and only the first is
        // named.
        List<Lineage.Condition> conditions = Lists.ofType(own, Lineage.Condition.class).stream()
                .sorted(Comparator.comparing(Lineage.Condition::isNullTest).thenComparing(Lineage.Condition::kept))
                .toList();
        for (Lineage.Condition condition : conditions) {
            for (int other = 0; other < marks.size(); other++) {
                if (!marks.get(other).contains(condition.dropping(true))
                        && !marks.get(other).contains(condition.dropping(false))
                        && shareValues(own, marks.get(other))) {
                    throw asked.value()
                            .mistake("'" + asked.name() + "' has a condition inside its value, and '"
                                    + questions.get(other).name()
                                    + "' reads the same data without it. The privacy rules cannot see what the two differ by."
                                    + " Use the column as it was read, with: where: " + condition.kept());
                }
            }
        }
    }
}
