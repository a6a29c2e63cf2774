package dev.millrace;

import java.math.BigDecimal;

/** Something that {@link Insights} asks of each subject and its peers. */
public final class Question {
    final StepOptions settings;

    private Question(StepOptions settings) {
        this.settings = settings;
    }

    /** An aggregate over the rows of one subject, such as {@code sum(amount)}, or an expression over other questions. */
    public static Question of(String value) {
        return new Question(StepOptions.empty().with("value", value));
    }

    /** Reads only the rows that meet a condition. */
    public Question where(String condition) {
        return new Question(settings.with("where", condition));
    }

    /** Reads only this long before {@link Insights#asOf}. */
    public Question last(String duration) {
        return new Question(settings.with("last", duration));
    }

    /** Moves {@link Insights#asOf} back by this long, for this question. */
    public Question lag(String duration) {
        return new Question(settings.with("lag", duration));
    }

    /** Gives no row. It is there for other questions to use, and is judged and recorded as published. */
    public Question hide() {
        return new Question(settings.with("hide", true));
    }

    /** For a sum or a count: a subject with no matching row has 0, counts among the peers, and is told. */
    public Question zeros() {
        return new Question(settings.with("zeros", true));
    }

    /** The least size that a difference is measured against in the ranking, in place of 1. */
    public Question scale(double scale) {
        return new Question(settings.with("scale", BigDecimal.valueOf(scale).toPlainString()));
    }

    /** Of a subject's insights with one topic, only the best is kept. */
    public Question topic(String topic) {
        return new Question(settings.with("topic", topic));
    }

    /** Its weight in the ranking, in place of 1. */
    public Question weight(double weight) {
        return new Question(settings.with("weight", BigDecimal.valueOf(weight).toPlainString()));
    }

    /** The template of its sentence, with columns between braces. */
    public Question say(String template) {
        return new Question(settings.with("say", template));
    }
}
