package dev.millrace.features;

import dev.millrace.features.window.Window;
import dev.millrace.plan.Span;
import dev.millrace.time.Anchor;
import dev.millrace.time.Move;
import dev.millrace.time.Multiples;

/** The stretch of time that a feature or a label covers, from the instant at which it is evaluated. */
sealed interface Reach {
    /** The window. A shift of 1 leaves out the first instant and takes in the last; otherwise it is 0. */
    Window from(Anchor at, int shift);

    record AllHistory() implements Reach {
        @Override
        public Window from(Anchor at, int shift) {
            return new Window(null, at.plus(shift));
        }
    }

    record Back(Span window) implements Reach {
        @Override
        public Window from(Anchor at, int shift) {
            return new Window(at.then(Move.back(window)).plus(shift), at.plus(shift));
        }
    }

    /** The period that ends at the instant, however long a clock change has made it. */
    record Bar(Multiples period) implements Reach {
        @Override
        public Window from(Anchor at, int shift) {
            return new Window(at.plus(-1).then(period).plus(shift), at.plus(shift));
        }
    }

    record Ahead(Span lookahead) implements Reach {
        @Override
        public Window from(Anchor at, int shift) {
            return new Window(at.plus(shift), at.then(Move.ahead(lookahead)).plus(shift));
        }
    }
}
