/** The steps {@code fit}, {@code coefficients} and {@code predict}, with R's formulas and the stored form of a model. */
@NullMarked
package dev.millrace.internal.step.models;

import org.jspecify.annotations.NullMarked;
