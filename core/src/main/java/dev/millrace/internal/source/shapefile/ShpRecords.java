package dev.millrace.internal.source.shapefile;

import dev.millrace.internal.source.shapes.LayerSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records of a .shp file, in the order of its index, or end to end if it has none. A file in an archive can only be read
 * forwards, so records that an editor has moved are fetched in a pass of their own.
 */
final class ShpRecords implements AutoCloseable {
    private final @Nullable ShxIndex index;
    private final LayerSource origin;
    private final Map<Long, ByteBuffer> moved = new HashMap<>();
    private final InputStream bytes;
    private final ShpReader shp;
    private int taken;

    ShpRecords(ShapefileReader.Member file, @Nullable ShxIndex index, LayerSource origin) throws IOException {
        this.index = index;
        this.origin = origin;
        if (index != null) {
            fetch(file, index.moved());
        }
        bytes = file.open();
        try {
            shp = new ShpReader(bytes, origin);
        } catch (IOException | RuntimeException unreadable) {
            bytes.close();
            throw unreadable;
        }
    }

    private void fetch(ShapefileReader.Member file, long[] offsets) throws IOException {
        if (offsets.length > 0) {
            try (InputStream ahead = file.open()) {
                ShpReader lookahead = new ShpReader(ahead, origin);
                for (long offset : offsets) {
                    moved.put(offset, lookahead.recordAt(offset, "the record at byte " + offset));
                }
            }
        }
    }

    boolean hasNext() {
        return index == null ? shp.position() < shp.length() : taken < index.count();
    }

    ByteBuffer next() throws IOException {
        long offset = index == null ? shp.position() : index.offset(taken);
        taken++;
        ByteBuffer record = moved.containsKey(offset) ? moved.remove(offset) : shp.recordAt(offset, "record " + taken);
        if (index == null && shp.position() > shp.length()) {
            throw origin.damaged("the .shp file ends inside record " + taken);
        }
        return record;
    }

    /** Reads what is left, since an archive's checksums are checked at the end. */
    void finish() throws IOException {
        bytes.transferTo(OutputStream.nullOutputStream());
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
