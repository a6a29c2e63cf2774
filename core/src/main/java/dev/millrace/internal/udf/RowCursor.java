package dev.millrace.internal.udf;

import dev.millrace.api.Columns;
import dev.millrace.api.In;
import dev.millrace.api.Out;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a class has declared, with the row that it is reading and the one that it is writing. */
public final class RowCursor implements Columns {
    private final List<ColumnVector> inputs = new ArrayList<>();
    private final List<ColumnVector> outputs = new ArrayList<>();
    private boolean sealed;
    private int row;
    private int written;
    private int room;
    private boolean touched;

    /** Ends the declarations. */
    public void seal() {
        sealed = true;
        makeRoom();
    }

    public List<ColumnVector> inputs() {
        return inputs;
    }

    public List<ColumnVector> outputs() {
        return outputs;
    }

    public int row() {
        return row;
    }

    public void moveTo(int other) {
        row = other;
    }

    /** The rows that have been kept. */
    public int written() {
        return written;
    }

    /** The rows that have been kept, with their columns. */
    public Batch output() {
        return new Batch(outputs, written);
    }

    public void keepRow() {
        touched = false;
        if (++written == room) {
            makeRoom();
        }
    }

    /** Makes the row that is being written all nulls again. */
    void clearRow() {
        if (touched) {
            outputs.forEach(lane -> lane.setNull(written));
            touched = false;
        }
    }

    /** Forgets the rows that were written from this one on. */
    void forgetFrom(int first) {
        for (int later = first; later <= written; later++) {
            for (ColumnVector lane : outputs) {
                lane.setNull(later);
            }
        }
        written = first;
        touched = false;
    }

    /** Forgets all the rows, and frees their memory. */
    public void release() {
        inputs.forEach(ColumnVector::release);
        outputs.forEach(ColumnVector::release);
        written = 0;
        makeRoom();
    }

    private void makeRoom() {
        room = written + DataChunk.MAX_ROWS;
        outputs.forEach(lane -> lane.reserve(room));
    }

    private ColumnVector add(List<ColumnVector> lanes, String name, SqlType type) {
        if (sealed) {
            throw new IllegalStateException("'" + name + "' is declared too late; do it in declare() itself");
        }
        ColumnVector lane = new ColumnVector(new Column(name, type));
        lanes.add(lane);
        return lane;
    }

    private int writing() {
        touched = true;
        return written;
    }

    private class Reader implements In {
        final ColumnVector lane;

        Reader(String name, SqlType type) {
            this.lane = add(inputs, name, type);
        }

        @Override
        public boolean isNull() {
            return lane.isNull(row);
        }
    }

    @Override
    public In.OfLong readLong(String name) {
        class Longs extends Reader implements In.OfLong {
            Longs() {
                super(name, SqlType.BIGINT);
            }

            @Override
            public long get() {
                return lane.getLong(row);
            }
        }
        return new Longs();
    }

    @Override
    public In.OfDouble readDouble(String name) {
        class Doubles extends Reader implements In.OfDouble {
            Doubles() {
                super(name, SqlType.DOUBLE);
            }

            @Override
            public double get() {
                return lane.getDouble(row);
            }
        }
        return new Doubles();
    }

    @Override
    public In.OfBoolean readBoolean(String name) {
        class Booleans extends Reader implements In.OfBoolean {
            Booleans() {
                super(name, SqlType.BOOLEAN);
            }

            @Override
            public boolean get() {
                return lane.getLong(row) != 0;
            }
        }
        return new Booleans();
    }

    @Override
    public In.OfText readText(String name) {
        class Texts extends Reader implements In.OfText {
            Texts() {
                super(name, SqlType.TEXT);
            }

            @Override
            public String get() {
                return lane.getText(row);
            }
        }
        return new Texts();
    }

    @Override
    public In.OfInstant readInstant(String name) {
        class Moments extends Reader implements In.OfInstant {
            Moments() {
                super(name, SqlType.INSTANT_NANOS);
            }

            @Override
            public Instant get() {
                return Instant.ofEpochSecond(0, nanos());
            }

            @Override
            public long nanos() {
                return lane.getLong(row);
            }
        }
        return new Moments();
    }

    @Override
    public In.OfDecimal readDecimal(String name, int scale) {
        class Decimals extends Reader implements In.OfDecimal {
            Decimals() {
                super(name, UdfTypes.decimal(name, scale));
            }

            @Override
            public BigDecimal get() {
                return BigDecimal.valueOf(unscaled(), scale);
            }

            @Override
            public long unscaled() {
                return lane.getLong(row);
            }
        }
        return new Decimals();
    }

    @Override
    public Out.OfLong writeLong(String name) {
        ColumnVector lane = add(outputs, name, SqlType.BIGINT);
        return value -> lane.setLong(writing(), value);
    }

    @Override
    public Out.OfDouble writeDouble(String name) {
        ColumnVector lane = add(outputs, name, SqlType.DOUBLE);
        return value -> lane.setDouble(writing(), value);
    }

    @Override
    public Out.OfBoolean writeBoolean(String name) {
        ColumnVector lane = add(outputs, name, SqlType.BOOLEAN);
        return value -> lane.setLong(writing(), value ? 1 : 0);
    }

    @Override
    public Out.OfText writeText(String name) {
        ColumnVector lane = add(outputs, name, SqlType.TEXT);
        return value -> lane.setText(writing(), value);
    }

    @Override
    public Out.OfInstant writeInstant(String name) {
        ColumnVector lane = add(outputs, name, SqlType.INSTANT_NANOS);
        return new Out.OfInstant() {
            @Override
            public void set(@Nullable Instant value) {
                UdfTypes.set(lane, writing(), value);
            }

            @Override
            public void setNanos(long nanos) {
                lane.setLong(writing(), nanos);
            }
        };
    }

    @Override
    public Out.OfDecimal writeDecimal(String name, int scale) {
        ColumnVector lane = add(outputs, name, UdfTypes.decimal(name, scale));
        return new Out.OfDecimal() {
            @Override
            public void set(@Nullable BigDecimal value) {
                UdfTypes.set(lane, writing(), value);
            }

            @Override
            public void setUnscaled(long digits) {
                UdfTypes.setUnscaled(lane, writing(), digits);
            }
        };
    }
}
