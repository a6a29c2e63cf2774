package dev.millrace.internal.step.insights;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.collect.LongDictionary;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** The number of each subject, where they are integers. Looking one up is several times as fast as a join. */
final class IntegerSubjectIndex {
    static final Column SUBJECT = new Column(SubjectDictionary.SUBJECT, SqlType.BIGINT);

    private final long least;
    private final LongDictionary numbers;

    IntegerSubjectIndex(TaskContext context, SubjectDictionary dictionary) {
        long[] subjects = new long[dictionary.subjects()];
        AtomicInteger next = new AtomicInteger();
        context.pull(
                dictionary.rows().select(SUBJECT.as(SqlType.BIGINT.cast(SubjectDictionary.SUBJECT))),
                List.of(SUBJECT),
                chunk -> chunk.copyWords(0, subjects, next.getAndAdd(chunk.rows())));
        this.least = LongStream.of(subjects).min().orElse(0);
        this.numbers = LongDictionary.below(LongStream.of(subjects).max().orElse(0) - least + 1);
        LongStream.of(subjects).forEach(subject -> numbers.of(subject - least));
    }

    /** A subject's number, or -1 if it has no profile. */
    int find(long subject) {
        return numbers.find(subject - least);
    }
}
