package dev.millrace.internal.step.insights;

import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.privacy.SubjectPopulation;
import java.io.Serializable;

/**
 * The subjects, numbered from 0 so that those of one owner are neighbours.
 *
 * @param names a Parquet file of each {@link #ID}, {@link #SUBJECT} and the columns that sentences use
 * @param arrays each subject's owner, and then its group at each level, as hashes that stay the same from one release to the
 *     next. 0 is no group
 */
record SubjectDictionary(WrittenFile names, ArrayFile arrays, int levels) implements Serializable {
    static final String ID = "id";
    static final String SUBJECT = "subject";

    static String templateColumn(int column) {
        return "s" + column;
    }

    int subjects() {
        return Math.toIntExact(names.rows());
    }

    Query rows() {
        return Query.of("SELECT * FROM read_parquet({}, hive_partitioning = false)", names.file());
    }

    SubjectHashes hashes() {
        return arrays.read(0, reader -> SubjectHashes.read(reader, levels));
    }

    /** The subjects as the kernels know them. Each worker makes this once. */
    SubjectPopulation population(TaskContext context) {
        return context.cached(arrays.file(), SubjectPopulation.class, () -> hashes().population());
    }

    /** The number of each subject, if they are integers. Each worker makes this once. */
    IntegerSubjectIndex subjectIndex(TaskContext context) {
        return context.cached(names.file(), IntegerSubjectIndex.class, () -> new IntegerSubjectIndex(context, this));
    }
}
