package dev.millrace.internal.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.Worker;
import dev.millrace.internal.exec.WorkerConfig;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.format.SourceFile;
import dev.millrace.internal.source.format.TypeEvidenceFilter;
import dev.millrace.internal.source.text.OmittedLines;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextOptions;
import dev.millrace.internal.source.text.TextRange;
import dev.millrace.internal.source.text.TextScan;
import dev.millrace.internal.source.values.MissingValues;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.source.values.TimeFormat;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.TimeSql;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file that is cut into ranges of any size gives what it does when it is read whole. */
class CsvRangesPropertyTest {
    private static final StrictCast INTEGER = new StrictCast(StrictCast.Kind.INTEGER, "integer", 0, 0, TimeFormat.NONE);
    private static final ReadOptions REJECTING =
            new ReadOptions(Map.of(), new MissingValues(List.of()), true, TextOptions.NONE, null, null);

    @TempDir
    Path folder;

    private Worker worker;

    /** @param findings all that the inspection found, or its failure */
    private record Reading(List<Object> findings, List<TextRow> cells, List<TextRange> ranges)
            implements Serializable {}

    private record Read(FileInspection file, ValueFormat lastColumn) implements Task<Reading> {
        @Override
        public Reading run(TaskContext context) {
            FileMetadata found;
            try {
                found = file.format().inspect(context, file);
            } catch (MillraceException failure) {
                return new Reading(List.of(failure.getMessage()), List.of(), List.of());
            }
            TextScan text = found.text();
            int width = found.columns().size();
            List<ValueFormat> formats = Lists.indexed(width, i -> i == width - 1 ? lastColumn : ValueFormat.PLAIN);
            MissingValues missing = file.options().missing();
            // A range is dropped if no row of it fits, so only the rows that surely do are compared.
            String fit = file.options().declared().isEmpty() ? "true" : "regexp_full_match(c0, '\\d{1,3}')";
            List<String> items = Lists.indexed(width, i -> missing.text("c" + i));
            List<TextRow> cells = Lists.flatMap(
                    text.pieces(),
                    piece -> piece.withCells(
                            context,
                            file.textFile(),
                            formats,
                            missing,
                            all -> context.rows(all.where(fit).select(items))));
            String rejects =
                    found.rejects() == null ? "" : found.rejects().file().hash();
            if (!text.ranges().isEmpty()) {
                assertThat(text.ranges().stream().mapToLong(TextRange::rows).sum())
                        .isEqualTo(found.rows());
            }
            return new Reading(
                    List.of(found.columns(), found.rows(), text.layout(), text.skipped(), rejects),
                    cells,
                    text.ranges());
        }

        @Override
        public long weight() {
            return 1;
        }
    }

    @BeforeEach
    void start() {
        TimeSql times = new TimeSql(ZoneId.of("UTC"), RepeatedTimePolicy.FAIL);
        worker = new Worker(
                new WorkerConfig(times, new DurableFiles(Storage.LOCAL), folder.toString(), folder.toString()),
                256 << 20);
    }

    @AfterEach
    void stop() {
        worker.close();
    }

    @Test
    void rangesOfAnySizeGiveWhatTheWholeFileDoes() throws IOException {
        int seeds = Integer.getInteger("seeds", 50);
        int withOnlyRows = 0;
        int withOtherRecords = 0;
        for (int seed = 0; seed < seeds; seed++) {
            Random random = new Random(seed * 7919L);
            RandomCsv csv = new RandomCsv(random);
            boolean reject = random.nextBoolean();
            ReadOptions options = new ReadOptions(
                    random.nextInt(6) == 0 ? Map.of("c0", INTEGER) : Map.of(),
                    new MissingValues(random.nextBoolean() ? List.of("?", "1.5") : List.of()),
                    reject,
                    new TextOptions(csv.delimiter(), null, null, true, false),
                    null,
                    null);
            byte[] bytes = csv.bytes(reject || random.nextInt(4) == 0);
            ValueFormat format = random.nextInt(4) == 0 ? ValueFormat.COMMA : ValueFormat.PLAIN;
            Reading whole = read(bytes, options, format, 0);
            assertThat(whole.ranges()).isEmpty();
            for (int count : new int[] {1, 2 + random.nextInt(4), 6 + random.nextInt(seed % 10 == 0 ? 100 : 10)}) {
                Reading cut = read(bytes, options, format, bytes.length / count + 1);
                assertThat(cut.findings()).as("seed %d in %d", seed, count).isEqualTo(whole.findings());
                assertThat(cut.cells()).as("seed %d in %d", seed, count).isEqualTo(whole.cells());
                if (csv.delimiter() != '\t' && !whole.cells().isEmpty()) {
                    assertThat(cut.ranges().size()).as("seed %d", seed).isBetween((count + 1) / 2, count);
                }
                withOnlyRows +=
                        Lists.filter(cut.ranges(), TextRange::hasOnlyRows).size();
                withOtherRecords += Lists.filter(cut.ranges(), range -> !range.hasOnlyRows())
                        .size();
            }
        }
        assertThat(withOnlyRows).isGreaterThan(5 * seeds);
        assertThat(withOtherRecords).isGreaterThan(seeds);
    }

    @Test
    void aFileThatOtherReadersMightSplitDifferentlyIsReadWhole() throws IOException {
        String rows = "1,x\n".repeat(200);
        for (String odd : List.of(
                "2,\"open\n",
                "2,\"a\"b\n",
                "2,\"a\" \n",
                "2, \"a\"\n",
                "2,a\r3,b\n",
                "2,\"a\n\uFFFE\"\n",
                "2," + "x".repeat(1 << 20) + "\n")) {
            assertIsReadWhole("a,b\n" + rows + odd + rows);
        }
        assertIsReadWhole(("a,b\n" + rows + "2,\"x\n3,y\"\n").replace(',', '\t'));
        assertIsReadWhole("title\rsubtitle\n\na,b\n" + rows);
        assertIsReadWhole(("a,b\n" + rows).replace(",", ", "));
        assertIsReadWhole("a\n" + "1\n\n".repeat(200));
    }

    @Test
    void recordsMayLieAcrossTheEndOfTheBuffer() throws IOException {
        for (int shift = 0; shift < 12; shift++) {
            String filler = ("1," + "x".repeat(4092) + "\r\n").repeat(255) + "1," + "x".repeat(4092 - shift) + "\r\n";
            byte[] bytes = ("a,b\r\n" + filler + "2,\"\"\"é\"\r\n".repeat(2)).getBytes(UTF_8);
            Reading cut = read(bytes, REJECTING, ValueFormat.PLAIN, bytes.length);
            assertThat(cut.ranges()).containsExactly(new TextRange(5, bytes.length, 2, 258, true));
            assertThat(Lists.map(cut.cells().subList(255, 258), row -> row.text(1)))
                    .containsExactly("x".repeat(4092 - shift), "\"é", "\"é");
        }
    }

    @Test
    void ofTooManyRunsTheLongestAreOmitted() throws IOException {
        // A row with only its first cell may be a note, so it ends a run.
        IntFunction<String> run = rows -> "1,x\n".repeat(rows) + "2,\n";
        String text = "a,b\n" + run.apply(3).repeat(5000) + run.apply(900) + "0.5,x\n" + run.apply(2) + "bad\n";
        byte[] bytes = text.getBytes(UTF_8);
        assertThat(read(bytes, REJECTING, ValueFormat.PLAIN, bytes.length).findings())
                .isEqualTo(read(bytes, REJECTING, ValueFormat.PLAIN, 0).findings());

        TextFile file = inspection(bytes, REJECTING, bytes.length).textFile();
        CsvLayout layout = new CsvSniffer(file, false, TextOptions.NONE, List.of()).find();
        List<OmittedLines> omitted = file.readBytes(channel -> new CsvRangeScan(
                                new CsvByteReader(channel, layout, "a,b\n".length(), bytes.length),
                                layout,
                                new TypeEvidenceFilter(layout.names(), REJECTING),
                                /* firstRows= */ 0,
                                /* maxOmissions= */ 3)
                        .upTo(bytes.length))
                .omitted();
        assertThat(Lists.map(omitted, OmittedLines::rows)).containsExactly(2L, 2L, 899L);
    }

    private void assertIsReadWhole(String text) throws IOException {
        Reading cut = read(text.getBytes(UTF_8), REJECTING, ValueFormat.PLAIN, text.length() / 3);
        assertThat(cut.cells()).isNotEmpty();
        assertThat(cut.ranges()).isEmpty();
    }

    private Reading read(byte[] bytes, ReadOptions options, ValueFormat lastColumn, long rangeBytes)
            throws IOException {
        return worker.run(new Read(inspection(bytes, options, rangeBytes), lastColumn), "read", 1);
    }

    private FileInspection inspection(byte[] bytes, ReadOptions options, long rangeBytes) throws IOException {
        Path path = Files.write(folder.resolve("data.csv"), bytes);
        SourceFile source = new SourceFile(new DataFile(path.toString(), "", "data.csv"), bytes.length, Map.of());
        return new FileInspection(new CsvFormat(false, List.of(), rangeBytes), source, options);
    }
}
