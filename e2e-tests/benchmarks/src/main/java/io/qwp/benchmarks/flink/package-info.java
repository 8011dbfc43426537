/** Flink SQL jobs over our connector and its peers. */
@NullMarked
package io.qwp.benchmarks.flink;

import org.jspecify.annotations.NullMarked;
