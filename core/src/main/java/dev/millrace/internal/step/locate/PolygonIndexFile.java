package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.collect.SoftCache;
import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.kernels.polygon.PolygonIndex;

/** An index as a file. A process loads each index once. */
final class PolygonIndexFile {
    /** The loaded indexes, by the hash of their file. */
    private static final SoftCache<String, PolygonIndex> LOADED = new SoftCache<>();

    private PolygonIndexFile() {}

    static DataFile write(TaskContext context, PolygonIndex index) {
        DataFile file = ArrayFile.write(context, arrays -> {
                    arrays.ints(index.nodes());
                    arrays.ints(index.leaves());
                    arrays.doubles(index.coordinates());
                })
                .file();
        // Tasks in this process need not read it back.
        LOADED.get(file.hash(), () -> index);
        return file;
    }

    static PolygonIndex load(DataFile file) {
        return LOADED.get(file.hash(), () -> read(file));
    }

    private static PolygonIndex read(DataFile file) {
        return ArrayReader.read(
                file.path(), 0, arrays -> new PolygonIndex(arrays.ints(), arrays.ints(), arrays.doubles()));
    }
}
