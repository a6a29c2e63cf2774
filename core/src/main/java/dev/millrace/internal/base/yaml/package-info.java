/** YAML with positions: values are read as the type that the schema asks for, and mistakes name their place. */
@NullMarked
package dev.millrace.internal.base.yaml;

import org.jspecify.annotations.NullMarked;
