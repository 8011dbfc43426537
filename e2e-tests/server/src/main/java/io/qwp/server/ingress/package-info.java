/** Writes: decodes QWP messages and appends them to the write-ahead log. */
@NullMarked
package io.qwp.server.ingress;

import org.jspecify.annotations.NullMarked;
