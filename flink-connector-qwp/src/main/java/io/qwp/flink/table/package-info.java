/** The {@code qwp} connector of Flink SQL. */
@NullMarked
package io.qwp.flink.table;

import org.jspecify.annotations.NullMarked;
