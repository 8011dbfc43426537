/** Turns the rows of a batch into records. */
@NullMarked
package io.qwp.flink.source.mapper;

import org.jspecify.annotations.NullMarked;
