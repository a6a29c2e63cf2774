package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.kernels.polygon.PolygonIndex;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;

/** An index as a file. A process loads each index once. */
final class PolygonIndexFile {
    /**
     * The loaded indexes, by the hash of their file. The garbage collector drops those that no task is using if it needs
     * the room.
     */
    private static final Map<String, SoftReference<PolygonIndex>> LOADED = new HashMap<>();

    private PolygonIndexFile() {}

    static DataFile write(TaskContext context, PolygonIndex index) {
        DataFile file = ArrayFile.write(context, arrays -> {
                    arrays.ints(index.nodes());
                    arrays.ints(index.leaves());
                    arrays.doubles(index.coordinates());
                })
                .file();
        synchronized (LOADED) {
            LOADED.put(file.hash(), new SoftReference<>(index));
        }
        return file;
    }

    static PolygonIndex load(DataFile file) {
        synchronized (LOADED) {
            SoftReference<PolygonIndex> known = LOADED.get(file.hash());
            PolygonIndex index = known == null ? null : known.get();
            if (index == null) {
                index = ArrayReader.read(
                        file.path(), 0, arrays -> new PolygonIndex(arrays.ints(), arrays.ints(), arrays.doubles()));
                LOADED.put(file.hash(), new SoftReference<>(index));
            }
            return index;
        }
    }
}
