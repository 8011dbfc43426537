/** Writes a DataStream to QuestDB. */
@NullMarked
package io.qwp.flink.sink;

import org.jspecify.annotations.NullMarked;
