/** What your own Java implements. It is all of Millrace that such code can see, and it needs nothing but the JDK. */
@NullMarked
package dev.millrace.api;

import org.jspecify.annotations.NullMarked;
