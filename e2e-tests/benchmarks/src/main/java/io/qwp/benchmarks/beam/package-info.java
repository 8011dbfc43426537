/** Benchmarks of QwpIO against JdbcIO. */
@NullMarked
package io.qwp.benchmarks.beam;

import org.jspecify.annotations.NullMarked;
