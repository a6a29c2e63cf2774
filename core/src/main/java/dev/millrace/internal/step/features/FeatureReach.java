package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.TimeShift;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.step.features.eval.Window;

/** The stretch of time that a feature or a label covers, from the instant at which it is evaluated. */
sealed interface FeatureReach {
    /** The window of an exclusive feature. */
    Window from(WindowBound at);

    record AllHistory() implements FeatureReach {
        @Override
        public Window from(WindowBound at) {
            return new Window(null, at);
        }
    }

    record Back(DurationLiteral window) implements FeatureReach {
        @Override
        public Window from(WindowBound at) {
            return new Window(at.then(TimeShift.back(window)), at);
        }
    }

    /** The period that ends at the instant, however long a clock change has made it. */
    record Bar(PeriodMultiples period) implements FeatureReach {
        @Override
        public Window from(WindowBound at) {
            return new Window(at.plus(-1).then(period), at);
        }
    }

    /** The span of a label, which is only ever evaluated at the time of its row. */
    record Ahead(Window span) implements FeatureReach {
        @Override
        public Window from(WindowBound at) {
            return span;
        }
    }
}
