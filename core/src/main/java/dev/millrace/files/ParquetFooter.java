package dev.millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The footer of a Parquet file, which lists its row groups. */
public final class ParquetFooter {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final int TRAILER_BYTES = Integer.BYTES + MAGIC.length;

    private final FileMetaData metadata;
    private final long start;

    private ParquetFooter(FileMetaData metadata, long start) {
        this.metadata = metadata;
        this.start = start;
    }

    /**
     * A row group.
     *
     * @param times for each column of timestamps that has statistics and no null, by its name, the range of its values
     */
    public record Group(long rows, Map<String, TimeRange> times) implements Serializable {}

    public static List<Group> rowGroups(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            FileMetaData metadata = read(channel).metadata;
            List<SchemaElement> leaves =
                    metadata.schema.stream().filter(SchemaElement::isSetType).toList();
            return metadata.row_groups.stream()
                    .map(group -> new Group(group.num_rows, times(group, leaves)))
                    .toList();
        }
    }

    private static Map<String, TimeRange> times(RowGroup group, List<SchemaElement> leaves) {
        Map<String, TimeRange> times = new TreeMap<>();
        for (int i = 0; i < Math.min(leaves.size(), group.columns.size()); i++) {
            ColumnMetaData column = group.columns.get(i).meta_data;
            LogicalType type = leaves.get(i).logicalType;
            Statistics values = column == null || column.path_in_schema.size() > 1 ? null : column.statistics;
            if (type != null
                    && type.isSetTIMESTAMP()
                    && values != null
                    && values.isSetNull_count()
                    && values.null_count == 0) {
                long unit = type.getTIMESTAMP().unit.isSetMILLIS()
                        ? 1_000_000
                        : type.getTIMESTAMP().unit.isSetMICROS() ? 1000 : 1;
                OptionalLong first = nanos(values.getMin_value(), unit);
                OptionalLong last = nanos(values.getMax_value(), unit);
                if (first.isPresent() && last.isPresent()) {
                    times.put(leaves.get(i).name, new TimeRange(group.num_rows, first.getAsLong(), last.getAsLong()));
                }
            }
        }
        return times;
    }

    private static OptionalLong nanos(byte @Nullable [] statistic, long unit) {
        long value = statistic == null || statistic.length != Long.BYTES
                ? Long.MAX_VALUE
                : ByteBuffer.wrap(statistic).order(ByteOrder.LITTLE_ENDIAN).getLong();
        long limit = Long.MAX_VALUE / unit;
        return -limit < value && value < limit ? OptionalLong.of(value * unit) : OptionalLong.empty();
    }

    /** Joins files that DuckDB wrote with one schema. Their pages are copied as they are, and only the footer is new. */
    public static void concatenate(List<Path> files, FileChannel target) throws IOException {
        OutputStream output = Channels.newOutputStream(target);
        output.write(MAGIC);
        FileMetaData joined = null;
        List<RowGroup> groups = new ArrayList<>();
        for (Path file : files) {
            try (FileChannel source = FileChannel.open(file)) {
                ParquetFooter footer = read(source);
                if (joined == null) {
                    joined = footer.metadata;
                } else if (!joined.schema.equals(footer.metadata.schema)) {
                    throw new IOException("its parts differ in schema; write a folder instead");
                }
                long shift = target.position() - MAGIC.length;
                footer.metadata.row_groups.forEach(group -> groups.add(shifted(group, shift)));
                for (long at = MAGIC.length; at < footer.start; ) {
                    at += source.transferTo(at, footer.start - at, target);
                }
            }
        }
        requireNonNull(joined)
                .setRow_groups(groups)
                .setNum_rows(groups.stream().mapToLong(group -> group.num_rows).sum());
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(joined, footer);
        footer.writeTo(output);
        output.write(ByteBuffer.allocate(TRAILER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footer.size())
                .put(MAGIC)
                .array());
    }

    private static ParquetFooter read(FileChannel channel) throws IOException {
        long end = channel.size() - TRAILER_BYTES;
        byte[] length = Channels.newInputStream(channel.position(end)).readNBytes(Integer.BYTES);
        long start =
                end - ByteBuffer.wrap(length).order(ByteOrder.LITTLE_ENDIAN).getInt();
        InputStream footer = new BufferedInputStream(Channels.newInputStream(channel.position(start)));
        return new ParquetFooter(Util.readFileMetaData(footer), start);
    }

    private static RowGroup shifted(RowGroup group, long shift) {
        group.unsetOrdinal();
        if (group.isSetFile_offset()) {
            group.file_offset += shift;
        }
        for (ColumnChunk chunk : group.columns) {
            chunk.file_offset += chunk.file_offset == 0 ? 0 : shift;
            // A page index is optional, and holds offsets of its own.
            chunk.unsetOffset_index_offset();
            chunk.unsetOffset_index_length();
            chunk.unsetColumn_index_offset();
            chunk.unsetColumn_index_length();
            ColumnMetaData column = chunk.meta_data;
            column.data_page_offset += shift;
            if (column.isSetDictionary_page_offset()) {
                column.dictionary_page_offset += shift;
            }
            if (column.isSetBloom_filter_offset()) {
                column.bloom_filter_offset += shift;
            }
        }
        return group;
    }
}
