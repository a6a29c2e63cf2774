package dev.millrace.internal.udf;

import dev.millrace.api.Columns;
import dev.millrace.api.In;
import dev.millrace.api.Out;
import dev.millrace.internal.duckdb.DataChunk;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a class has declared, with the row that it is reading and the one that it is writing. */
public final class RowCursor implements Columns {
    private final List<Lane> inputs = new ArrayList<>();
    private final List<Lane> outputs = new ArrayList<>();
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

    public List<Lane> inputs() {
        return inputs;
    }

    public List<Lane> outputs() {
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
            for (Lane lane : outputs) {
                lane.setNull(later);
            }
        }
        written = first;
        touched = false;
    }

    /** Forgets all the rows, and frees their memory. */
    public void release() {
        inputs.forEach(Lane::release);
        outputs.forEach(Lane::release);
        written = 0;
        makeRoom();
    }

    private void makeRoom() {
        room = written + DataChunk.MAX_ROWS;
        outputs.forEach(lane -> lane.reserve(room));
    }

    private Lane add(List<Lane> lanes, UdfColumn field) {
        if (sealed) {
            throw new IllegalStateException("'" + field.name() + "' is declared too late; do it in declare() itself");
        }
        Lane lane = new Lane(field);
        lanes.add(lane);
        return lane;
    }

    private int writing() {
        touched = true;
        return written;
    }

    private class Reader implements In {
        final Lane lane;

        Reader(UdfColumn field) {
            this.lane = add(inputs, field);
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
                super(new UdfColumn(name, UdfType.LONG));
            }

            @Override
            public long get() {
                return lane.word(row);
            }
        }
        return new Longs();
    }

    @Override
    public In.OfDouble readDouble(String name) {
        class Doubles extends Reader implements In.OfDouble {
            Doubles() {
                super(new UdfColumn(name, UdfType.DOUBLE));
            }

            @Override
            public double get() {
                return Double.longBitsToDouble(lane.word(row));
            }
        }
        return new Doubles();
    }

    @Override
    public In.OfBoolean readBoolean(String name) {
        class Booleans extends Reader implements In.OfBoolean {
            Booleans() {
                super(new UdfColumn(name, UdfType.BOOLEAN));
            }

            @Override
            public boolean get() {
                return lane.word(row) != 0;
            }
        }
        return new Booleans();
    }

    @Override
    public In.OfText readText(String name) {
        class Texts extends Reader implements In.OfText {
            Texts() {
                super(new UdfColumn(name, UdfType.TEXT));
            }

            @Override
            public String get() {
                return lane.text(row);
            }
        }
        return new Texts();
    }

    @Override
    public In.OfInstant readInstant(String name) {
        class Moments extends Reader implements In.OfInstant {
            Moments() {
                super(new UdfColumn(name, UdfType.INSTANT));
            }

            @Override
            public Instant get() {
                return lane.instant(row);
            }

            @Override
            public long nanos() {
                return lane.word(row);
            }
        }
        return new Moments();
    }

    @Override
    public In.OfDecimal readDecimal(String name, int scale) {
        class Decimals extends Reader implements In.OfDecimal {
            Decimals() {
                super(new UdfColumn(name, UdfType.DECIMAL, scale));
            }

            @Override
            public BigDecimal get() {
                return lane.decimal(row);
            }

            @Override
            public long unscaled() {
                return lane.word(row);
            }
        }
        return new Decimals();
    }

    @Override
    public Out.OfLong writeLong(String name) {
        Lane lane = add(outputs, new UdfColumn(name, UdfType.LONG));
        return value -> lane.setWord(writing(), value);
    }

    @Override
    public Out.OfDouble writeDouble(String name) {
        Lane lane = add(outputs, new UdfColumn(name, UdfType.DOUBLE));
        return value -> lane.setWord(writing(), Double.doubleToRawLongBits(value));
    }

    @Override
    public Out.OfBoolean writeBoolean(String name) {
        Lane lane = add(outputs, new UdfColumn(name, UdfType.BOOLEAN));
        return value -> lane.setWord(writing(), value ? 1 : 0);
    }

    @Override
    public Out.OfText writeText(String name) {
        Lane lane = add(outputs, new UdfColumn(name, UdfType.TEXT));
        return value -> lane.set(writing(), value);
    }

    @Override
    public Out.OfInstant writeInstant(String name) {
        Lane lane = add(outputs, new UdfColumn(name, UdfType.INSTANT));
        return new Out.OfInstant() {
            @Override
            public void set(@Nullable Instant value) {
                lane.set(writing(), value);
            }

            @Override
            public void setNanos(long nanos) {
                lane.setWord(writing(), nanos);
            }
        };
    }

    @Override
    public Out.OfDecimal writeDecimal(String name, int scale) {
        Lane lane = add(outputs, new UdfColumn(name, UdfType.DECIMAL, scale));
        return new Out.OfDecimal() {
            @Override
            public void set(@Nullable BigDecimal value) {
                lane.set(writing(), value);
            }

            @Override
            public void setUnscaled(long digits) {
                lane.setUnscaled(writing(), digits);
            }
        };
    }
}
