/** Presents QuestDB's tables to Flink, and turns Flink's DDL into QuestDB's. */
@NullMarked
package io.qwp.flink.catalog;

import org.jspecify.annotations.NullMarked;
