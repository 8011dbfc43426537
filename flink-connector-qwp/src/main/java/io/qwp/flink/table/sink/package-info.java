/** Writes a Flink SQL table to QuestDB. */
@NullMarked
package io.qwp.flink.table.sink;

import org.jspecify.annotations.NullMarked;
