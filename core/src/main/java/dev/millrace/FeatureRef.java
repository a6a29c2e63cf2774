package dev.millrace;

/** A feature that can be used: a {@link Feature}, one of its windows, or one from a pipeline file. */
public sealed interface FeatureRef permits Feature, Feature.Window, Pipeline.LoadedFeature {
    /** The name of its column, by which expressions know it too. */
    String name();

    /** A feature over this one's series, which has one column of this one's name. */
    default Feature feature(String name, String value) {
        return Feature.from(this, name, value);
    }
}
