/** Runs Flink SQL scripts on a local cluster. */
@NullMarked
package io.qwp.examples.sql;

import org.jspecify.annotations.NullMarked;
