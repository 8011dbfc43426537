/** What the enumerator and the readers share: the plan of a read, and its splits. */
@NullMarked
package io.qwp.flink.source.split;

import org.jspecify.annotations.NullMarked;
