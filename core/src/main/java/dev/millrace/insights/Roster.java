package dev.millrace.insights;

import dev.millrace.kernels.privacy.Population;
import dev.millrace.sql.Query;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.Serializable;

/**
 * The subjects, numbered from 0 so that those of one owner are neighbours.
 *
 * @param names a Parquet file of each {@link #ID}, {@link #SUBJECT} and the columns that sentences use
 * @param arrays each subject's owner, and then its group at each level, as hashes that stay the same from one release to the
 *     next. 0 is no group
 */
record Roster(Written names, ArrayFile arrays, int levels) implements Serializable {
    static final String ID = "id";
    static final String SUBJECT = "subject";

    static String spoken(int column) {
        return "s" + column;
    }

    int subjects() {
        return Math.toIntExact(names.rows());
    }

    Query rows() {
        return Query.of("SELECT * FROM read_parquet({}, hive_partitioning = false)", names.file());
    }

    Identities identities() {
        return arrays.read(0, reader -> Identities.read(reader, levels));
    }

    /** The subjects as the kernels know them. Each worker makes this once. */
    Population population(Workbench bench) {
        return bench.once(arrays.file(), Population.class, () -> identities().population());
    }

    /** The number of each subject, if they are integers. Each worker makes this once. */
    Directory directory(Workbench bench) {
        return bench.once(names.file(), Directory.class, () -> new Directory(bench, this));
    }
}
