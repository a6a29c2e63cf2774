/** Regression: linear, generalised linear and additive models, fitted to the rows of one group. */
@NullMarked
package dev.millrace.kernels.model;

import org.jspecify.annotations.NullMarked;
