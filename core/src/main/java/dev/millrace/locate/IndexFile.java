package dev.millrace.locate;

import dev.millrace.files.ArrayReader;
import dev.millrace.kernels.polygon.PolygonIndex;
import dev.millrace.sql.DataFile;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Workbench;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;

/** An index as a file. A process loads each index once. */
final class IndexFile {
    /** By the hash of their file. The garbage collector drops those that no task is using if it needs the room. */
    private static final Map<String, SoftReference<PolygonIndex>> LOADED = new HashMap<>();

    private IndexFile() {}

    static DataFile write(Workbench bench, PolygonIndex index) {
        DataFile file = ArrayFile.write(bench, arrays -> {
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
