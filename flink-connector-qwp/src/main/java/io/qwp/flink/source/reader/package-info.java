/** Reads splits and emits their rows. */
@NullMarked
package io.qwp.flink.source.reader;

import org.jspecify.annotations.NullMarked;
