/** Beam pipelines over QwpIO and JdbcIO. */
@NullMarked
package io.qwp.benchmarks.beam;

import org.jspecify.annotations.NullMarked;
