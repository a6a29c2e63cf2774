package dev.millrace.internal.exec;

import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A file of arrays, in which one kernel leaves its work for another without going through DuckDB.
 *
 * @param sections the places from which it may be read
 */
public record ArrayFile(DataFile file, List<Long> sections) implements Serializable {
    public interface Contents {
        void writeTo(ArrayWriter arrays) throws IOException;
    }

    /** Writes one durable file. */
    public static ArrayFile write(TaskContext context, Contents contents) {
        List<Long> sections = new ArrayList<>();
        DataFile file = context.writeBytes(".arrays", bytes -> {
            ArrayWriter arrays = new ArrayWriter(bytes);
            contents.writeTo(arrays);
            sections.addAll(arrays.sections());
        });
        return new ArrayFile(file, sections);
    }

    public <T> T read(int section, ArrayReader.Reading<T> reading) {
        return ArrayReader.read(file.path(), sections.get(section), reading);
    }
}
