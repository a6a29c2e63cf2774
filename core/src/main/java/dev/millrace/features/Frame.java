package dev.millrace.features;

import dev.millrace.plan.Span;
import dev.millrace.time.Anchor;
import dev.millrace.time.Move;

/**
 * The instant at which features are evaluated for a row.
 *
 * @param justAfter whether it is the moment just after the anchor, at which every feature is as if inclusive
 */
record Frame(Anchor anchor, boolean justAfter) {
    static final Frame NOW = new Frame(Anchor.NOW, false);
    static final Frame JUST_AFTER = new Frame(Anchor.NOW, true);

    static Frame ahead(Span lookahead) {
        return new Frame(Anchor.NOW.then(Move.ahead(lookahead)), false);
    }

    /** The frame in which a feature with this timing reads its events or its inputs. */
    Frame within(Timing timing) {
        Anchor lagged = timing.lag().map(lag -> anchor.then(Move.back(lag))).orElse(anchor);
        return timing.every()
                .map(period -> new Frame(lagged.then(period.multiples()), false))
                .orElse(new Frame(lagged, justAfter));
    }
}
