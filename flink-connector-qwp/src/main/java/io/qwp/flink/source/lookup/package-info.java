/** Reads for lookup joins: by key, or everything for a full cache. */
@NullMarked
package io.qwp.flink.source.lookup;

import org.jspecify.annotations.NullMarked;
