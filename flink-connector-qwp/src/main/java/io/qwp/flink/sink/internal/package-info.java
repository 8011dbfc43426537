/** Fits the client's table writes to Flink's types and lifecycle. Not public API. */
@NullMarked
package io.qwp.flink.sink.internal;

import org.jspecify.annotations.NullMarked;
