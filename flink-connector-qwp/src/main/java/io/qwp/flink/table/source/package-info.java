/** The table source of Flink SQL, and what it pushes down. */
@NullMarked
package io.qwp.flink.table.source;

import org.jspecify.annotations.NullMarked;
