/** Chaos and leak runs on a Flink cluster of separate processes. */
@NullMarked
package io.qwp.suites.cluster;

import org.jspecify.annotations.NullMarked;
