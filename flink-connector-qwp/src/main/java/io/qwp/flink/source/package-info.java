/** Reading QuestDB: the source and the catalog. */
@NullMarked
package io.qwp.flink.source;

import org.jspecify.annotations.NullMarked;
