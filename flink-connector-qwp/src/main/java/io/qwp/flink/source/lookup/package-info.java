/** Lookup joins: by key, at a point in time, or as a full scan for Flink's cache. */
@NullMarked
package io.qwp.flink.source.lookup;

import org.jspecify.annotations.NullMarked;
