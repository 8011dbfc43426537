/** Options, types and lineage that the sink, the source and the catalog share. */
@NullMarked
package io.qwp.flink.common;

import org.jspecify.annotations.NullMarked;
