/** How QuestDB's tables appear in the catalog, and what the catalog leaves out. */
@NullMarked
package io.qwp.flink.catalog;

import org.jspecify.annotations.NullMarked;
