/** Pieces of messages: plurals, spelling suggestions and masked passwords. */
@NullMarked
package dev.millrace.internal.base.text;

import org.jspecify.annotations.NullMarked;
