package dev.millrace.insights;

import dev.millrace.kernels.collect.Numbering;
import dev.millrace.sql.Column;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Workbench;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** The number of each subject, where they are integers. Looking one up is several times as fast as a join. */
final class Directory {
    static final Column SUBJECT = new Column(Roster.SUBJECT, SqlType.BIGINT);

    private final long least;
    private final Numbering numbers;

    Directory(Workbench bench, Roster roster) {
        long[] subjects = new long[roster.subjects()];
        AtomicInteger next = new AtomicInteger();
        bench.pull(
                roster.rows().select(SUBJECT.as(SqlType.BIGINT.cast(Roster.SUBJECT))),
                List.of(SUBJECT),
                chunk -> chunk.copyWords(0, subjects, next.getAndAdd(chunk.rows())));
        this.least = LongStream.of(subjects).min().orElse(0);
        this.numbers = Numbering.below(LongStream.of(subjects).max().orElse(0) - least + 1);
        LongStream.of(subjects).forEach(subject -> numbers.of(subject - least));
    }

    /** A subject's number, or -1 if it has no profile. */
    int find(long subject) {
        return numbers.find(subject - least);
    }
}
