/** Runs each case beside its peers and reports the ratios. */
@NullMarked
package io.qwp.benchmarks;

import org.jspecify.annotations.NullMarked;
