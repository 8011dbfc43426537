/** The description of a read and its splits, which the enumerator and the readers share. */
@NullMarked
package io.qwp.flink.source.split;

import org.jspecify.annotations.NullMarked;
