/** Point-in-time features and labels: their definitions, and the steps that ask for them. */
@NullMarked
package dev.millrace.internal.step.features;

import org.jspecify.annotations.NullMarked;
