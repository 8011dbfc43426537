/** The files of a store-and-forward journal, in the layout that QuestDB's own clients use. */
@NullMarked
package io.qwp.client.journal.internal;

import org.jspecify.annotations.NullMarked;
