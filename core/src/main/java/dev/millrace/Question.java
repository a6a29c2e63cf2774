package dev.millrace;

import dev.millrace.yaml.Tree;
import java.math.BigDecimal;

/** Something that {@link Insights} asks of each subject and its peers. */
public final class Question {
    private final Settings settings;

    private Question(Settings settings) {
        this.settings = settings;
    }

    /** An aggregate over the rows of one subject, such as {@code sum(amount)}. */
    public static Question of(String value) {
        return new Question(Call.here().settings().with("value", value));
    }

    /** Reads only the rows that meet a condition. */
    public Question where(String condition) {
        return new Question(settings.with("where", condition));
    }

    /** Reads only this long before {@link Insights#asOf}. */
    public Question last(String duration) {
        return new Question(settings.with("last", duration));
    }

    /** Its weight in the ranking, in place of 1. */
    public Question weight(double weight) {
        return new Question(settings.with("weight", BigDecimal.valueOf(weight).toPlainString()));
    }

    /** The template of its sentence, with columns between braces. */
    public Question say(String template) {
        return new Question(settings.with("say", template));
    }

    Tree tree() {
        return settings.tree();
    }
}
