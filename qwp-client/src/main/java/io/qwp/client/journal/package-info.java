/** The store-and-forward journal, in the layout that QuestDB's own clients use. */
@NullMarked
package io.qwp.client.journal;

import org.jspecify.annotations.NullMarked;
