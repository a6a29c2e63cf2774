package dev.millrace;

import dev.millrace.run.RunSummary;
import dev.millrace.yaml.Tree;

/** A table and where it goes, for {@link Millrace#write}. See {@link Table#to}. */
public final class Output {
    private final Table table;
    private final Settings settings;

    Output(Table table, Settings settings) {
        this.table = table;
        this.settings = settings;
    }

    /** Gives a folder a Hive-style folder for each value of these columns. */
    public Output partitionBy(String... columns) {
        return new Output(table, settings.with("partition_by", Call.here().texts(columns)));
    }

    /** Computes the table, and replaces the output in one step. */
    public RunSummary write() {
        return table.millrace().write(this);
    }

    Table table() {
        return table;
    }

    Tree tree() {
        return settings.tree();
    }
}
