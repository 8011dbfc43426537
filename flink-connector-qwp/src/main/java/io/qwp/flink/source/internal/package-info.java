/** The source implementation that the DataStream API and Flink SQL share. */
@NullMarked
package io.qwp.flink.source.internal;

import org.jspecify.annotations.NullMarked;
